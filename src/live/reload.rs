//! Takes a new version of a program, and finds the bodies that differ.

use super::call_ids::Shape;
use super::load::Load;
use super::{LiveProgram, Touched, Version};
use crate::Result;
use crate::program::{Body, Method};

impl LiveProgram {
    /// Becomes `version`, with the ids that it has given out. Earlier edits are dropped.
    ///
    /// Of the bodies that were asked for, it lowers those whose input has changed.
    pub fn reload(&mut self, version: impl Into<Version>) -> Result<Touched> {
        let load = Load::new(version.into(), self.load.names.clone(), self.classes.len());
        let mut next = Self::unedited(load, self.call_ids.clone());
        let mut touched = Touched { classes: next.may_differ_in_classes(self), ..Touched::default() };
        for method in next.in_doubt_since(self) {
            // A body that is corrupt fails only the analyses that reach it.
            let (old, new) = (self.body(method).ok(), next.body(method).ok());
            let (old_shapes, new_shapes) = (self.shapes_if(method, &old), next.shapes_if(method, &new));
            if old_shapes != new_shapes {
                let mut calls = self.calls_of(method, || old_shapes.len());
                calls.align(&old_shapes, &new_shapes);
                next.set_call_ids(method, calls);
            }
            if old_shapes != new_shapes || !are_alike(old, new) {
                touched.bodies.push(method);
            }
        }
        *self = next;
        Ok(touched)
    }

    /// All that differs from a `snapshot` of this program, among the bodies that have been asked of the snapshot by now.
    ///
    /// This is for a snapshot that was still being read while the program changed.
    pub fn touched_since(&self, snapshot: &Self) -> Touched {
        let mut bodies = self.in_doubt_since(snapshot);
        bodies.retain(|&method| !are_alike(snapshot.body(method).ok(), self.body(method).ok()));
        let ids = |program: &'_ Self, method| program.call_ids.get(&method).map(|calls| calls.ids.clone());
        let renumbered = self.call_ids.keys().chain(snapshot.call_ids.keys());
        bodies.extend(renumbered.filter(|&&method| ids(self, method) != ids(snapshot, method)));
        bodies.sort_unstable();
        bodies.dedup();
        Touched { bodies, classes: self.may_differ_in_classes(snapshot), undo: Vec::new() }
    }

    /// How many bodies have been lowered from the version that is loaded now, counting repeats.
    pub fn lowerings(&self) -> usize {
        self.load.lowerings()
    }

    /// The bodies that `old` has given out, and that only lowering can tell from this program's.
    fn in_doubt_since(&self, old: &Self) -> Vec<Method> {
        let mut methods = self.load.inherit(&old.load);
        for program in [self, old] {
            methods.extend(program.edited.bodies.keys().chain(program.edited.methods.keys()));
        }
        methods.sort_unstable();
        methods.dedup();
        methods
    }

    fn shapes_if(&self, method: Method, body: &Option<Body>) -> Vec<Shape> {
        body.as_ref().map(|body| self.shapes(method, body)).unwrap_or_default()
    }

    fn may_differ_in_classes(&self, other: &Self) -> bool {
        !(self.edited.is_as_declared()
            && other.edited.is_as_declared()
            && self.classes == other.classes
            && self.load.declares_the_same(&other.load))
    }
}

/// Whether both were lowered, and differ in origins at most.
fn are_alike(old: Option<Body>, new: Option<Body>) -> bool {
    old.zip(new).is_some_and(|(mut old, mut new)| {
        old.clear_origins();
        new.clear_origins();
        old == new
    })
}

//! Which declaration of a method or field each type inherits.

use smallvec::SmallVec;

use crate::oo::syntax::tree::Span;

/// A member called `key`, and a run of positions of types that have it.
#[derive(Debug, Clone, Copy)]
pub struct Declared<T> {
    pub key: u32,
    pub run: Span,
    pub member: T,
}

/// Members by name and position, as sorted runs that do not overlap.
#[derive(Debug)]
pub struct Members<T>(pub(super) Vec<Declared<T>>);

impl<T> Default for Members<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Copy> Members<T> {
    /// Gives each class its nearest declaration, from declarations that each span a subtree.
    /// Calls `hides(lower, upper)` for each one that hides or repeats another.
    pub fn inherit(mut declarations: Vec<Declared<T>>, mut hides: impl FnMut(T, T)) -> Self {
        declarations.sort_by_key(|declared| (declared.key, declared.run.start));
        let mut runs = Vec::with_capacity(2 * declarations.len());
        // The enclosing declarations, each with the part of its run that is not given out yet.
        let mut open = SmallVec::<[Declared<T>; 8]>::new();
        for next in declarations {
            while let Some(&last) = open.last().filter(|last| (last.key, last.run.end) <= (next.key, next.run.start)) {
                runs.push(last);
                open.pop();
            }
            if let Some(upper) = open.last_mut() {
                hides(next.member, upper.member);
                runs.push(Declared { run: Span { start: upper.run.start, end: next.run.start }, ..*upper });
                upper.run.start = next.run.end;
            }
            open.push(next);
        }
        runs.extend(open.into_iter().rev());
        runs.retain(|declared| declared.run.start < declared.run.end);
        Self(runs)
    }

    /// The member that the type at `position` has under `key`.
    pub fn find(&self, key: u32, position: u32) -> Option<T> {
        self.within(key, Span { start: position, end: position + 1 }).next().map(|declared| declared.member)
    }

    /// The entries for `key` that overlap `run`, in order.
    pub fn within(&self, key: u32, run: Span) -> impl Iterator<Item = &Declared<T>> {
        let first = self.0.partition_point(|declared| (declared.key, declared.run.end) <= (key, run.start));
        self.0[first..].iter().take_while(move |declared| declared.key == key && declared.run.start < run.end)
    }

    /// The key of every member that some type in `run` has.
    pub fn keys_within(&self, run: Span) -> impl Iterator<Item = u32> {
        let overlaps = move |declared: &&Declared<T>| declared.run.start < run.end && run.start < declared.run.end;
        self.0.iter().filter(overlaps).map(|declared| declared.key)
    }
}

//! Lowers a body before it is asked for, with placeholders for the stubs that it names.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::builder::Builder;
use crate::jvm::made::Stub;
use crate::jvm::world::World;
use crate::program::{Body, Draft, IdKind, Method};

/// The stubs of a draft, in the order in which it named them. Their placeholders count down from the last id.
#[derive(Default)]
pub struct Unnumbered(IndexSet<Stub, FxBuildHasher>);

impl Unnumbered {
    pub fn placeholder(&mut self, stub: Stub) -> Method {
        Method(u32::MAX - self.0.insert_full(stub).0 as u32)
    }
}

/// See [`Program::draft`](crate::program::Program::draft).
pub fn draft(world: &World, method: Method, buffer: &mut Body) -> Option<Draft> {
    let mut builder = Builder::new(world, method, buffer);
    builder.unnumbered = Some(Default::default());
    super::write(&mut builder).ok()?;
    let stubs = builder.unnumbered?.into_inner();
    Some(Draft { body: buffer.clone(), rest: (!stubs.0.is_empty()).then(|| Box::new(stubs) as _) })
}

/// See [`Program::finish`](crate::program::Program::finish).
pub fn finish(world: &World, Draft { mut body, rest }: Draft) -> Body {
    let Some(stubs) = rest.and_then(|rest| rest.downcast::<Unnumbered>().ok()) else { return body };
    let fill_in =
        |id: &mut u32, numbered: &[Method]| *id = numbered.get((u32::MAX - *id) as usize).map_or(*id, |it| it.0);
    let mut numbered = Vec::with_capacity(stubs.0.len());
    for mut stub in stubs.0 {
        if let Stub::Gate(_, callee) = &mut stub {
            fill_in(&mut callee.0, &numbered);
        }
        numbered.push(world.stub(stub));
    }
    body.visit_ids(|kind, id| {
        if kind == IdKind::Method {
            fill_in(id, &numbered);
        }
    });
    body
}

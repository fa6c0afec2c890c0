//! Writes the [`Body`] of a declared or hidden method.

mod annotations;
mod builder;
mod clients;
mod drafts;
mod dynamic;
mod effects;
mod guesses;
mod managed;
mod members;
mod mentions;
mod method;
mod objects;
mod optional;
mod proxies;
mod relatives;
mod scan;
mod serial;
mod site;
mod special;
mod stubs;
mod suspicions;

use builder::Builder;
pub use drafts::{draft, finish};
use rayon::prelude::*;

use super::bytecode::Flow;
use super::classfile::{Refusal, unknown_release};
use super::link::Kind;
use super::made::Stub;
use super::world::World;
use crate::program::{Body, Class, Method};
use crate::{Error, Result};

/// See [`Program::lower`](crate::program::Program::lower).
pub fn lower(world: &World, method: Method, body: &mut Body) -> Result<()> {
    write(&mut Builder::new(world, method, body))
}

fn write(builder: &mut Builder) -> Result<()> {
    let (world, method) = (builder.world, builder.method);
    let (outcome, class) = match world.as_stub(method) {
        None => (builder.declared_method(), world.classes.owner(method)),
        Some(&Stub::Lambda(class, position)) => (builder.lambda_method(class, position), class),
        Some(&Stub::Constant(class, index)) => (builder.dynamic_constant(class, index), class),
        Some(_) => {
            builder.stub_when_ready(method, 0);
            return Ok(());
        }
    };
    builder.body.calls.sort_by_key(|call| call.origin.offset);
    builder.body.tests.sort_by_key(|test| test.origin.offset);
    outcome.map_err(|cause| refuse(world, class, method, cause))
}

/// See [`Program::check_bodies`](crate::program::Program::check_bodies).
pub fn check(world: &World, methods: &[Method]) -> Result<()> {
    let classes = &world.classes;
    let flaw = |&method: &Method| {
        let owner = world.as_stub(method).is_none().then(|| classes.owner(method))?;
        let cause = Flow::of(classes.members_of_owner(owner), classes.method(method)).err()?;
        // A class that is too new need not be corrupt, and loading has warned of it.
        unknown_release(bytes_of(world, owner)).is_none().then(|| refuse(world, owner, method, cause))
    };
    methods.par_iter().find_map_first(flaw).map_or(Ok(()), Err)
}

fn refuse(world: &World, class: Class, method: Method, cause: Refusal) -> Error {
    let cause = cause.within(world.method_name(method)).minding_version(bytes_of(world, class));
    Error::file(world.classes.info(class).location(), cause)
}

fn bytes_of<'w>(world: &'w World, class: Class) -> &'w [u8] {
    if let Kind::File(file) = world.classes.info(class).kind { file.bytes().unwrap_or_default() } else { &[] }
}

//! Writes the [`Body`] of a declared or hidden method.

mod annotations;
mod builder;
mod clients;
mod drafts;
mod dynamic;
mod effects;
mod guesses;
mod members;
mod mentions;
mod method;
mod objects;
mod optional;
mod proxies;
mod relatives;
mod serial;
mod site;
mod stubs;
mod suspicions;

use builder::Builder;
pub use drafts::{draft, finish};

use super::made::Stub;
use super::world::World;
use crate::program::{Body, Method};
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
    outcome.map_err(|cause| {
        Error::file(world.classes.info(class).location(), format_args!("{cause}, in {}", world.method_name(method)))
    })
}

//! The timely workers that run some plans. The first is the caller's own thread.

use std::any::Any;
use std::mem::ManuallyDrop;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use timely::communication::allocator::zero_copy::initialize::initialize_networking_from_sockets;
use timely::communication::allocator::{Allocator, AllocatorBuilder, ProcessBuilder, Thread};
use timely::communication::{Config, Hooks};
use timely::dataflow::operators::{Input, Probe};
use timely::dataflow::{InputHandleVec, ProbeHandle};
use timely::worker::Worker;

use super::compaction;
use super::plan::Plan;
use super::render::{Ends, render};
use crate::engine::settings::hosts::Mesh;
use crate::{Error, Result};

/// How long a waiting worker sleeps before it looks at anything else.
const PATIENCE: Duration = Duration::from_millis(100);
/// How long a worker that is done waits for the others to hear of it.
const FAREWELL: Duration = Duration::from_secs(5);

/// This process's workers. Dropping the leader's team ends all.
pub struct Team {
    /// Once a connection is lost, timely panics even in dropping this. It is then forgotten.
    parts: Option<ManuallyDrop<Parts>>,
}

struct Parts {
    member: Member,
    others: Vec<JoinHandle<()>>,
    connections: Box<dyn Any>,
}

impl Team {
    /// Starts `threads` workers on `plans`, and returns this thread's ends of each.
    pub fn start(plans: &[Plan], threads: usize, mesh: Option<Mesh>) -> Result<(Self, Vec<Ends>)> {
        let (builders, connections) = builders(threads, mesh).map_err(Error::Workers)?;
        let mut builders = builders.into_iter();
        let own = builders.next().expect("there is at least one thread");
        let spawn = |builder: AllocatorBuilder| {
            let plans = plans.to_vec();
            let assist = move || {
                let mut member = ManuallyDrop::new(Member::new(builder, &plans).0);
                member.assist(|| true);
                ManuallyDrop::into_inner(member).leave();
            };
            std::thread::Builder::new().name("timely:work".to_owned()).spawn(assist)
        };
        let others = builders.map(spawn).collect::<std::io::Result<_>>();
        let others = others.map_err(|error| Error::Workers(format!("cannot start {threads} workers: {error}")))?;
        let (member, ends) = Member::new(own, plans);
        Ok((Self { parts: Some(ManuallyDrop::new(Parts { member, others, connections })) }, ends))
    }

    /// Does some of the work that there is, or waits a moment for some.
    pub fn step(&mut self) -> Result<()> {
        self.carefully(|parts| {
            parts.member.worker.step_or_park(Some(PATIENCE));
            !parts.others.iter().any(JoinHandle::is_finished)
        })
    }

    /// Does the work that this worker can do at once. Returns whether there was any.
    pub fn tidy(&mut self) -> Result<bool> {
        let mut was_busy = false;
        self.carefully(|Parts { member, .. }| {
            member.worker.step();
            was_busy = member.worker.activations().borrow().empty_for() == Some(Duration::ZERO);
            true
        })?;
        Ok(was_busy)
    }

    /// Works for a leader in another process until that is done. It is an error if `may_go_on` says no before.
    pub fn assist(mut self, may_go_on: impl FnMut() -> bool) -> Result<()> {
        self.carefully(|parts| parts.member.assist(may_go_on))
    }

    fn carefully(&mut self, work: impl FnOnce(&mut Parts) -> bool) -> Result<()> {
        let is_sound =
            |parts: &mut ManuallyDrop<Parts>| catch_unwind(AssertUnwindSafe(|| work(parts))).unwrap_or(false);
        self.parts = self.parts.take().and_then(|mut parts| is_sound(&mut parts).then_some(parts));
        let lost = || Error::Workers("a worker stopped, or the connection to it was lost".to_owned());
        self.parts.as_ref().map(drop).ok_or_else(lost)
    }
}

impl Drop for Team {
    fn drop(&mut self) {
        let Some(Parts { member, others, connections }) = self.parts.take().map(ManuallyDrop::into_inner) else {
            return;
        };
        let connections = ManuallyDrop::new(connections);
        _ = catch_unwind(AssertUnwindSafe(|| {
            if member.leave() {
                others.into_iter().for_each(|other| _ = other.join());
                ManuallyDrop::into_inner(connections);
            }
        }));
    }
}

fn builders(threads: usize, mesh: Option<Mesh>) -> std::result::Result<(Vec<AllocatorBuilder>, Box<dyn Any>), String> {
    let Some((process, sockets)) = mesh else {
        let (builders, connections) =
            if threads == 1 { Config::Thread } else { Config::Process(threads) }.try_build()?;
        return Ok((builders, connections));
    };
    let hooks = Hooks::default();
    let local = ProcessBuilder::new_typed_vector(threads, hooks.refill.clone(), hooks.spill.clone());
    let (builders, connections) = initialize_networking_from_sockets(local, sockets, process, threads, hooks)
        .map_err(|error| error.to_string())?;
    Ok((builders.into_iter().map(AllocatorBuilder::Tcp).collect(), Box::new(connections)))
}

/// A worker, with an empty dataflow that stays open for as long as the leader wants the others.
struct Member {
    worker: Worker,
    wanted: Option<InputHandleVec<u32, ()>>,
    probe: ProbeHandle<u32>,
}

impl Member {
    fn new(builder: AllocatorBuilder, plans: &[Plan]) -> (Self, Vec<Ends>) {
        let allocator = match builder {
            AllocatorBuilder::Thread(_) => Allocator::Thread(Thread::default()),
            AllocatorBuilder::Process(builder) => Allocator::Process(builder.build()),
            AllocatorBuilder::Tcp(builder) => Allocator::Tcp(builder.build()),
        };
        // Without a clock, an idle worker spins.
        let mut worker = Worker::new(compaction::config(), allocator, Some(Instant::now()));
        let (mut wanted, probe) = (InputHandleVec::new(), ProbeHandle::new());
        worker.dataflow(|scope| _ = scope.input_from(&mut wanted).probe_with(&probe));
        let ends = plans.iter().map(|plan| render(&mut worker, plan)).collect();
        (Self { worker, wanted: Some(wanted), probe }, ends)
    }

    /// Whether it went on to the end.
    fn assist(&mut self, mut may_go_on: impl FnMut() -> bool) -> bool {
        self.wanted = None;
        while !self.probe.done() && may_go_on() {
            self.worker.step_or_park(Some(PATIENCE));
        }
        self.probe.done()
    }

    /// Drops the plans' dataflows as they are, which may be far from a fixed point. False if a worker did not answer.
    fn leave(self) -> bool {
        let mut member = ManuallyDrop::new(self);
        let plans = member.worker.installed_dataflows().into_iter().filter(|&dataflow| dataflow != 0);
        plans.for_each(|dataflow| member.worker.drop_dataflow(dataflow));
        let start = Instant::now();
        member.assist(|| start.elapsed() < FAREWELL).then(|| ManuallyDrop::into_inner(member)).is_some()
    }
}

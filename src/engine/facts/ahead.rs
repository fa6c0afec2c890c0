//! Lowers, on other threads, the bodies that the rules are likely to ask for soon.
//!
//! A body enters the facts only when it is asked for, so timing changes neither their ids nor their errors.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use crate::program::{Body, Draft, Method, Program};

/// More would wait for the one thread that runs the rules.
const MOST_HELPERS: usize = 3;
/// How many methods are worth taking the lock for, or waking a helper.
const BATCH: usize = 16;

#[derive(Default)]
pub struct Ahead {
    /// `None` while there are no helpers.
    expected: RefCell<Option<Expected>>,
    board: Board,
}

#[derive(Default)]
struct Expected {
    /// By method: whether it has been expected.
    is_known: Vec<bool>,
    unposted: Vec<Method>,
}

/// What the threads share.
#[derive(Default)]
struct Board {
    jobs: Mutex<Jobs>,
    changed: Condvar,
}

#[derive(Default)]
struct Jobs {
    /// It may list methods that have no job any more.
    queue: VecDeque<Method>,
    by_method: FxHashMap<Method, Job>,
    idle_helpers: usize,
    is_over: bool,
}

enum Job {
    Queued,
    Started,
    Done(Box<Draft>),
}

impl Ahead {
    /// Runs `solve` with helpers beside it, if the program's bodies are worth that.
    pub fn during<T>(&self, program: &dyn Program, solve: impl FnOnce() -> T) -> T {
        if !program.has_drafts() || rayon::current_num_threads() == 1 {
            return solve();
        }
        self.expected.replace(Some(Expected::default()));
        *self.board.lock() = Jobs::default();
        std::thread::scope(|scope| {
            let (_dismissal, board) = (Dismissal(self), &self.board);
            for _ in 0..MOST_HELPERS.min(rayon::current_num_threads() - 1) {
                // With no thread to be had, the rules lower all bodies themselves.
                _ = std::thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, || board.help(program));
            }
            solve()
        })
    }

    /// Notes that a body will probably be asked for, unless it `is_lowered`.
    #[inline]
    pub fn expect(&self, method: Method, is_lowered: impl FnOnce() -> bool) {
        let Some(expected) = &mut *self.expected.borrow_mut() else { return };
        expected.is_known.resize(expected.is_known.len().max(method.index() + 1), false);
        if !std::mem::replace(&mut expected.is_known[method.index()], true) && !is_lowered() {
            expected.unposted.push(method);
            if expected.unposted.len() == BATCH {
                drop(self.board.post(&mut expected.unposted));
            }
        }
    }

    /// The method's body, if it was lowered in time.
    pub fn take(&self, program: &dyn Program, method: Method, buffer: &mut Body) -> Option<Body> {
        let mut jobs = self.board.post(&mut self.expected.borrow_mut().as_mut()?.unposted);
        // Nobody waits for a helper: with no other job left, the body is lowered twice.
        while matches!(jobs.by_method.get(&method), Some(Job::Started)) && !jobs.queue.is_empty() {
            jobs = self.board.do_next(jobs, program, buffer);
        }
        let Job::Done(draft) = jobs.by_method.remove(&method)? else { return None };
        drop(jobs);
        Some(program.finish(*draft))
    }
}

impl Board {
    fn lock(&self) -> MutexGuard<'_, Jobs> {
        self.jobs.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn post(&self, methods: &mut Vec<Method>) -> MutexGuard<'_, Jobs> {
        let mut jobs = self.lock();
        jobs.by_method.extend(methods.iter().map(|&method| (method, Job::Queued)));
        jobs.queue.extend(methods.drain(..));
        if jobs.queue.len() >= BATCH && std::mem::take(&mut jobs.idle_helpers) > 0 {
            self.changed.notify_all();
        }
        jobs
    }

    fn help(&self, program: &dyn Program) {
        let (mut jobs, mut buffer) = (self.lock(), Body::default());
        while !jobs.is_over {
            jobs = if jobs.queue.is_empty() {
                jobs.idle_helpers += 1;
                self.changed.wait(jobs).unwrap_or_else(PoisonError::into_inner)
            } else {
                self.do_next(jobs, program, &mut buffer)
            };
        }
    }

    /// Does the first job in the queue, without the lock.
    fn do_next<'b>(
        &'b self,
        mut jobs: MutexGuard<'b, Jobs>,
        program: &dyn Program,
        buffer: &mut Body,
    ) -> MutexGuard<'b, Jobs> {
        let Jobs { queue, by_method, .. } = &mut *jobs;
        let Some(method) = std::iter::from_fn(|| queue.pop_front()).find(|it| by_method.contains_key(it)) else {
            return jobs;
        };
        by_method.insert(method, Job::Started);
        drop(jobs);
        buffer.clear();
        let draft = program.draft(method, buffer).map(Box::new);
        let mut jobs = self.lock();
        if let (Some(_), Some(draft)) = (jobs.by_method.remove(&method), draft) {
            jobs.by_method.insert(method, Job::Done(draft));
        }
        jobs
    }
}

/// Ends the helpers, even if the rules panic.
struct Dismissal<'a>(&'a Ahead);

impl Drop for Dismissal<'_> {
    fn drop(&mut self) {
        self.0.expected.take();
        *self.0.board.lock() = Jobs { is_over: true, ..Jobs::default() };
        self.0.board.changed.notify_all();
    }
}

//! The differential engine, on a thread of its own so that a session never has to wait for it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread::JoinHandle;
use std::time::Duration;

use super::{LiveProgram, Touched};
use crate::engine::{Difference, Edited, Maintained};
use crate::program::Method;
use crate::{Algorithm, Error, Result, Settings};

/// Front ends may recurse as deeply here as on a main thread.
const STACK_BYTES: usize = 16 << 20;

struct Request {
    program: LiveProgram,
    /// `None` if the engine may have read more of the last program after the session compared the two.
    touched: Option<Touched>,
    is_answered: Arc<AtomicBool>,
}

pub struct Incremental {
    requests: Option<Sender<Request>>,
    replies: Receiver<Result<Difference>>,
    /// How many replies are still to come.
    behind: usize,
    cancelled: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl Incremental {
    pub fn start(program: &LiveProgram, algorithm: &Algorithm, settings: &Settings) -> Result<Self> {
        let ((requests, received), (sent, replies), cancelled) = (channel(), channel(), Arc::default());
        // Nobody waits for the warm-up, so it shows no progress.
        let settings = Settings { progress: None, cancelled: Some(Arc::clone(&cancelled)), ..settings.clone() };
        let algorithm = algorithm.clone();
        let work = move || {
            let outcome = Maintained::new(&algorithm, &settings).and_then(|engine| serve(engine, &received, &sent));
            _ = outcome.map_err(|error| sent.send(Err(error)));
        };
        let thread = std::thread::Builder::new().name("timely:lead".to_owned()).stack_size(STACK_BYTES).spawn(work);
        let thread = thread.map_err(|error| Error::Workers(format!("cannot start a worker: {error}")))?;
        let mut engine = Self { requests: Some(requests), replies, behind: 0, cancelled, thread: Some(thread) };
        engine.tell(program);
        Ok(engine)
    }

    /// Has the engine follow a change when it gets to it.
    pub fn tell(&mut self, program: &LiveProgram) {
        self.send(program, None);
    }

    /// The same if the engine has followed all earlier changes. The flag is set once the reply is there.
    pub fn ask(&mut self, program: &LiveProgram, Touched { bodies, classes, .. }: &Touched) -> Arc<AtomicBool> {
        self.send(program, Some(Touched { bodies: bodies.clone(), classes: *classes, undo: Vec::new() }))
    }

    fn send(&mut self, program: &LiveProgram, touched: Option<Touched>) -> Arc<AtomicBool> {
        let is_answered = Arc::default();
        // If the thread has ended, the next reply says why.
        if let Some(requests) = &self.requests {
            _ = requests.send(Request { program: program.clone(), touched, is_answered: Arc::clone(&is_answered) });
        }
        self.behind += 1;
        is_answered
    }

    /// The reply to the last request, if the engine gets there with no wait longer than `patience`.
    /// It is empty if that reply was taken before.
    pub fn catch_up(&mut self, patience: Duration) -> Result<Option<Difference>> {
        let mut last = Difference::default();
        while self.behind > 0 {
            match self.replies.recv_timeout(patience) {
                Ok(reply) => (last, self.behind) = (reply?, self.behind - 1),
                Err(RecvTimeoutError::Timeout) => return Ok(None),
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(Error::Workers("the incremental engine stopped".to_owned()));
                }
            }
        }
        Ok(Some(last))
    }
}

impl Drop for Incremental {
    fn drop(&mut self) {
        self.cancelled.store(true, Ordering::Relaxed);
        self.requests = None;
        _ = self.thread.take().map(JoinHandle::join);
    }
}

fn serve(mut engine: Maintained, requests: &Receiver<Request>, replies: &Sender<Result<Difference>>) -> Result<()> {
    let mut last: Option<LiveProgram> = None;
    for mut request in requests {
        // Nobody wants the replies to those that others have followed, so it goes straight to the newest.
        for newer in requests.try_iter() {
            _ = replies.send(Ok(Difference::default()));
            request = newer;
        }
        let Request { program, touched, is_answered } = request;
        let touched = touched.or_else(|| Some(program.touched_since(last.as_ref()?))).unwrap_or_default();
        let label = |method: Method, index: usize| program.call_id(method, index).0;
        let edited = Edited { program: &program, label: &label, bodies: &touched.bodies, classes: touched.classes };
        _ = replies.send(Ok(engine.update(&edited)?));
        is_answered.store(true, Ordering::Relaxed);
        last = Some(program);
    }
    Ok(())
}

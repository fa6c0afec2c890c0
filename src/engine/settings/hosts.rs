//! Connects the processes of a host list. timely's own code for that waits for ever, and prints on standard output.
//!
//! Each follower keeps a line to the leader, which is process 0. For each job that comes down it, all
//! processes connect to each other afresh, and hand those sockets to timely.

use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::net::{TcpListener, TcpStream, ToSocketAddrs};
use std::time::{Duration, Instant};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Error, Result};

/// How long a process waits for another.
const PATIENCE: Duration = Duration::from_secs(60);
/// How long a caller may take to say who it is.
const GREETING_PATIENCE: Duration = Duration::from_secs(2);
const PAUSE: Duration = Duration::from_millis(2);
/// Processes of another version could read a plan in another way.
const GREETING: &str = concat!("calligraph ", env!("CARGO_PKG_VERSION"), " process ");

/// This process's place among several, and its connections to the others.
pub type Mesh = (usize, Vec<Option<TcpStream>>);

/// One process of a host list.
struct Host {
    addresses: Vec<String>,
    process: usize,
    /// Only later processes call, so the last has none.
    listener: Option<TcpListener>,
}

impl Host {
    fn new(addresses: &[String], process: usize) -> Result<Self> {
        if process >= addresses.len() {
            return Err(Error::Workers(format!("there is no process {process} among {} hosts", addresses.len())));
        }
        addresses.iter().try_for_each(|address| address.to_socket_addrs().map(drop).map_err(failed("use", address)))?;
        let listen = || TcpListener::bind(&addresses[process]).and_then(|it| it.set_nonblocking(true).map(|()| it));
        let listener = (process + 1 < addresses.len()).then(listen).transpose();
        Ok(Self {
            listener: listener.map_err(failed("listen on", &addresses[process]))?,
            addresses: addresses.to_vec(),
            process,
        })
    }

    fn call(&self, process: usize) -> Result<TcpStream> {
        let address = &self.addresses[process];
        let connect = || {
            let mut stream = patiently(|| TcpStream::connect(address))?;
            stream.set_nodelay(true)?;
            stream.write_all(
                &[
                    GREETING.as_bytes(),
                    &(self.process as u32).to_be_bytes(),
                    &(self.addresses.len() as u32).to_be_bytes(),
                ]
                .concat(),
            )?;
            Ok(stream)
        };
        connect().map_err(failed("reach", address))
    }

    /// A call from each later process, by process.
    fn answer_all(&self) -> Result<Vec<Option<TcpStream>>> {
        let mut streams: Vec<Option<TcpStream>> = self.addresses.iter().map(|_| None).collect();
        while let Some(missing) = (self.process + 1..streams.len()).find(|&process| streams[process].is_none()) {
            let listener = self.listener.as_ref().expect("a later process exists");
            let next = || greeted(listener.accept()?.0);
            let silent = |_| {
                Error::Workers(format!(
                    "process {missing}, at {}, did not call within {PATIENCE:?}",
                    self.addresses[missing]
                ))
            };
            let ([process, hosts], stream) = patiently(next).map_err(silent)?;
            if hosts != streams.len() {
                return Err(Error::Workers(format!("process {process} has another host list, of {hosts} hosts")));
            }
            if process <= self.process || !matches!(streams.get(process), Some(None)) {
                return Err(Error::Workers(format!("two processes say that they are process {process}")));
            }
            streams[process] = Some(stream);
        }
        Ok(streams)
    }

    /// Followers call the leader last. So once it has all its sockets, no call of this job is under way.
    fn mesh(&self) -> Result<Mesh> {
        let earlier = (1..self.process).map(|process| self.call(process)).collect::<Result<Vec<_>>>()?;
        let mut streams = self.answer_all()?;
        let leader = (self.process > 0).then(|| self.call(0)).transpose()?;
        streams.iter_mut().zip(leader.into_iter().chain(earlier)).for_each(|(place, stream)| *place = Some(stream));
        Ok((self.process, streams))
    }
}

pub struct Leader {
    host: Host,
    lines: Vec<Option<TcpStream>>,
}

impl Leader {
    pub fn gather(addresses: &[String]) -> Result<Self> {
        let host = Host::new(addresses, 0)?;
        Ok(Self { lines: host.answer_all()?, host })
    }

    pub fn announce(&mut self, job: &impl Serialize) -> Result<Mesh> {
        let message = serde_json::to_string(job).expect("a job is plain data") + "\n";
        for (line, address) in self.lines.iter_mut().zip(&self.host.addresses) {
            line.iter_mut()
                .try_for_each(|line| line.write_all(message.as_bytes()))
                .map_err(failed("reach", address))?;
        }
        self.host.mesh()
    }
}

/// The jobs that the leader announces, until it hangs up.
pub fn follow<Job: DeserializeOwned>(
    addresses: &[String],
    process: usize,
) -> Result<impl Iterator<Item = Result<(Job, Mesh)>> + use<Job>> {
    let host = Host::new(addresses, process)?;
    let jobs = BufReader::new(host.call(0)?).lines().map_while(io::Result::ok);
    Ok(jobs.map(move |line| {
        let job =
            serde_json::from_str(&line).map_err(io::Error::from).map_err(failed("understand", &host.addresses[0]))?;
        Ok((job, host.mesh()?))
    }))
}

/// The caller's position, and the length of its host list.
fn greeted(mut stream: TcpStream) -> io::Result<([usize; 2], TcpStream)> {
    let (mut greeting, mut numbers) = ([0; GREETING.len()], [[0; 4]; 2]);
    stream.set_nonblocking(false)?;
    stream.set_nodelay(true)?;
    stream.set_read_timeout(Some(GREETING_PATIENCE))?;
    stream.read_exact(&mut greeting)?;
    stream.read_exact(numbers.as_flattened_mut())?;
    stream.set_read_timeout(None)?;
    if greeting == GREETING.as_bytes() {
        Ok((numbers.map(|bytes| u32::from_be_bytes(bytes) as usize), stream))
    } else {
        Err(ErrorKind::InvalidData.into())
    }
}

fn patiently<T>(mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    let start = Instant::now();
    loop {
        match attempt() {
            // The longer the wait has been, the less the next moment matters.
            Err(_) if start.elapsed() < PATIENCE => std::thread::sleep(PAUSE + start.elapsed() / 50),
            outcome => return outcome,
        }
    }
}

fn failed(action: &str, address: &str) -> impl FnOnce(io::Error) -> Error {
    move |error| Error::Workers(format!("cannot {action} {address}: {error}"))
}

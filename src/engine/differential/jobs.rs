//! Starts plans on the workers of the leading process, and of those that follow it.

use std::num::NonZeroUsize;

use serde::{Deserialize, Serialize};

use super::plan::Plan;
use super::render::Ends;
use super::team::Team;
use crate::engine::Workers;
use crate::engine::settings::hosts::{self, Mesh};
use crate::memory::{Budget, Pace};
use crate::{Error, Result};

#[derive(Serialize, Deserialize)]
struct Job {
    plans: Vec<Plan>,
    threads: usize,
}

impl Workers {
    /// Works as the process at `position` of `hosts`, from 1, until the leader is dropped or ends.
    /// `memory_limit` is as in [`Settings`](crate::Settings).
    pub fn follow(hosts: &[String], position: NonZeroUsize, memory_limit: Option<u64>) -> Result<()> {
        let (outcomes, ended) = std::sync::mpsc::channel();
        let jobs = hosts::follow::<Job>(hosts, position.get())?;
        // Jobs can overlap, and the first to fail ends the process even if the leader stays silent.
        std::thread::spawn(move || {
            for job in jobs {
                let outcomes = outcomes.clone();
                std::thread::spawn(move || outcomes.send(job.and_then(|(job, mesh)| assist(&job, mesh, memory_limit))));
            }
        });
        ended.into_iter().collect()
    }

    pub(crate) fn start(&self, plans: &[Plan]) -> Result<(Team, Vec<Ends>)> {
        let job = Job { plans: plans.to_vec(), threads: self.threads.get() };
        Team::start(plans, job.threads, self.announce(&job)?)
    }
}

fn assist(job: &Job, mesh: Mesh, memory_limit: Option<u64>) -> Result<()> {
    let (team, _) = Team::start(&job.plans, job.threads, Some(mesh))?;
    let (budget, mut pace, mut passed) = (Budget::new(memory_limit), Pace::default(), None);
    let outcome = team.assist(|| {
        passed = pace.is_due().then(|| budget.exceeded()).flatten();
        passed.is_none()
    });
    passed.map_or(outcome, |limit| {
        Err(Error::Limit(format!("this process needs more than {} MB of memory", limit >> 20)))
    })
}

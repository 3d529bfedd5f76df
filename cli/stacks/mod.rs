//! Finds out where the ranks of a program are, without ending or changing them.
//!
//! `processes` finds the ranks on one node, `tracer` takes their stacks, and `folding` groups the stacks of all nodes.

mod folding;
mod frame;
pub mod node_report;
mod processes;
mod tracer;

use std::{
    thread,
    time::{Duration, Instant},
};

pub use folding::{Place, fold};
pub use processes::{Process, ranks_of_job, ranks_under};
use serde::{Deserialize, Serialize};

use self::{frame::Frame, tracer::Tracer};

/// A debugger holds a program's symbols in memory, and that counts against the job's limit.
const TRACERS_AT_ONCE: usize = 4;

/// What two looks at one process have shown.
#[derive(Serialize, Deserialize)]
pub struct RankStacks {
    pub node: String,
    pub pid: u32,
    pub rank: Option<u32>,
    pub modules: Option<String>,
    pub first: Result<Vec<Frame>, String>,
    pub second: Option<Vec<Frame>>,
}

/// Takes the stack of each of the `processes`, and again after `interval`.
pub fn take(processes: Vec<Process>, interval: Duration, limit: Duration) -> anyhow::Result<Vec<RankStacks>> {
    let tracer = Tracer::find()?;
    let start = Instant::now();
    // One look at every rank is worth more than two at some.
    let first = look(tracer, &processes, start + limit);
    if first.iter().any(Result::is_ok) {
        thread::sleep(interval);
    }
    let second = look(tracer, &processes, start + interval + limit);
    let node = node_name();
    let looks = processes.into_iter().zip(first).zip(second);
    let stacks = looks.map(|((process, first), second)| RankStacks {
        node: node.clone(),
        pid: process.pid,
        rank: process.rank(),
        modules: process.variable("LOADEDMODULES"),
        first,
        second: second.ok(),
    });
    Ok(stacks.collect())
}

pub fn node_name() -> String {
    rustix::system::uname().nodename().to_string_lossy().into_owned()
}

fn look(tracer: Tracer, processes: &[Process], deadline: Instant) -> Vec<Result<Vec<Frame>, String>> {
    let mut stacks = Vec::new();
    for batch in processes.chunks(TRACERS_AT_ONCE) {
        thread::scope(|scope| {
            let traces: Vec<_> =
                batch.iter().map(|process| scope.spawn(move || tracer.stack_of(process, deadline))).collect();
            stacks.extend(
                traces.into_iter().map(|trace| trace.join().unwrap_or_else(|_| Err("seenit has failed".to_owned()))),
            );
        });
    }
    stacks
}

//! Benchmarks, each beside a peer. They are run by hand.

mod corpus;
pub mod load;
pub mod logs;
pub mod search;

use std::{
    process::{Command, Stdio},
    time::{Duration, Instant},
};

use anyhow::Context;

/// The median wall time of `runs` runs, after one to warm the caches.
fn median_time(command: &mut Command, runs: usize) -> anyhow::Result<Duration> {
    let mut run = || {
        let start = Instant::now();
        command
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .status()
            .with_context(|| format!("cannot run {:?}", command.get_program()))?;
        anyhow::Ok(start.elapsed())
    };
    run()?;
    let mut times = (0..runs).map(|_| run()).collect::<anyhow::Result<Vec<_>>>()?;
    times.sort();
    Ok(times[runs / 2])
}

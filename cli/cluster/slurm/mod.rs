//! Slurm, through its commands.
//!
//! `scontrol` knows a job until some minutes after its end, and knows its output files. `sacct` knows it for good and knows
//! what it has used, but only where the site keeps accounts. Both are asked, and either is enough.

mod accounting;
mod controller;
mod values;

use std::{collections::BTreeMap, io, process::Command, time::Duration};

use anyhow::bail;

use super::{Job, JobId, JobState, Scheduler};
use crate::subprocess::{Ending, capture};

const COMMAND_TIME_LIMIT: Duration = Duration::from_secs(30);

pub struct Slurm;

/// Why one of Slurm's commands gave nothing.
enum Refusal {
    NotInstalled,
    Failed(String),
}

impl Scheduler for Slurm {
    fn jobs(&self, id: &JobId, gaps: &mut Vec<String>) -> anyhow::Result<Vec<Job>> {
        let id = id.to_string();
        let current = run("scontrol", &["show", "job", &id]).map(|output| controller::parse(&output));
        let accounted = accounting::jobs(&["--jobs", &id]);
        if let (Err(Refusal::NotInstalled), Err(Refusal::NotInstalled)) = (&current, &accounted) {
            bail!(NOT_INSTALLED);
        }
        if let Err(Refusal::Failed(cause)) = &current
            && !cause.contains("Invalid job id")
        {
            gaps.push(format!("scontrol gave nothing: {cause}"));
        }
        let only_waits = current.as_ref().is_ok_and(|jobs| jobs.iter().all(|job| job.state == JobState::Pending));
        if let Err(Refusal::Failed(cause)) = &accounted
            && !only_waits
        {
            gaps.push(format!("The memory that was used is not known, because sacct gave nothing: {cause}"));
        }
        let mut jobs: BTreeMap<(usize, String), Job> = BTreeMap::new();
        // Tasks that wait are listed as one, which each command writes in its own way.
        let is_current = current.as_ref().is_ok_and(|jobs| !jobs.is_empty());
        let accounted = accounted.into_iter().flatten().filter(|job| !is_current || job.state != JobState::Pending);
        for job in accounted.chain(current.into_iter().flatten()) {
            let key = (job.id.len(), job.id.clone());
            let merged = if let Some(accounted) = jobs.remove(&key) { merge(job, accounted) } else { job };
            jobs.insert(key, merged);
        }
        Ok(jobs.into_values().collect())
    }

    fn last_failed(&self) -> anyhow::Result<Option<JobId>> {
        let uid = rustix::process::getuid().as_raw().to_string();
        let accounted = accounting::jobs(&["--allocations", "--starttime", "now-14days", "--user", &uid]);
        let mut ended: Vec<_> = accounted.into_iter().flatten().map(|job| (job.state, job.end, job.id)).collect();
        // Accounts are written with a delay, and some sites keep none.
        match run("squeue", &["--noheader", "--states", "all", "--user", &uid, "--format", "%T %e %i"]) {
            Ok(listing) => ended.extend(listing.lines().filter_map(|line| {
                let [state, end, id] = line.split_whitespace().collect::<Vec<_>>()[..] else { return None };
                Some((values::state(state), values::time(end), id.to_owned()))
            })),
            Err(_) if !ended.is_empty() => {}
            Err(Refusal::NotInstalled) => bail!(NOT_INSTALLED),
            Err(Refusal::Failed(cause)) => bail!("Slurm cannot list your jobs: {cause}"),
        }
        let last = ended
            .into_iter()
            .filter(|(state, ..)| state.is_failure())
            .max_by_key(|(_, end, id)| (*end, id.len(), id.clone()));
        Ok(last.and_then(|(.., id)| id.split('_').next()?.parse().ok()))
    }

    fn launcher_on_nodes(&self, job: &Job) -> Command {
        let nodes = job.node_count.unwrap_or(1).to_string();
        let mut srun = Command::new("srun");
        // Within another job, these would pass for options.
        for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("SLURM_")) {
            if !name.to_string_lossy().starts_with("SLURM_CONF") {
                srun.env_remove(name);
            }
        }
        srun.args([
            "--jobid",
            &job.number,
            "--overlap",
            "--nodes",
            &nodes,
            "--ntasks",
            &nodes,
            "--ntasks-per-node",
            "1",
        ]);
        srun.args([
            "--job-name",
            "seenit",
            "--mem",
            "0",
            "--mpi",
            "none",
            "--cpu-bind",
            "none",
            "--immediate=30",
            "--kill-on-bad-exit=0",
        ]);
        srun
    }

    fn job_variable(&self) -> &'static str {
        "SLURM_JOB_ID"
    }
}

const NOT_INSTALLED: &str =
    "Slurm's commands are not on the PATH. Run this on a login node, or give the job's log to `seenit ask`";

fn run(program: &str, arguments: &[&str]) -> Result<String, Refusal> {
    match capture(Command::new(program).args(arguments).env("SLURM_TIME_FORMAT", "%s"), COMMAND_TIME_LIMIT) {
        Ok(captured) if captured.ending == Ending::Succeeded => Ok(captured.output),
        Ok(captured) => Err(Refusal::Failed(captured.complaint().to_owned())),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Err(Refusal::NotInstalled),
        Err(error) => Err(Refusal::Failed(error.to_string())),
    }
}

/// The controller is the more recent, but only the accounts have the steps.
fn merge(current: Job, accounted: Job) -> Job {
    let is_out_of_memory =
        accounted.state == JobState::OutOfMemory && !matches!(current.state, JobState::Running | JobState::Pending);
    let (state, status_line) =
        if is_out_of_memory { (accounted.state, accounted.status_line) } else { (current.state, current.status_line) };
    Job {
        state,
        status_line,
        memory_used_bytes: accounted.memory_used_bytes,
        failed_node: current.failed_node.or(accounted.failed_node),
        ..current
    }
}

//! What a batch scheduler knows about a job. [`Scheduler`] is all that the commands see, and Slurm is the one that exists.

mod job;
mod output_files;
mod slurm;

use std::process::Command;

pub use job::{Job, JobId, JobState};
pub use output_files::output_files;

pub trait Scheduler {
    /// Returns the job, or each task of an array. What could not be found out is added to `gaps`, as sentences.
    fn jobs(&self, id: &JobId, gaps: &mut Vec<String>) -> anyhow::Result<Vec<Job>>;

    /// Returns the caller's job that has failed last. For a task, that is its whole array.
    fn last_failed(&self) -> anyhow::Result<Option<JobId>>;

    /// Returns a launcher that starts its further arguments once on each node of a running job, beside the job's own processes.
    fn launcher_on_nodes(&self, job: &Job) -> Command;

    /// Returns the environment variable that holds a job's own id in each of its processes.
    fn job_variable(&self) -> &'static str;
}

pub fn scheduler() -> impl Scheduler {
    slurm::Slurm
}

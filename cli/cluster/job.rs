//! One job, or one task of an array, in terms that any scheduler has.

use std::{fmt, path::PathBuf, str::FromStr};

use jiff::Timestamp;
use seenit_logs::patterns;
use serde::Serialize;

const MEBIBYTE: f64 = (1 << 20) as f64;
const GIBIBYTE: f64 = (1 << 30) as f64;

patterns! {
    /// A step, as in `4711.batch`, stands for its job.
    JOB_ID = r"^(\d{1,12}(?:[_+]\d{1,12})?)(?:\.\w+)?$";
}

/// An id as a person gives it: `4711`, or `4711_3` for a task of an array.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct JobId(String);

#[derive(Clone, Default, Serialize)]
pub struct Job {
    pub id: String,
    /// The number that the job has by itself. That of a task differs from its array's.
    #[serde(skip)]
    pub number: String,
    pub name: Option<String>,
    pub user: Option<String>,
    pub state: JobState,
    /// The scheduler's own word for why it waits or has ended.
    pub reason: Option<String>,
    pub exit_code: Option<u8>,
    pub signal: Option<u8>,
    pub elapsed_seconds: Option<u64>,
    pub time_limit_seconds: Option<u64>,
    /// The most that one of its processes has held, as far as the scheduler has sampled that.
    pub memory_used_bytes: Option<u64>,
    /// This is for each node.
    pub memory_asked_bytes: Option<u64>,
    pub nodes: Option<String>,
    pub node_count: Option<usize>,
    pub failed_node: Option<String>,
    /// For a job that waits, this is the scheduler's estimate.
    pub start: Option<Timestamp>,
    pub end: Option<Timestamp>,
    pub folder: Option<PathBuf>,
    /// The names of its output files, in which `*` stands for what is not known.
    #[serde(skip)]
    pub output_names: Vec<String>,
    /// Its state as the scheduler prints it. Cases and articles quote such lines.
    #[serde(skip)]
    pub status_line: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum JobState {
    Pending,
    Running,
    Completed,
    Failed,
    Cancelled,
    TimedOut,
    OutOfMemory,
    NodeFailed,
    Preempted,
    #[default]
    Unknown,
}

impl FromStr for JobId {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let id = JOB_ID.captures(text.trim()).ok_or("a job's id looks like 4711, or 4711_3 for a task of an array")?;
        Ok(Self(id[1].to_owned()))
    }
}

impl fmt::Display for JobId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl JobState {
    /// A job that somebody has cancelled has not failed.
    pub fn is_failure(self) -> bool {
        self == Self::Failed || (self.is_schedulers_doing() && self != Self::Pending)
    }

    /// Returns whether the state itself says what is wrong, whatever the job has printed.
    pub fn is_schedulers_doing(self) -> bool {
        matches!(self, Self::Pending | Self::TimedOut | Self::OutOfMemory | Self::NodeFailed | Self::Preempted)
    }
}

impl Job {
    /// Returns what became of it, as the end of a sentence such as "Job 4711 ran out of time".
    pub fn fate(&self) -> String {
        let words = match (self.state, self.signal, self.exit_code) {
            (JobState::Failed, Some(signal), _) => return format!("was ended by signal {signal}"),
            (JobState::Failed, _, Some(code @ 1..)) => return format!("failed with exit code {code}"),
            (JobState::Failed, ..) => "failed",
            (JobState::Pending, ..) => "has not started",
            (JobState::Running, ..) => "is still running",
            (JobState::Completed, ..) => "completed",
            (JobState::Cancelled, ..) => "was cancelled",
            (JobState::TimedOut, ..) => "ran out of time",
            (JobState::OutOfMemory, ..) => "ran out of memory",
            (JobState::NodeFailed, ..) => "lost a node",
            (JobState::Preempted, ..) => "had to give way to another job",
            (JobState::Unknown, ..) => "is in an unknown state",
        };
        words.to_owned()
    }

    /// Returns what is known of it, each fact with a short label.
    pub fn facts(&self) -> Vec<(&'static str, String)> {
        let has_started = self.state != JobState::Pending;
        let facts = [
            ("Name", self.name.clone()),
            ("Reason", self.reason.clone()),
            ("Time", used_and_asked(self.elapsed_seconds.filter(|_| has_started), self.time_limit_seconds, clock_time)),
            ("Memory", used_and_asked(self.memory_used_bytes, self.memory_asked_bytes, size)),
            ("Nodes", self.nodes.clone()),
            ("Failed", self.failed_node.clone()),
            (
                "Start",
                self.start.filter(|_| !has_started).map(|start| format!("expected at {}", start.strftime("%F %R UTC"))),
            ),
        ];
        facts.into_iter().filter_map(|(label, text)| Some((label, text?))).collect()
    }
}

fn used_and_asked(used: Option<u64>, asked: Option<u64>, format: fn(u64) -> String) -> Option<String> {
    match (used.map(format), asked.map(format)) {
        (Some(used), Some(asked)) => Some(format!("{used} used of {asked}")),
        (Some(used), None) => Some(format!("{used} used")),
        (None, asked) => Some(format!("{} asked for", asked?)),
    }
}

fn clock_time(seconds: u64) -> String {
    format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

fn size(bytes: u64) -> String {
    let bytes = bytes as f64;
    if bytes < GIBIBYTE { format!("{:.0} MiB", bytes / MEBIBYTE) } else { format!("{:.1} GiB", bytes / GIBIBYTE) }
}

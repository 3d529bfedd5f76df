//! Parses the values that Slurm's commands print, and fills in the patterns in the names of output files.

use jiff::Timestamp;
use regex::Captures;
use seenit_logs::patterns;

use crate::cluster::{Job, JobState};

/// What `%a` gives in a job that is no array.
const NO_TASK: &str = "4294967294";

patterns! {
    DURATION = r"^(?:(\d{1,6})-)?(?:(\d{1,6}):)?(\d{1,6}):(\d\d)$";
    SIZE = r"^([\d.]+)([KMGT]?)";
    NAME_PATTERN = r"%(?<width>\d?)(?<letter>[%A-Za-z])";
}

/// Returns `text`, unless it is one of Slurm's words for nothing.
pub fn filled(text: &str) -> Option<String> {
    if matches!(text, "" | "(null)" | "None" | "None assigned" | "Unknown" | "N/A") {
        None
    } else {
        Some(text.to_owned())
    }
}

/// `sacct` goes on after the state's word, as in "CANCELLED by 2000".
pub fn state(text: &str) -> JobState {
    match text.split(' ').next().unwrap_or_default() {
        "PENDING" | "REQUEUED" | "REQUEUE_HOLD" | "SPECIAL_EXIT" => JobState::Pending,
        "RUNNING" | "COMPLETING" | "CONFIGURING" | "SUSPENDED" => JobState::Running,
        "COMPLETED" => JobState::Completed,
        "FAILED" => JobState::Failed,
        "CANCELLED" | "DEADLINE" => JobState::Cancelled,
        "TIMEOUT" => JobState::TimedOut,
        "OUT_OF_MEMORY" => JobState::OutOfMemory,
        "NODE_FAIL" | "BOOT_FAIL" => JobState::NodeFailed,
        "PREEMPTED" => JobState::Preempted,
        _ => JobState::Unknown,
    }
}

pub fn reason_in_state(state: &str) -> Option<String> {
    if state == "DEADLINE" { Some("it could not end before its --deadline".to_owned()) } else { None }
}

/// Parses `CODE:SIGNAL`.
pub fn exit_code_and_signal(text: &str) -> (Option<u8>, Option<u8>) {
    let (code, signal) = text.split_once(':').unwrap_or_default();
    (code.parse().ok(), signal.parse().ok().filter(|&signal| signal > 0))
}

pub fn seconds(text: &str) -> Option<u64> {
    let parts = DURATION.captures(text)?;
    let part = |index| parts.get(index).and_then(|digits| digits.as_str().parse::<u64>().ok()).unwrap_or(0);
    Some(((part(1) * 24 + part(2)) * 60 + part(3)) * 60 + part(4))
}

/// The commands are asked for times in seconds since 1970.
pub fn time(text: &str) -> Option<Timestamp> {
    Timestamp::from_second(text.parse().ok()?).ok()
}

/// A size of 0 stands for one that was not measured, or for all that a node has.
pub fn bytes(text: &str) -> Option<u64> {
    let (_, [number, unit]) = SIZE.captures(text)?.extract();
    let exponent = ["", "K", "M", "G", "T"].iter().position(|other| *other == unit)?;
    Some((number.parse::<f64>().ok()? * 1024_f64.powi(exponent as i32)) as u64).filter(|&bytes| bytes > 0)
}

/// Returns the memory for each node, from a list of resources such as `cpu=4,mem=8G,node=2`.
pub fn memory_per_node(resources: &str) -> Option<u64> {
    let resource = |name| resources.split(',').find_map(|resource| resource.strip_prefix(name));
    bytes(resource("mem=")?)?.checked_div(resource("node=").and_then(|count| count.parse().ok()).unwrap_or(1))
}

/// Fills in a name such as `logs/%x-%A_%3a.out`. What differs between a job's nodes or steps becomes `*`.
pub fn output_name(pattern: &str, job: &Job) -> String {
    let (array, task) = job.id.split_once('_').unwrap_or((&job.id, NO_TASK));
    let fill = |found: &Captures<'_>| {
        let padded = |number: &str| format!("{number:0>0$}", found["width"].parse().unwrap_or(0));
        match &found["letter"] {
            "%" => "%".to_owned(),
            "A" => padded(array),
            "a" => padded(task),
            "j" => padded(&job.number),
            "J" => format!("{}*", padded(&job.number)),
            "x" => job.name.clone().unwrap_or_default(),
            "u" => job.user.clone().unwrap_or_default(),
            _ => "*".to_owned(),
        }
    };
    NAME_PATTERN.replace_all(pattern, fill).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_names_patterns_are_filled_in() {
        let job =
            Job { id: "70_3".to_owned(), number: "74".to_owned(), name: Some("mesh".to_owned()), ..Job::default() };
        assert_eq!(output_name("logs/%x-%A_%3a.%j.%N.100%%", &job), "logs/mesh-70_003.74.*.100%");
    }

    #[test]
    fn times_and_sizes_are_read_in_each_form() {
        assert_eq!(
            ["1-02:00:05", "02:00:05", "00:05", "UNLIMITED"].map(seconds),
            [Some(93605), Some(7205), Some(5), None]
        );
        assert_eq!(["1.50G", "2048K", "0", ""].map(bytes), [Some(3 << 29), Some(2 << 20), None, None]);
    }
}

//! Parses what `scontrol show job` prints: a paragraph of `Key=value` for each job.

use std::collections::BTreeMap;

use super::values;
use crate::cluster::{Job, JobState};

/// The value of such a key may have spaces, and runs to the end of its line.
const LINE_KEYS: [&str; 7] = ["JobName=", "WorkDir=", "StdOut=", "StdErr=", "Command=", "Comment=", "SubmitLine="];

pub fn parse(output: &str) -> Vec<Job> {
    output.split("\n\n").filter_map(parse_job).collect()
}

fn parse_job(paragraph: &str) -> Option<Job> {
    let fields = fields_of(paragraph);
    let field = |key| fields.get(key).copied().unwrap_or_default();
    let number = values::filled(field("JobId"))?;
    let id = match field("ArrayTaskId") {
        "" => number.clone(),
        task if task.contains(['-', ',']) => format!("{}_[{task}]", field("ArrayJobId")),
        task => format!("{}_{task}", field("ArrayJobId")),
    };
    let state = values::state(field("JobState"));
    let (exit_code, signal) = values::exit_code_and_signal(field("ExitCode"));
    // A reason may be a sentence, whose spaces are printed as underscores.
    let reason = field("Reason").replace('_', " ");
    let mut job = Job {
        id,
        number,
        name: values::filled(field("JobName")),
        user: field("UserId").split('(').next().and_then(values::filled),
        state,
        exit_code,
        signal,
        elapsed_seconds: values::seconds(field("RunTime")),
        time_limit_seconds: values::seconds(field("TimeLimit")),
        memory_asked_bytes: ["AllocTRES", "TRES", "ReqTRES"]
            .into_iter()
            .find_map(|key| values::memory_per_node(field(key))),
        nodes: values::filled(field("NodeList")),
        node_count: field("NumNodes").parse().ok(),
        failed_node: values::filled(field("FailedNode")),
        start: values::time(field("StartTime")),
        end: values::time(field("EndTime")),
        folder: values::filled(field("WorkDir")).map(Into::into),
        status_line: format!("JobState={} Reason={reason} ExitCode={}", field("JobState"), field("ExitCode")),
        reason: values::filled(&reason)
            .filter(|_| state == JobState::Pending)
            .or_else(|| values::reason_in_state(field("JobState"))),
        ..Job::default()
    };
    let patterns = [field("StdOut"), field("StdErr")].into_iter().filter_map(values::filled);
    job.output_names = patterns.map(|pattern| values::output_name(&pattern, &job)).collect();
    Some(job)
}

fn fields_of(paragraph: &str) -> BTreeMap<&str, &str> {
    let mut fields = BTreeMap::new();
    for line in paragraph.lines() {
        let start_of_last = LINE_KEYS.iter().filter_map(|key| line.find(key)).min().unwrap_or(line.len());
        let (words, last) = line.split_at(start_of_last);
        fields.extend(words.split_whitespace().chain([last]).filter_map(|field| field.split_once('=')));
    }
    fields
}

//! Reads jobs from `sacct`, which prints a row for each job and for each of its steps.

use std::{fs::File, io::Read, path::Path};

use seenit_logs::patterns;

use super::{Refusal, run, values};
use crate::cluster::{Job, JobState};

const FIELDS: &str =
    "JobID,JobIDRaw,JobName,User,State,ExitCode,Elapsed,Timelimit,ReqTRES,AllocTRES,MaxRSS,NodeList,End,WorkDir";
/// Each release knows more fields than the one before, and refuses a request for one that it does not know.
const LATER_FIELDS: [&str; 4] = [",SubmitLine,FailedNode,StdOut,StdErr", ",SubmitLine,FailedNode", ",SubmitLine", ""];
/// A job's name may hold the usual `|`.
const DELIMITER: &str = "\u{1f}";
const MAX_SCRIPT_BYTES: u64 = 64 << 10;

patterns! {
    OUTPUT_OPTION = r#"(?:^|\s)(?:-(?<stream>[oe]) *|--(?:(?<long>[oe])(?:utput|rror))[= ] *)["']?(?<name>[^\s"']+)"#;
}

pub fn jobs(selection: &[&str]) -> Result<Vec<Job>, Refusal> {
    let mut result = Ok(String::new());
    for later_fields in LATER_FIELDS {
        let format = format!("{FIELDS}{later_fields}");
        result = run("sacct", &[selection, &["--parsable2", "--delimiter", DELIMITER, "--format", &format]].concat());
        if !matches!(&result, Err(Refusal::Failed(cause)) if cause.contains("Invalid field")) {
            break;
        }
    }
    Ok(parse(&result?))
}

fn parse(output: &str) -> Vec<Job> {
    let mut rows = output.lines().map(|line| line.split(DELIMITER).collect::<Vec<_>>());
    let header = rows.next().unwrap_or_default();
    let mut jobs: Vec<Job> = Vec::new();
    for row in rows.filter(|row| row.len() == header.len()) {
        let field = |name: &str| header.iter().position(|column| *column == name).map_or("", |position| row[position]);
        match (field("JobID").split_once('.'), jobs.last_mut()) {
            (None, _) => jobs.push(parse_job(field)),
            (Some((id, _)), Some(job)) if job.id == id => add_step(job, field),
            (Some(_), _) => {}
        }
    }
    jobs
}

fn parse_job<'a>(field: impl Fn(&str) -> &'a str) -> Job {
    let (exit_code, signal) = values::exit_code_and_signal(field("ExitCode"));
    let mut job = Job {
        id: field("JobID").to_owned(),
        number: field("JobIDRaw").to_owned(),
        name: values::filled(field("JobName")),
        user: values::filled(field("User")),
        state: values::state(field("State")),
        reason: values::reason_in_state(field("State")),
        exit_code,
        signal,
        elapsed_seconds: values::seconds(field("Elapsed")),
        time_limit_seconds: values::seconds(field("Timelimit")),
        memory_asked_bytes: values::memory_per_node(field("AllocTRES"))
            .or_else(|| values::memory_per_node(field("ReqTRES"))),
        nodes: values::filled(field("NodeList")),
        failed_node: values::filled(field("FailedNode")),
        end: values::time(field("End")),
        folder: values::filled(field("WorkDir")).map(Into::into),
        status_line: status_line(&field),
        ..Job::default()
    };
    let mut patterns: Vec<String> = [field("StdOut"), field("StdErr")].into_iter().filter_map(values::filled).collect();
    if patterns.is_empty() {
        patterns = submitted_patterns(field("SubmitLine"), &job);
    }
    job.output_names = patterns.iter().map(|pattern| values::output_name(pattern, &job)).collect();
    job
}

/// A step can be killed for its memory while the script goes on, and the job then only fails, or even completes.
fn add_step<'a>(job: &mut Job, field: impl Fn(&str) -> &'a str) {
    job.memory_used_bytes = job.memory_used_bytes.max(values::bytes(field("MaxRSS")));
    if values::state(field("State")) == JobState::OutOfMemory
        && matches!(job.state, JobState::Failed | JobState::Completed)
    {
        job.state = JobState::OutOfMemory;
        job.status_line = status_line(&field);
    }
}

/// The accounts keep no reason, and the controller gives these two with their states.
fn status_line<'a>(field: impl Fn(&str) -> &'a str) -> String {
    let reason = match values::state(field("State")) {
        JobState::TimedOut => "TimeLimit",
        JobState::OutOfMemory => "OutOfMemory",
        _ => "None",
    };
    format!("JobState={} Reason={reason} ExitCode={}", field("State"), field("ExitCode"))
}

/// Before release 24.05, the accounts do not name the output files. The command line or the script may.
fn submitted_patterns(command: &str, job: &Job) -> Vec<String> {
    let folder = job.folder.as_deref().unwrap_or(Path::new("."));
    let mut options = String::new();
    for word in command.split(' ').skip(1) {
        let path = folder.join(word);
        let mut script = String::new();
        if path.is_file()
            && File::open(path).and_then(|file| file.take(MAX_SCRIPT_BYTES).read_to_string(&mut script)).is_ok()
            && script.starts_with("#!")
        {
            // What follows the script are its own arguments.
            options.insert_str(0, &script.lines().filter_map(|line| line.strip_prefix("#SBATCH")).collect::<String>());
            break;
        }
        if word.starts_with("--wrap") {
            break;
        }
        options += &format!(" {word}");
    }
    // Of two options for one stream the later counts, and the command line comes after the script.
    let name_for = |stream: &str| {
        let is_for_stream = |option: &regex::Captures<'_>| {
            option.name("stream").or(option.name("long")).is_some_and(|own| own.as_str() == stream)
        };
        OUTPUT_OPTION.captures_iter(&options).filter(is_for_stream).last().map(|option| option["name"].to_owned())
    };
    let default = if job.id.contains('_') { "slurm-%A_%a.out" } else { "slurm-%j.out" };
    [name_for("o").unwrap_or_else(|| default.to_owned())].into_iter().chain(name_for("e")).collect()
}

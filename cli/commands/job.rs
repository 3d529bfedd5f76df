//! `job`: explains a batch job from its output files and from what the scheduler knows.

use std::{fs::File, io::Read, path::PathBuf};

use anyhow::{Context, bail};
use seenit_kb::{
    answer::{Answer, Verdict},
    options::Purpose,
};
use seenit_logs::{
    Fingerprint, LogReader, Reading,
    input::Input,
    main_error,
    text::{counted, short_line},
};
use serde::Serialize;

use crate::{
    answerer::Answerer,
    args::{asking::AnswerArgs, failures::JobArgs},
    bundle::Bundle,
    cluster::{self, Job, JobId, JobState, Scheduler},
    installation::Installation,
    render::{self, TerminalText, TextStyle},
    status::CommandStatus,
    wrapper::ending_line,
};

const MAX_TASKS_READ: usize = 1000;
const MAX_ANSWERED_GROUPS: usize = 5;
const MAX_LISTED_TASKS: usize = 20;
const MAX_ERROR_CHARS: usize = 200;
const MAX_LISTED_GAPS: usize = 5;

/// This is also the output of `job --json`.
#[derive(Serialize)]
struct JobReport {
    id: JobId,
    /// The largest comes first.
    groups: Vec<TaskGroup>,
    /// How many tasks of an array have completed, and are in no group.
    completed: usize,
    /// What could not be found out.
    missing: Vec<String>,
}

/// The tasks that have ended in the same state with the same error. A job that is no array is one such group.
#[derive(Serialize)]
struct TaskGroup {
    tasks: Vec<Job>,
    /// The output files of the first task.
    files: Vec<PathBuf>,
    answer: Option<Answer>,
    #[serde(skip)]
    log: Reading,
}

pub fn run(installation: &Installation, args: &JobArgs) -> anyhow::Result<CommandStatus> {
    let scheduler = cluster::scheduler();
    let id = match &args.id {
        Some(id) => id.clone(),
        None => scheduler
            .last_failed()?
            .context("the scheduler knows of no recent job of yours that has failed. Name one: `seenit job ID`")?,
    };
    let mut missing = Vec::new();
    let mut jobs = scheduler.jobs(&id, &mut missing)?;
    let is_forgotten = jobs.is_empty();
    if is_forgotten {
        missing.push(format!(
            "The scheduler does not know job {id}. Without accounting, it forgets a job some minutes after its end."
        ));
        jobs.push(Job { id: id.to_string(), number: id.to_string(), ..Job::default() });
    }
    let answerer = Answerer::open(installation, &args.answer)?;
    let mut report = JobReport { id, groups: Vec::new(), completed: 0, missing };
    report.group(jobs, answerer.engine.rules()?.reader());
    if is_forgotten && report.groups.iter().all(|group| group.files.is_empty()) {
        bail!("{} Run this in the job's folder, or give its log to `seenit ask`", report.missing.join(" "));
    }
    for group in report.groups.iter_mut().take(MAX_ANSWERED_GROUPS) {
        group.answer = group.ask(&answerer, &args.answer)?;
    }

    if args.answer.output.json {
        render::print_json(&report)?;
    } else {
        report.text(&args.answer).print()?;
    }
    report.bundle().write(&args.bundle)?;
    let is_found =
        report.groups.iter().filter_map(|group| group.answer.as_ref()).any(|answer| answer.verdict != Verdict::None);
    Ok(if is_found { CommandStatus::Done } else { CommandStatus::NothingFound })
}

impl JobReport {
    fn group(&mut self, mut jobs: Vec<Job>, reader: &LogReader) {
        if jobs.len() > 1 {
            self.completed = jobs.extract_if(.., |job| job.state == JobState::Completed).count();
        }
        if jobs.len() > MAX_TASKS_READ {
            self.missing
                .push(format!("Only {MAX_TASKS_READ} of the {} tasks that have not completed were read.", jobs.len()));
            jobs.sort_by_key(|job| !job.state.is_failure());
        }
        for job in jobs.into_iter().take(MAX_TASKS_READ) {
            let files = if job.state == JobState::Pending {
                Vec::new()
            } else {
                cluster::output_files(&job, &mut self.missing)
            };
            let log = self.read_files(&files, reader);
            let key = group_key(&job, &log);
            match self.groups.iter_mut().find(|group| group_key(&group.tasks[0], &group.log) == key) {
                Some(group) => group.tasks.push(job),
                None => self.groups.push(TaskGroup { tasks: vec![job], files, answer: None, log }),
            }
        }
        self.groups.sort_by_key(|group| std::cmp::Reverse((group.tasks[0].state.is_failure(), group.tasks.len())));
    }

    fn read_files(&mut self, files: &[PathBuf], reader: &LogReader) -> Reading {
        let mut log: Box<dyn Read> = Box::new(std::io::empty());
        for file in files {
            match File::open(file).map_err(Into::into).and_then(Input::open) {
                Ok(input) => log = Box::new(log.chain(input).chain(b"\n".as_slice())),
                Err(cause) => self.missing.push(format!("{} cannot be read: {cause}.", file.display())),
            }
        }
        reader.read(log).unwrap_or_else(|cause| {
            self.missing.push(format!("The output cannot be read to its end: {cause}."));
            Reading::default()
        })
    }

    fn text(&self, args: &AnswerArgs) -> TerminalText {
        let mut out = TerminalText::new();
        let others: usize = self.groups.iter().map(|group| group.tasks.len()).sum();
        if self.completed > 0 || others > 1 {
            out.paragraph(
                0,
                TextStyle::Strong,
                &format!("Array {}: {} completed.", self.id, counted(self.completed, "task")),
            );
        }
        for group in &self.groups {
            out.blank_line();
            out.paragraph(0, TextStyle::Strong, &group.headline());
            for (label, text) in group.facts() {
                out.field(0, label, TextStyle::Plain, &text);
            }
            let first = &group.tasks[0];
            match &group.answer {
                Some(answer) => render::answer::add_answer(&mut out, answer, args),
                None if first.state.is_failure() => {
                    out.field(0, "More", TextStyle::Plain, &format!("seenit job {}", first.id))
                }
                None => {}
            }
            if first.state == JobState::Running {
                out.blank_line();
                out.paragraph(
                    0,
                    TextStyle::Plain,
                    &format!("If it seems to hang, run `seenit hang --job {}`.", first.id),
                );
            }
        }
        if !self.missing.is_empty() {
            out.blank_line();
        }
        for gap in self.missing.iter().take(MAX_LISTED_GAPS) {
            out.paragraph(0, TextStyle::Caution, gap);
        }
        if self.missing.len() > MAX_LISTED_GAPS {
            out.paragraph(
                0,
                TextStyle::Caution,
                &format!("--json lists {} more such gaps.", self.missing.len() - MAX_LISTED_GAPS),
            );
        }
        out
    }

    fn bundle(&self) -> Bundle {
        let mut bundle = Bundle::default();
        for group in self.groups.iter().take(MAX_ANSWERED_GROUPS) {
            let facts = group.facts().into_iter().map(|(label, text)| format!("{label}: {text}\n"));
            bundle.add(
                "Job",
                &format!("{}\n{}{}", group.headline(), facts.collect::<String>(), group.tasks[0].status_line),
            );
            bundle.add_log(&group.log);
            group.answer.iter().for_each(|answer| bundle.add_answer(answer));
        }
        bundle.add("Not found", &self.missing[..self.missing.len().min(MAX_LISTED_GAPS)].join("\n"));
        bundle.add_own_modules("Modules of the shell that asked, which may not be the job's");
        bundle
    }
}

/// Tasks that have failed with an error are alike if that error is. Any others are alike if they have ended in the same way.
fn group_key(job: &Job, log: &Reading) -> (JobState, Option<Fingerprint>, String) {
    let error = main_error(&log.signatures).filter(|_| job.state == JobState::Failed).map(|error| error.fingerprint);
    (job.state, error, if error.is_some() { String::new() } else { format!("{} {:?}", job.fate(), job.reason) })
}

impl TaskGroup {
    fn headline(&self) -> String {
        let first = &self.tasks[0];
        if self.tasks.len() == 1 {
            return format!("Job {} {}.", first.id, first.fate());
        }
        let ids: Vec<&str> = self
            .tasks
            .iter()
            .take(MAX_LISTED_TASKS)
            .map(|task| task.id.rsplit('_').next().unwrap_or_default())
            .collect();
        let more = if self.tasks.len() > ids.len() { ", …" } else { "" };
        format!(
            "{} tasks ({}{more}) are like job {}, which {}.",
            self.tasks.len(),
            ids.join(", "),
            first.id,
            first.fate()
        )
    }

    fn facts(&self) -> Vec<(&'static str, String)> {
        let is_empty = self.log.text.trim().is_empty();
        let file = |file: &PathBuf| ("Output", format!("{}{}", file.display(), if is_empty { " (empty)" } else { "" }));
        // The answer to such a job is about its state, and would not show this.
        let error = main_error(&self.log.signatures).filter(|_| self.tasks[0].state.is_schedulers_doing());
        let error = error.map(|error| ("Printed", short_line(&error.example, MAX_ERROR_CHARS)));
        self.tasks[0].facts().into_iter().chain(self.files.iter().map(file)).chain(error).collect()
    }

    /// Returns `None` if nothing shows that anything went wrong.
    fn ask(&self, answerer: &Answerer, args: &AnswerArgs) -> anyhow::Result<Option<Answer>> {
        let job = &self.tasks[0];
        // An error that the job has survived must not hide why the scheduler ended it.
        if job.state.is_schedulers_doing() {
            return answerer.answer(&answerer.engine.read_text(&job.status_line)?, args, Purpose::Ask).map(Some);
        }
        if job.state == JobState::Failed {
            // Slurm's line for a plain exit code says nothing that the ending does not.
            let status = if job.signal.is_some() { job.status_line.as_str() } else { "" };
            let ending = format!("{}\n{status}", ending_line(job.exit_code, job.signal));
            return answerer.answer_failure(&self.log, &ending, args).map(Some);
        }
        let is_healthy = matches!(job.state, JobState::Completed | JobState::Running);
        if self.log.signatures.is_empty() || (is_healthy && main_error(&self.log.signatures).is_none()) {
            return Ok(None);
        }
        answerer.answer(&self.log, args, Purpose::Ask).map(Some)
    }
}

//! `hang`: takes the stacks of a program's ranks, folds them, and asks the base about them.
//!
//! For a job, seenit has the scheduler start seenit itself on each node.

use std::{
    collections::BTreeMap,
    env,
    io::{self, Write},
    process,
    time::Duration,
};

use anyhow::{Context, bail};
use seenit_kb::{
    answer::{Answer, Verdict},
    options::Purpose,
};
use seenit_logs::text::counted;
use serde::Serialize;

use crate::{
    answerer::Answerer,
    args::{asking::AnswerArgs, failures::HangArgs},
    bundle::Bundle,
    cluster::{self, Job, JobId, JobState, Scheduler},
    installation::Installation,
    render::{self, TerminalText, TextStyle},
    stacks::{self, Place, RankStacks, node_report},
    status::CommandStatus,
    subprocess::{Ending, capture},
};

/// The scheduler gets this long to start and to end seenit on the nodes.
const LAUNCH_TIME: Duration = Duration::from_secs(60);
const MAX_SHOWN_PLACES: usize = 10;

/// This is also the output of `hang --json`.
#[derive(Serialize)]
struct HangReport {
    job: Option<Job>,
    places: Vec<Place>,
    /// Which stacks could not be taken, and why.
    missing: Vec<String>,
    /// There is none if every rank has moved.
    answer: Option<Answer>,
}

pub fn run(installation: &Installation, args: &HangArgs) -> anyhow::Result<CommandStatus> {
    let mut report = HangReport { job: None, places: Vec::new(), missing: Vec::new(), answer: None };
    let ranks = match &args.job {
        Some(id) => {
            let job = report.job.insert(running_job(id)?);
            ranks_on_nodes(job, args, &mut report.missing)?
        }
        None => take_stacks(stacks::ranks_under(&args.pids)?, args)?,
    };
    report.missing.extend(failures(&ranks));
    report.places = stacks::fold(&ranks);
    if report.places.is_empty() {
        bail!("no stack could be taken. {}", report.missing.join(" "));
    }
    // The stacks are worth having even if the base cannot be asked.
    let asked = report.ask(installation, &args.answer);
    if args.answer.output.json {
        render::print_json(&report)?;
    } else {
        report.text(args).print()?;
    }
    report.bundle(args, ranks.first().and_then(|rank| rank.modules.as_deref())).write(&args.bundle)?;
    asked?;
    let is_found = report.answer.is_some_and(|answer| answer.verdict != Verdict::None);
    Ok(if is_found { CommandStatus::Done } else { CommandStatus::NothingFound })
}

/// Prints the stacks of the job's ranks on this node.
pub fn report_node(args: &HangArgs) -> anyhow::Result<CommandStatus> {
    let id = args.job.as_ref().map(JobId::to_string).unwrap_or_default();
    let ranks = take_stacks(stacks::ranks_of_job(cluster::scheduler().job_variable(), &id), args)?;
    let report = node_report::write(&format!("{}:{}", stacks::node_name(), process::id()), &ranks)?;
    io::stdout().write_all(report.as_bytes())?;
    Ok(CommandStatus::Done)
}

fn take_stacks(processes: Vec<stacks::Process>, args: &HangArgs) -> anyhow::Result<Vec<RankStacks>> {
    stacks::take(processes, Duration::from_secs(args.interval.into()), Duration::from_secs(args.timeout.into()))
}

fn running_job(id: &JobId) -> anyhow::Result<Job> {
    let mut jobs = cluster::scheduler().jobs(id, &mut Vec::new())?;
    jobs.retain(|job| job.state == JobState::Running);
    match &jobs[..] {
        [] => bail!("job {id} is not running. `seenit job {id}` tells what became of it"),
        [first, _, ..] => {
            bail!("{} of job {id} are running. Name one, as in `--job {}`", counted(jobs.len(), "task"), first.id)
        }
        [_] => Ok(jobs.remove(0)),
    }
}

fn ranks_on_nodes(job: &Job, args: &HangArgs, missing: &mut Vec<String>) -> anyhow::Result<Vec<RankStacks>> {
    let program = env::current_exe()?;
    let mut launcher = cluster::scheduler().launcher_on_nodes(job);
    launcher.arg(&program).args(["hang", "--on-node", "--job", &job.number]);
    launcher.args(["--interval", &args.interval.to_string(), "--timeout", &args.timeout.to_string()]);
    let limit = Duration::from_secs(u64::from(args.interval) + u64::from(args.timeout)) + LAUNCH_TIME;
    let captured = capture(&mut launcher, limit).context("cannot run the scheduler's launcher")?;
    let reports = node_report::read(&captured.output);
    let is_complete = captured.ending == Ending::Succeeded && reports.len() >= job.node_count.unwrap_or(1);
    let ranks: Vec<RankStacks> = reports.into_iter().flatten().collect();
    if !is_complete {
        missing.push(format!(
            "Not every node has answered: {}. The job must be yours, and {} must exist on its nodes. Otherwise log in there, \
             and run `seenit hang PID...`.",
            captured.complaint(),
            program.display()
        ));
    } else if ranks.is_empty() {
        missing.push(
            "Nothing runs in the job but its script and its launchers, so the program has not started or has ended."
                .to_owned(),
        );
    }
    Ok(ranks)
}

/// Returns a sentence for each cause for which a stack is missing.
fn failures(ranks: &[RankStacks]) -> Vec<String> {
    let mut by_cause: BTreeMap<&String, Vec<&RankStacks>> = BTreeMap::new();
    for rank in ranks {
        if let Err(cause) = &rank.first {
            by_cause.entry(cause).or_default().push(rank);
        }
    }
    let sentence = |(cause, ranks): (&String, Vec<&RankStacks>)| {
        let others = if ranks.len() > 1 { format!(" and {} more", ranks.len() - 1) } else { String::new() };
        format!("There is no stack of process {} on {}{others}: {cause}.", ranks[0].pid, ranks[0].node)
    };
    by_cause.into_iter().map(sentence).collect()
}

impl HangReport {
    fn ask(&mut self, installation: &Installation, args: &AnswerArgs) -> anyhow::Result<()> {
        if self.count(Some(true)) == self.total() {
            return Ok(());
        }
        let answerer = Answerer::open(installation, args)?;
        let stacks: String = self.places.iter().take(MAX_SHOWN_PLACES).map(Place::stack_text).collect();
        let reading = answerer.engine.read_text(&format!("The job hangs.\n\n{stacks}"))?;
        self.answer = Some(answerer.answer(&reading, args, Purpose::Ask)?);
        Ok(())
    }

    fn total(&self) -> usize {
        self.places.iter().map(|place| place.members.len()).sum()
    }

    fn count(&self, moved: Option<bool>) -> usize {
        self.places.iter().flat_map(|place| &place.members).filter(|member| member.moved == moved).count()
    }

    fn movement(&self, args: &HangArgs) -> String {
        let time = counted(args.interval.into(), "second");
        match (self.count(Some(true)), self.count(Some(false))) {
            (0, 0) => "There was no second look, so it is not known whether anything moves.".to_owned(),
            (0, _) => format!("Nothing moved in {time}, as far as the main threads show."),
            (_, 0) => format!(
                "All moved within {time}, so the program is slow or goes round in a loop, and is not deadlocked."
            ),
            (moved, _) => {
                format!("{moved} of {} moved within {time}, and the others may be waiting for those.", self.total())
            }
        }
    }

    fn text(&self, args: &HangArgs) -> TerminalText {
        let mut out = TerminalText::new();
        out.paragraph(0, TextStyle::Strong, &format!("Took {}.", counted(self.total(), "stack")));
        for place in self.places.iter().take(MAX_SHOWN_PLACES) {
            out.paragraph(2, TextStyle::Code, &place.summary());
        }
        if self.places.len() > MAX_SHOWN_PLACES {
            out.paragraph(
                2,
                TextStyle::Faint,
                &format!("--json lists {} more places.", self.places.len() - MAX_SHOWN_PLACES),
            );
        }
        out.paragraph(0, TextStyle::Plain, &self.movement(args));
        for gap in &self.missing {
            out.paragraph(0, TextStyle::Caution, gap);
        }
        if let Some(answer) = &self.answer {
            out.blank_line();
            render::answer::add_verdict_and_cases(&mut out, answer, &args.answer);
        }
        out
    }

    fn bundle(&self, args: &HangArgs, modules: Option<&str>) -> Bundle {
        let mut bundle = Bundle::default();
        if let Some(job) = &self.job {
            let facts: String = job.facts().into_iter().map(|(label, text)| format!("\n{label}: {text}")).collect();
            bundle.add("Job", &format!("Job {} {}.{facts}", job.id, job.fate()));
        }
        let stacks = self
            .places
            .iter()
            .take(MAX_SHOWN_PLACES)
            .map(|place| format!("\n\n{}\n{}", place.summary(), place.stack_text().trim_end()));
        bundle.add("Stacks", &format!("{}{}", self.movement(args), stacks.collect::<String>()));
        self.answer.iter().for_each(|answer| bundle.add_answer(answer));
        bundle.add("Not found", &self.missing.join("\n"));
        bundle.add_modules("Modules of the program", modules);
        bundle
    }
}

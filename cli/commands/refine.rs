//! `refine`: has the site's language model read the stored threads, or takes back what it has chosen.

use std::{
    cell::Cell,
    io,
    time::{Duration, Instant},
};

use seenit_engine::{
    Engine, Starter,
    model::refine::{RefineMode, RefineRequest, Refined},
};
use seenit_logs::text::counted;
use serde_json::json;

use crate::{
    args::{history::RefineArgs, shared::OutputArgs},
    installation::Installation,
    render::{self, TerminalText, TextStyle, progress, warn},
    status::CommandStatus,
};

/// A run can take hours. Where no bar can be drawn, as in a batch job, its progress is logged this often.
const LOG_INTERVAL: Duration = Duration::from_secs(30);

pub fn run(installation: &Installation, args: &RefineArgs) -> anyhow::Result<CommandStatus> {
    let engine = installation.open_existing(Starter::Off)?;
    if args.undo {
        return undo(&engine, args.output);
    }
    let mode = match (args.dry_run, args.retry) {
        (true, _) => RefineMode::DryRun,
        (false, true) => RefineMode::Retry,
        (false, false) => RefineMode::Read,
    };
    let bar = progress::threads_read();
    bar.enable_steady_tick(progress::TICK_INTERVAL);
    let last_logged = Cell::new(Instant::now());
    let progress = |done: usize, total: usize| {
        bar.set_length(total as u64);
        bar.set_position(done as u64);
        if bar.is_hidden() && last_logged.get().elapsed() >= LOG_INTERVAL {
            last_logged.set(Instant::now());
            tracing::info!("{done} of {total} threads are done");
        }
    };
    let request = RefineRequest {
        mode,
        source: args.source.as_ref(),
        limit: args.limit,
        budget: args.budget,
        progress: &progress,
    };
    let refined = engine.refine(&request);
    bar.finish_and_clear();
    let refined = refined?;

    if args.output.json {
        render::print_json(&refined)?;
    } else {
        print_report(&refined, mode)?;
    }
    if !refined.has_failed() {
        return Ok(CommandStatus::Done);
    }
    match &refined.halt {
        Some(halt) => warn(format_args!("the run has stopped, because {halt}")),
        None => warn(format_args!("{} got no reply. Run the command again", counted(refined.failed, "thread"))),
    }
    Ok(CommandStatus::Failed)
}

fn undo(engine: &Engine, output: OutputArgs) -> anyhow::Result<CommandStatus> {
    let threads = engine.undo_refining()?;
    if output.json {
        render::print_json(&json!({"undone": threads}))?;
    } else {
        render::print_paragraph(&format!(
            "The cases of {} are made by seenit's rules again. The model's replies stay in the cache, so `seenit refine` \
             brings them back without asking. Until then, `seenit serve` has no thread read.",
            counted(threads, "thread")
        ))?;
    }
    Ok(CommandStatus::Done)
}

fn print_report(refined: &Refined, mode: RefineMode) -> io::Result<()> {
    let threads = |count| counted(count, "thread");
    let sent = refined.read + refined.unusable;
    let mut out = TerminalText::new();
    let headline = match mode {
        _ if refined.queued == 0 => "No thread is waiting to be read.".to_owned(),
        RefineMode::DryRun => format!(
            "A run would send {}, in about {} tokens. Each reply adds about 100. Nothing was sent.",
            threads(sent),
            refined.tokens
        ),
        _ => format!("The model read {}, in {} tokens.", threads(sent), refined.tokens),
    };
    out.paragraph(0, TextStyle::Strong, &headline);

    let counts = [
        ("Changed", refined.changed, "with another outcome, or the fix from another post"),
        ("Cached", refined.cached, "that the model had read before"),
        (
            "Skipped",
            refined.skipped,
            "with nothing to choose: articles, cases saved in chat, and posts without a reply",
        ),
        ("Unusable", refined.unusable, "left as before. `seenit refine --retry` asks again"),
        ("Left", refined.left, "for a later run"),
        (
            "Withheld",
            refined.withheld,
            "in sources for staff. If the model is fit for those, set audience = \"staff\" under [model]",
        ),
    ];
    for (label, count, meaning) in counts {
        if count > 0 {
            out.field(0, label, TextStyle::Plain, &format!("{} {meaning}", threads(count)));
        }
    }
    for (cause, &count) in &refined.causes {
        out.paragraph(0, TextStyle::Caution, &format!("For {}, {cause}.", threads(count)));
    }
    if let Some(halt) = refined.halt.as_ref().filter(|_| !refined.has_failed()) {
        out.paragraph(0, TextStyle::Plain, &format!("The run ends here, because {halt}."));
    }
    out.print()
}

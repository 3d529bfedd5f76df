//! `doctor`: checks that the configured bots, sources and language model can work, and prints each finding.

use seenit_bot::{
    doctor,
    health::{Finding, Health},
};
use seenit_engine::{Engine, Starter};
use seenit_indexer::llm::{ModelSettings, trial::Task};
use seenit_kb::audience::Audience;

use crate::{
    args::shared::OutputArgs,
    installation::Installation,
    render::{self, TerminalText, TextStyle},
    status::CommandStatus,
};

pub fn run(installation: &Installation, output: OutputArgs) -> anyhow::Result<CommandStatus> {
    // Before the first `index` or `serve` there is no base, and that is no reason not to check the tokens.
    let engine = if installation.base_folder()?.is_dir() {
        installation.open_if_present(Starter::Off)?
    } else {
        installation.open_without_base()?
    };
    if engine.has_base() {
        engine.check_for_damage()?;
    }
    let config = &installation.config;
    let bots =
        doctor::Bots { discord: config.discord.as_ref(), slack: config.slack.as_ref(), sources: &config.sources };
    let mut findings = doctor::examine(&bots, &engine.sources()?)?;
    if let Some(settings) = &config.model {
        check_model(&engine, settings, &mut findings)?;
    }
    if findings.is_empty() {
        findings.push(Finding::warning(
            "no bot or synced source is configured. `seenit init` writes a configuration to start from",
        ));
    }

    if output.json {
        render::print_json(&findings)?;
    } else {
        let mut out = TerminalText::new();
        for finding in &findings {
            let (label, style) = match finding.health {
                Health::Ok => ("ok", TextStyle::Good),
                Health::Warning => ("warning", TextStyle::Caution),
                Health::Problem => ("PROBLEM", TextStyle::Strong),
            };
            out.field(0, label, style, &finding.text);
        }
        out.print()?;
    }
    let has_problem = findings.iter().any(|finding| finding.health == Health::Problem);
    Ok(if has_problem { CommandStatus::Failed } else { CommandStatus::Done })
}

/// Tries the language model on threads and questions with known answers, and says what it is then used for.
fn check_model(engine: &Engine, settings: &ModelSettings, findings: &mut Vec<Finding>) -> anyhow::Result<()> {
    let name = &settings.name;
    for (task, job) in [(Task::Reading, "read threads"), (Task::Judging, "judge answers")] {
        if task == Task::Judging && !settings.judge {
            continue;
        }
        let started = std::time::Instant::now();
        let trial = match engine.try_model(task).transpose() {
            Ok(Some(trial)) => trial,
            Ok(None) => continue,
            Err(error) => {
                findings.push(Finding::problem(format!("model: {name} cannot be used: {error}")));
                return Ok(());
            }
        };
        let summary = format!("model: {name} {}. That took {:.1} s", trial.summary, started.elapsed().as_secs_f32());
        findings.push(match (trial.has_passed, settings.trial) {
            (true, _) => Finding::ok(summary),
            (false, true) => Finding::problem(format!("{summary}. It is too weak to {job}, and is not used for that")),
            (false, false) => {
                Finding::problem(format!("{summary}. It is too weak to {job}, but `trial = false` lets it"))
            }
        });
    }
    if settings.audience == Audience::Public {
        findings.push(Finding::warning(
            "model: it sees only public text, so it reads no source for staff, and judges only what is asked in a public \
             channel. If it is fit for private text, set audience = \"staff\" under [model]",
        ));
    }
    if engine.has_base() && engine.is_refining_undone()? {
        findings.push(Finding::warning(
            "model: its reading was undone, so `seenit serve` has no thread read until you run `seenit refine`",
        ));
    }
    Ok(())
}

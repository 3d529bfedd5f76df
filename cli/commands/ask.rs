//! `ask` and `search`: answer a log, a batch of questions or a few words, from the local base or through a server.

use std::{io::BufRead, path::Path};

use anyhow::bail;
use seenit_kb::{
    answer::{Answer, Verdict},
    options::{AskOptions, Purpose},
};
use seenit_logs::Reading;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    answerer::{Answerer, ask_options},
    args::asking::{AnswerArgs, AskArgs, SearchArgs},
    installation::Installation,
    log_input,
    render::{self, TerminalText, warn},
    status::CommandStatus,
};

pub fn ask(installation: &Installation, args: &AskArgs) -> anyhow::Result<CommandStatus> {
    let answerer = Answerer::open(installation, &args.answer)?;
    if let Some(path) = &args.batch {
        return answer_batch(&answerer, path, &ask_options(&args.answer, Purpose::Ask));
    }
    let reading = log_input::read(answerer.engine.rules()?.reader(), &args.files)?;
    answer_question(&answerer, &reading, &args.answer, Purpose::Ask)
}

pub fn search(installation: &Installation, args: &SearchArgs) -> anyhow::Result<CommandStatus> {
    let words = args.words.join(" ");
    if words.trim().is_empty() {
        bail!("there is nothing to search for. Give a few words, as in `seenit search mpirun hangs`");
    }
    let answerer = Answerer::open(installation, &args.answer)?;
    let reading = answerer.engine.read_text(&words)?;
    answer_question(&answerer, &reading, &args.answer, Purpose::Search)
}

/// One line of the input of `ask --batch`.
#[derive(Deserialize)]
struct BatchQuestion {
    #[serde(default)]
    id: Value,
    text: String,
}

/// One line of the output of `ask --batch`.
#[derive(Serialize)]
struct BatchAnswer {
    id: Value,
    #[serde(flatten)]
    answer: Answer,
}

fn answer_question(
    answerer: &Answerer,
    reading: &Reading,
    args: &AnswerArgs,
    purpose: Purpose,
) -> anyhow::Result<CommandStatus> {
    let answer = answerer.answer(reading, args, purpose)?;
    if args.output.json {
        render::print_json(&answer)?;
    } else {
        let mut out = TerminalText::new();
        render::answer::add_answer(&mut out, &answer, args);
        out.print()?;
    }
    Ok(if answer.verdict == Verdict::None { CommandStatus::NothingFound } else { CommandStatus::Done })
}

/// Answers each line of a JSON Lines file. A malformed line is reported, and does not stop the others.
fn answer_batch(answerer: &Answerer, path: &Path, options: &AskOptions) -> anyhow::Result<CommandStatus> {
    let mut status = CommandStatus::Done;
    for (position, line) in log_input::open(path)?.split(b'\n').enumerate() {
        let line = line?;
        if line.trim_ascii().is_empty() {
            continue;
        }
        match serde_json::from_str(&String::from_utf8_lossy(&line)) {
            Ok(BatchQuestion { id, text }) => {
                let reading = answerer.engine.read_text(&text)?;
                let answer = answerer.ask(&reading, options)?;
                render::print_json(&BatchAnswer { id, answer })?;
            }
            Err(error) => {
                // The parser is given one line at a time, so its own line number is always 1.
                let cause = error.to_string().replace("line 1 ", "");
                warn(format_args!("{}:{}: {cause}", path.display(), position + 1));
                status = CommandStatus::Failed;
            }
        }
    }
    Ok(status)
}

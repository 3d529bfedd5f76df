//! `ask` and `search`: answer a log, a batch of questions or a few words, from the local base or through a server.

use std::{io::BufRead, path::Path};

use anyhow::bail;
use seenit_engine::{Engine, Starter, case_url};
use seenit_kb::{
    answer::{Answer, Verdict},
    audience::Scope,
    error::Error as BaseError,
    options::{AskOptions, AskedOn, Consultation, Listing, Purpose},
};
use seenit_logs::Reading;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    args::asking::{AnswerArgs, AskArgs, SearchArgs},
    client::ServerClient,
    installation::Installation,
    log_input,
    render::{self, TerminalText, warn},
    status::CommandStatus,
};

/// Text output leaves out cases that repeat each other, so it asks for this many cases for each that it will list.
const OVERFETCH_FACTOR: usize = 4;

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

/// Answers questions, either from the local base or by passing them to a server.
struct Answerer {
    /// Reads every log, even if a server answers, so that the log's secrets stay on this host.
    engine: Engine,
    server: Option<ServerClient>,
    starter: Starter,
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

impl Answerer {
    fn open(installation: &Installation, args: &AnswerArgs) -> anyhow::Result<Self> {
        let starter = if args.no_starter { Starter::Off } else { Starter::On };
        if let Some(url) = &args.server.url {
            let server = ServerClient::new(url)?;
            return Ok(Self { engine: installation.open_without_base()?, server: Some(server), starter });
        }
        let engine = installation.open_if_present(starter)?;
        if !engine.can_answer() {
            bail!(BaseError::NoBase(installation.base_folder()?));
        }
        Ok(Self { engine, server: None, starter })
    }

    fn ask(&self, reading: &Reading, options: &AskOptions) -> anyhow::Result<Answer> {
        // A server refuses a blank question, but in a batch that needs an answer too. The engine gives an empty one.
        let is_blank = reading.text.trim().is_empty();
        match &self.server {
            Some(server) if !is_blank => server.ask(reading, options, self.starter),
            _ => Ok(self.engine.ask(reading, options)?),
        }
    }
}

fn ask_options(args: &AnswerArgs, purpose: Purpose) -> AskOptions {
    AskOptions {
        listing: if args.all { Listing::All } else { Listing::WorthShowing },
        purpose,
        explain: args.explain,
        consultation: if args.no_model { None } else { Some(Consultation::private(AskedOn::Terminal)) },
        ..AskOptions::new(Scope::EVERYTHING, args.limit.get())
    }
}

fn answer_question(
    answerer: &Answerer,
    reading: &Reading,
    args: &AnswerArgs,
    purpose: Purpose,
) -> anyhow::Result<CommandStatus> {
    let mut options = ask_options(args, purpose);
    if !args.output.json {
        options.limit = options.limit.saturating_mul(OVERFETCH_FACTOR);
    }
    let mut answer = answerer.ask(reading, &options)?;
    if args.output.json {
        render::print_json(&answer)?;
    } else {
        if let Some(server) = &answerer.server {
            link_to_server_pages(&mut answer, server);
        }
        let mut out = TerminalText::new();
        render::answer::add_answer(&mut out, &answer, args);
        out.print()?;
    }
    Ok(if answer.verdict == Verdict::None { CommandStatus::NothingFound } else { CommandStatus::Done })
}

/// Links each case that has no link of its own to its page on the server.
fn link_to_server_pages(answer: &mut Answer, server: &ServerClient) {
    for matched in &mut answer.matches {
        if matched.case.url.is_none() {
            matched.case.url = Some(case_url(server.url(), &matched.case.id));
        }
    }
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

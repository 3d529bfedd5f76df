//! Answers questions, either from the local base or by passing them to a server.

use anyhow::bail;
use seenit_engine::{Engine, Starter, case_url};
use seenit_kb::{
    answer::{Answer, Verdict},
    audience::Scope,
    case::Case,
    error::Error as BaseError,
    id::CaseId,
    options::{AskOptions, AskedOn, Consultation, Listing, Purpose},
};
use seenit_logs::{Reading, main_error};

use crate::{args::asking::AnswerArgs, client::ServerClient, installation::Installation};

/// Text output leaves out cases that repeat each other, so it asks for this many cases for each that it will list.
const OVERFETCH_FACTOR: usize = 4;

pub struct Answerer {
    /// Reads every log, even if a server answers, so that the log's secrets stay on this host.
    pub engine: Engine,
    server: Option<ServerClient>,
    starter: Starter,
}

impl Answerer {
    pub fn open(installation: &Installation, args: &AnswerArgs) -> anyhow::Result<Self> {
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

    pub fn ask(&self, reading: &Reading, options: &AskOptions) -> anyhow::Result<Answer> {
        // A server refuses a blank question, but in a batch that needs an answer too. The engine gives an empty one.
        let is_blank = reading.text.trim().is_empty();
        match &self.server {
            Some(server) if !is_blank => server.ask(reading, options, self.starter),
            _ => Ok(self.engine.ask(reading, options)?),
        }
    }

    /// Returns the answer that a command with these `args` is to print.
    pub fn answer(&self, reading: &Reading, args: &AnswerArgs, purpose: Purpose) -> anyhow::Result<Answer> {
        let mut options = ask_options(args, purpose);
        if args.output.json {
            return self.ask(reading, &options);
        }
        options.limit = options.limit.saturating_mul(OVERFETCH_FACTOR);
        let mut answer = self.ask(reading, &options)?;
        // A case that has no link of its own has a page on the server.
        if let Some(server) = &self.server {
            for matched in &mut answer.matches {
                matched.case.url.get_or_insert_with(|| case_url(server.url(), &matched.case.id));
            }
        }
        Ok(answer)
    }

    /// Answers the `log` of a program that has failed. If that shows no cause, the lines on its `ending` are asked about too.
    pub fn answer_failure(&self, log: &Reading, ending: &str, args: &AnswerArgs) -> anyhow::Result<Answer> {
        let answer = self.answer(log, args, Purpose::Ask)?;
        if answer.verdict == Verdict::Match {
            return Ok(answer);
        }
        let with_ending =
            self.answer(&self.engine.read_text(&format!("{}\n{ending}", log.text))?, args, Purpose::Ask)?;
        // The cases that only share words with the ending are about other programs.
        if with_ending.verdict == Verdict::Match && main_error(&log.signatures).is_none() {
            return Ok(with_ending);
        }
        Ok(Answer { exit_hint: answer.exit_hint.clone().or(with_ending.exit_hint), ..answer })
    }

    /// A server decides by its token what may be seen, and `scope` applies to the local base.
    pub fn case(&self, id: &CaseId, scope: &Scope) -> anyhow::Result<Option<Case>> {
        match &self.server {
            Some(server) => server.case(id).map(Some),
            None => Ok(self.engine.case(id, scope)?),
        }
    }
}

pub fn ask_options(args: &AnswerArgs, purpose: Purpose) -> AskOptions {
    AskOptions {
        listing: if args.all { Listing::All } else { Listing::WorthShowing },
        purpose,
        explain: args.explain,
        consultation: if args.no_model { None } else { Some(Consultation::private(AskedOn::Terminal)) },
        ..AskOptions::new(Scope::EVERYTHING, args.limit.get())
    }
}

//! Gives a helpdesk ticket at most one private note.
//!
//! A ticket stays in the inbox until its decision is recorded, and is leased while it is worked on. Just before a note
//! is posted, the lease is extended for longer than the post can take. So whoever gets the ticket next, after a timeout
//! or a kill, finds the note if it arrived.

use std::time::Duration;

use jiff::Timestamp;
use seenit_engine::{Engine, Error, Result, volunteer::worth_volunteering};
use seenit_indexer::remote::{
    Fetched, RemoteError,
    helpdesk::{Helpdesk, Posted, Ticket},
};
use seenit_kb::{
    answer::Answer,
    audience::{Audience, Scope},
    inbox::Lease,
    options::{AskOptions, AskedOn, Consultation},
    question::{Action, Decision, NewQuestion, Origin, Question, QuestionId, ReasonCode, Surface},
    source::{Source, SourceState},
};
use seenit_logs::{redact::remove_secrets, text::short_line};
use serde::{Deserialize, Serialize};

use super::{MAX_CASES, reply_policy};
use crate::{
    note_markup::render_note,
    reply::Reply,
    settings::{NoteMode, NoteSettings},
};

/// With waits that double up to [`MAX_RETRY_WAIT`], this many attempts last about a day.
const MAX_ATTEMPTS: u32 = 100;
const MAX_RETRY_WAIT: Duration = Duration::from_secs(900);
/// A note shows only solved cases, so the search returns more than in chat, in case unsolved ones rank first.
const MAX_CASES_PER_TICKET: usize = 3 * MAX_CASES;
const MAX_UNREAD_FILES_CHARS: usize = 200;
const HALTED_TEXT: &str = "notes are stopped, because the helpdesk made one public. Give the account the right to \
                           write private notes. Then run `serve` once with mode = \"shadow\" to allow notes again";

/// Works through the inbox of one helpdesk.
pub struct NoteWriter<'a> {
    pub engine: &'a Engine,
    pub source: &'a Source,
    pub helpdesk: &'a dyn Helpdesk,
    pub settings: &'a NoteSettings,
    /// When the helpdesk was first watched. What was written before gets no note.
    pub watched_since: Timestamp,
    /// How long one call to the helpdesk may take.
    pub request_timeout: Duration,
}

/// Whether notes are halted because one became public. It is stored, or each restart would leak one more note.
#[derive(Default, Serialize, Deserialize)]
struct HaltState {
    is_halted: bool,
}

impl SourceState for HaltState {
    const KEY: &'static str = "halt";
}

impl NoteWriter<'_> {
    /// Lifts a halt if the helpdesk is in shadow mode, and otherwise reminds the operator of it.
    pub fn clear_or_report_halt(&self) -> Result<()> {
        if self.settings.mode == NoteMode::Shadow {
            self.engine.set_source_state(self.source, &HaltState::default())?;
        } else if self.is_halted()? {
            tracing::error!("{}: {HALTED_TEXT}", self.source.name);
        }
        Ok(())
    }

    /// Works on the next ticket that is due, and returns whether there was one.
    pub fn process_next_ticket(&self) -> Result<bool> {
        let Some(lease) = self.engine.lease_ticket(self.source, self.lease_duration())? else { return Ok(false) };
        let Err(error) = self.process_ticket(&lease) else { return Ok(true) };
        if lease.attempts < MAX_ATTEMPTS && is_worth_retrying(&error) {
            let wait = retry_wait(&error, lease.attempts).max(self.lease_duration());
            tracing::debug!("{}: ticket {} will be retried in {wait:?}", self.source.name, lease.ticket);
            self.engine.extend_lease(self.source, &lease, wait)?;
        } else {
            self.give_up(&lease, &error)?;
        }
        Err(error)
    }

    fn give_up(&self, lease: &Lease, error: &Error) -> Result<()> {
        self.log_skipped(lease, "it has failed, and will not be retried");
        if let Some(question) = self.load_question(&lease.ticket)?
            && question.decision.is_none()
        {
            let decision = Decision::new(Action::Failed, ReasonCode::Error.with_detail(error));
            self.engine.record_decision(question.id, &decision)?;
        }
        self.engine.finish_ticket(self.source, lease)
    }

    /// Fetches a leased ticket, decides on its note, and takes it out of the inbox.
    fn process_ticket(&self, lease: &Lease) -> Result<()> {
        match self.helpdesk.ticket(&lease.ticket)? {
            // Even the record of its question would hold its error and its requester.
            Fetched::Found(ticket) if self.engine.is_thread_erased(self.source, &ticket.thread)? => {
                self.log_skipped(lease, "it was erased from the knowledge base");
            }
            Fetched::Found(ticket) => match self.claim(&ticket)? {
                Some(question) => {
                    let Some(decision) = self.decide(question, ticket, lease)? else {
                        self.log_skipped(lease, "another process has taken it over");
                        return Ok(());
                    };
                    self.engine.record_decision(question, &decision)?;
                }
                None => self.log_skipped(lease, "it has its note, or its requester has written nothing new"),
            },
            Fetched::Merged(target) => {
                self.log_skipped(lease, "it was merged into another ticket");
                self.engine.enqueue_ticket(self.source, &target)?;
            }
            Fetched::Excluded => self.log_skipped(lease, "it is deleted, restricted or outside the source"),
            Fetched::Gone => self.log_skipped(lease, "the helpdesk no longer has it"),
        }
        self.engine.finish_ticket(self.source, lease)
    }

    /// Records the ticket as a question, or returns its unfinished question.
    ///
    /// Returns `None` if the ticket has had its note, or if the requester has written nothing since it was last read.
    fn claim(&self, ticket: &Ticket) -> Result<Option<QuestionId>> {
        if let Some(earlier) = self.load_question(&ticket.id)? {
            if earlier.decision.is_none() {
                return Ok(Some(earlier.id));
            }
            if earlier.reply.is_some() {
                return Ok(None);
            }
        }
        let requester = ticket.thread.posts.first().and_then(|post| post.author.as_deref()).unwrap_or_default();
        let new = NewQuestion {
            surface: Surface::Helpdesk,
            key: self.question_key(&ticket.id),
            version: question_version(ticket),
            origin: Origin::of_ticket(&self.source.name, &ticket.thread.id, remove_secrets(requester).into()),
        };
        Ok(self.engine.claim_question(&new)?.map(|question| question.id))
    }

    /// Posts a note if the ticket should get one. Returns `None` if another process has taken the ticket over.
    fn decide(&self, question: QuestionId, mut ticket: Ticket, lease: &Lease) -> Result<Option<Decision>> {
        if ticket.has_our_note() || self.load_question(&ticket.id)?.is_some_and(|stored| stored.reply.is_some()) {
            self.engine.record_reply(question, &ticket.thread.id)?;
            return Ok(Some(Decision::new(Action::RepliedPrivately, ReasonCode::NoteExists)));
        }
        if let Err(reason) = reply_policy::check_ticket(&ticket, self.watched_since) {
            return Ok(Some(Decision::new(Action::Silent, reason)));
        }

        let unread_files = ticket.read_files(self.helpdesk)?;
        let full_answer = self.search(&ticket)?;
        let answer = match worth_volunteering(&full_answer, self.settings.confidence) {
            Ok(answer) => answer,
            Err(reason) => return Ok(Some(Decision::with_answer(Action::Silent, reason, &full_answer))),
        };
        if let Some(risk) = self.privacy_risk(&ticket)? {
            tracing::warn!("{}: no note on ticket {}: {risk}", self.source.name, ticket.thread.id);
            return Ok(Some(Decision::with_answer(Action::Silent, ReasonCode::PrivacyRisk.with_detail(risk), &answer)));
        }
        if self.settings.mode != NoteMode::Auto {
            return Ok(Some(Decision::with_answer(Action::Shadowed, ReasonCode::HelpdeskInShadowMode, &answer)));
        }

        let reply = build_note(&answer, &unread_files);
        let still_holds_lease = self.engine.extend_lease(self.source, lease, self.lease_duration())?;
        if !still_holds_lease {
            return Ok(None);
        }
        Ok(Some(match self.post_note(question, &ticket, &reply)? {
            Posted::Private => Decision::with_answer(Action::RepliedPrivately, ReasonCode::SureMatch, &answer),
            Posted::NotPrivate => Decision::with_answer(Action::Failed, ReasonCode::NoteWasPublic, &answer),
        }))
    }

    /// Posts a note and records it. If the helpdesk made it public, this halts all further notes.
    fn post_note(&self, question: QuestionId, ticket: &Ticket, reply: &Reply) -> Result<Posted> {
        let name = &self.source.name;
        let posted = self.helpdesk.post_note(ticket, &render_note(reply, self.helpdesk.markup()))?;
        tracing::debug!("{name}: posted a note on ticket {}", ticket.thread.id);
        if posted == Posted::NotPrivate {
            self.engine.set_source_state(self.source, &HaltState { is_halted: true })?;
            tracing::error!("{name}: remove the note on ticket {} by hand: {HALTED_TEXT}", ticket.thread.id);
        }
        self.engine.record_reply(question, &ticket.thread.id)?;
        Ok(posted)
    }

    /// Returns why a note on this ticket might reach its requester, if it might.
    fn privacy_risk(&self, ticket: &Ticket) -> Result<Option<String>> {
        let risk = self.helpdesk.privacy_risk(ticket)?;
        if self.is_halted()? && risk.is_none() {
            return Ok(Some(HALTED_TEXT.to_owned()));
        }
        Ok(risk)
    }

    fn is_halted(&self) -> Result<bool> {
        Ok(self.engine.source_state::<HaltState>(self.source)?.is_halted)
    }

    /// Searches with the ticket's title and all that its requester wrote. A private note may quote staff sources.
    fn search(&self, ticket: &Ticket) -> Result<Answer> {
        let mut texts = vec![ticket.thread.title.as_str()];
        for (position, post) in ticket.thread.posts.iter().enumerate() {
            if ticket.is_requesters(position) {
                texts.push(&post.body);
            }
        }
        let reading = self.engine.read_text(&texts.join("\n\n"))?;
        let scope = Scope { audience: Audience::Staff, sources: self.settings.sources.clone() };
        let asked_in = Some((self.source.name.clone(), ticket.thread.id.clone()));
        let consultation = Some(Consultation::private(AskedOn::Helpdesk));
        self.engine
            .ask(&reading, &AskOptions { asked_in, consultation, ..AskOptions::new(scope, MAX_CASES_PER_TICKET) })
    }

    fn load_question(&self, ticket_id: &str) -> Result<Option<Question>> {
        self.engine.question_with_key(Surface::Helpdesk, &self.question_key(ticket_id))
    }

    fn question_key(&self, ticket_id: &str) -> String {
        format!("{}/{ticket_id}", self.source.name)
    }

    /// Returns how long a lease lasts. After this time, a note that was sent has either arrived or never will.
    fn lease_duration(&self) -> Duration {
        2 * self.request_timeout
    }

    fn log_skipped(&self, lease: &Lease, reason: &str) {
        tracing::debug!("{}: skipped ticket {}: {reason}", self.source.name, lease.ticket);
    }
}

/// Counts the requester's posts and files, so that a ticket is read again only when the requester adds something.
fn question_version(ticket: &Ticket) -> i64 {
    let posts = (0..ticket.thread.posts.len()).filter(|&position| ticket.is_requesters(position)).count();
    let files = ticket.files.iter().filter(|file| ticket.is_requesters(file.post)).count();
    (posts + files) as i64
}

fn build_note(answer: &Answer, unread_files: &[String]) -> Reply {
    let mut reply = Reply::note(answer);
    if !unread_files.is_empty() {
        let remark = format!("Not read: {}.", unread_files.join(", "));
        reply.remarks.push(short_line(&remove_secrets(&remark), MAX_UNREAD_FILES_CHARS));
    }
    reply
}

/// Only a permanent HTTP status is final. Even a refused token is retried, because the operator may correct it.
fn is_worth_retrying(error: &Error) -> bool {
    match error {
        Error::Remote(cause @ RemoteError::Status { .. }) => cause.is_transient(),
        _ => true,
    }
}

/// Returns the wait that the helpdesk asked for, or else one that doubles with each attempt.
fn retry_wait(error: &Error, attempts: u32) -> Duration {
    match error {
        Error::Remote(RemoteError::RateLimited(Some(wait))) => *wait,
        _ => Duration::from_secs(2_u64.saturating_pow(attempts)).min(MAX_RETRY_WAIT),
    }
}

//! Responds to a message that asks no new question: "help", "thanks, that worked", "that didn't work".
//!
//! A remark that mentions the bot always gets a reply. One that does not is only acted on if it comes from the asker, and
//! says how things turned out or asks for a person.

use seenit_kb::{
    answer::Verdict,
    question::{Action, Decision, Place, PlaceKind, Question, ReasonCode, Topic},
    vote::Vote,
};

use super::{Responder, Result, answering::Turn, posting::Attempt, subject::MAX_POINTING_DISTANCE};
use crate::{
    button::{Button, PrivacyButton},
    chat::{ASK_ABOUT_LABEL, AuthorKind, ChatMessage, Conversation, MARK_SOLUTION_LABEL},
    platform::Platform,
    remark::{self, Remark},
    reply::Reply,
    settings::ChannelMode,
};

const WELCOME_TEXT: &str = "You're welcome. Once you have tried it, tell me whether it worked.";
const GLAD_TEXT: &str = "Glad that it works.";
const VOTED_TEXT: &str = "Glad that it works. I have counted that for the case.";

impl<P: Platform> Responder<P> {
    /// Acts on a remark. Returns `None` if the message is to be handled as a question after all.
    pub(super) async fn handle_remark(&self, turn: &Turn<'_>, remark: Remark) -> Result<Option<Decision>> {
        let message = turn.message;
        let is_overheard = !message.is_addressed();
        if is_overheard && !self.may_be_for_us(turn, remark).await? {
            return Ok(None);
        }
        if self.is_question_after_all(turn, remark).await? {
            return Ok(None);
        }
        let (reply, reason) = match remark {
            Remark::Pointer => return Ok(None),
            Remark::Worked | Remark::SolvedAlone => return self.handle_success(turn, remark).await.map(Some),
            Remark::Failed => return self.handle_failure(turn).await,
            Remark::Help => (self.help(&message.place), ReasonCode::AskedForHelp),
            Remark::Thanks if turn.earlier.is_empty() => (Reply::text("You're welcome."), ReasonCode::Conversation),
            Remark::Thanks => (Reply::text(WELCOME_TEXT), ReasonCode::Conversation),
            Remark::WantsPerson => (self.way_to_a_person(turn.question), ReasonCode::Conversation),
            Remark::Privacy => (self.privacy_summary(), ReasonCode::Conversation),
        };
        self.post_once(turn.question, &reply, turn.attempt).await?;
        Ok(Some(Decision::new(Action::Replied, reason)))
    }

    /// Explains what the bot does, as far as that holds in `place`.
    pub(super) fn help(&self, place: &Place) -> Reply {
        let mut reply = Reply::text("I look for earlier cases of an error, and quote the fix that worked.");
        reply.remarks = vec![
            "Mention me with the error, a log file or a screenshot, or describe the problem. To ask so that only you see \
             the answer, type /seenit."
                .to_owned(),
            format!("To ask about somebody else's message, choose \"{ASK_ABOUT_LABEL}\" in its menu."),
            "Then tell me whether it worked. If it did not, I show the next case.".to_owned(),
        ];
        if place.kind == PlaceKind::Direct {
            reply.remarks[0] = "Send me the error, a log file or a screenshot, or describe the problem.".to_owned();
        }
        if self.rules.channel(place).is_some() {
            reply.remarks.push(format!(
                "When a person's reply solves it, choose \"{MARK_SOLUTION_LABEL}\" in its menu, and the next asker gets it too."
            ));
        }
        reply.with_buttons([Button::Privacy(PrivacyButton::Show)])
    }

    /// Returns whether a remark without a mention says how things turned out, or is the asker's call for a person.
    async fn may_be_for_us(&self, turn: &Turn<'_>, remark: Remark) -> Result<bool> {
        let message = turn.message;
        if remark != Remark::WantsPerson || !message.continues_conversation() {
            return Ok(remark.tells_outcome() && message.continues_conversation());
        }
        let is_asker =
            turn.earlier.iter().any(|question| question.reply.is_some() && question.is_from(&message.author.id));
        Ok(is_asker && is_about_our_answer(message, &self.conversation_of(message).await?))
    }

    /// Returns whether a mention that sounds like a remark, such as "my job still hangs", is better taken for a question.
    pub(super) async fn is_question_after_all(&self, turn: &Turn<'_>, remark: Remark) -> Result<bool> {
        let message = turn.message;
        let may_be_a_plea = matches!(remark, Remark::Help | Remark::Failed | Remark::Thanks);
        if message.is_addressed() && may_be_a_plea && self.stands_by_unanswered_log(turn, remark).await {
            return Ok(true);
        }
        if !message.is_addressed() || !remark::has_topic(&message.text) || remark == Remark::Privacy {
            return Ok(false);
        }
        let is_recent = |earlier: &Question| message.created.duration_since(earlier.asked) <= MAX_POINTING_DISTANCE;
        let has_referent = message.continues_conversation() || turn.earlier.iter().any(is_recent);
        if !has_referent && remark == Remark::Failed {
            return Ok(true);
        }
        let text = message.text.clone();
        let options = self.ask_options(&turn.question.origin);
        let answer = self.with_engine(move |engine| engine.ask(&engine.read_text(&text)?, &options)).await?;
        let is_found = answer.verdict == Verdict::Match || (answer.verdict == Verdict::Related && !has_referent);
        // An account of what worked may well match the case that it came from.
        Ok(is_found && turn.already_shown(&answer).is_none())
    }

    /// Returns whether "help" or "it doesn't work" stands by a log that has had no answer, and so asks about that.
    async fn stands_by_unanswered_log(&self, turn: &Turn<'_>, remark: Remark) -> bool {
        let subjects = self.subjects();
        let conversation = self.conversation_or_message(turn.message).await;
        let is_unanswered =
            |log: &ChatMessage| !turn.earlier.iter().any(|question| question.parts.contains(&log.as_part()));
        // What looks like a log in somebody else's message may be the advice that the remark is about.
        let may_be_meant = |log: &ChatMessage| remark == Remark::Help || log.author.id == turn.message.author.id;
        let opens_forum_post = turn.message.place.kind == PlaceKind::Forum && !turn.message.continues_conversation();
        let asks_in_title = opens_forum_post && conversation.title.as_deref().is_some_and(remark::has_topic);
        let mut around = subjects.question_messages(turn.message, &conversation).into_iter();
        asks_in_title || around.any(|other| subjects.has_log(other) && may_be_meant(other) && is_unanswered(other))
    }

    /// Takes a report of success as a vote if it is about our answer, and offers once to save the thread.
    async fn handle_success(&self, turn: &Turn<'_>, remark: Remark) -> Result<Decision> {
        let Turn { question, message, .. } = turn;
        let conversation = self.conversation_or_message(message).await;
        let is_asker = conversation.opening_message().is_some_and(|opening| opening.author.id == message.author.id)
            || turn.earlier.iter().any(|earlier| earlier.is_from(&message.author.id));
        if !message.is_addressed() && !is_asker {
            return Ok(Decision::new(Action::Silent, ReasonCode::Conversation));
        }

        let mut helped = None;
        if remark == Remark::Worked
            && is_about_our_answer(message, &conversation)
            && let Some(answered) = answer_meant(turn)
            && let Some(case) = self.case_being_tried(answered, &message.author).await?
        {
            self.count_vote(answered, &message.author, &case, Vote::Helped).await?;
            helped = Some((answered, case));
        }
        let acknowledgement = if helped.is_some() { VOTED_TEXT } else { GLAD_TEXT };
        let offer = if is_asker { self.offer_to_save(turn, &conversation, remark, helped).await? } else { None };
        if !message.is_addressed() && offer.is_none() {
            return Ok(Decision::new(Action::Silent, ReasonCode::SaidItWorked));
        }
        if !message.is_addressed() && self.rules.mode(&message.place) == ChannelMode::Shadow {
            return Ok(Decision::new(Action::Shadowed, ReasonCode::SaidItWorked));
        }
        match offer {
            Some((thread, offer)) => {
                let reply = Reply { headline: format!("{acknowledgement} {}", offer.headline), ..offer };
                let location = self.post_once(question, &reply, turn.attempt).await?;
                self.record_as_announcement(thread, Topic::Saving, location).await?;
            }
            None => drop(self.post_once(question, &Reply::text(acknowledgement), turn.attempt).await?),
        }
        Ok(Decision::new(Action::Replied, ReasonCode::SaidItWorked))
    }

    /// Takes a report of failure as a vote, and shows the next case. Returns `None` if it is about no answer of ours.
    async fn handle_failure(&self, turn: &Turn<'_>) -> Result<Option<Decision>> {
        let Turn { question, message, .. } = turn;
        let Some(answered) = answer_meant(turn) else { return Ok(None) };
        let conversation = self.conversation_or_message(message).await;
        let is_about_us = is_about_our_answer(message, &conversation);
        let is_for_us = message.is_addressed() || (is_about_us && answered.is_from(&message.author.id));
        if !is_for_us {
            return Ok(Some(Decision::new(Action::Silent, ReasonCode::OthersAreTalking)));
        }
        // "nope" and "didn't work" in quick succession are about one case, and the first has had its reply.
        let is_later_reply =
            |other: &ChatMessage| other.author_kind == AuthorKind::OurBot && other.created > message.created;
        let is_repeat = turn.attempt == Attempt::First
            && answered.reason() == Some(ReasonCode::SaidItFailed)
            && conversation.messages.iter().any(is_later_reply);
        if is_repeat || (!message.is_addressed() && answered.leading_case().is_none()) {
            return Ok(Some(Decision::new(Action::Silent, ReasonCode::EarlierReplyStands)));
        }
        let rejected = self.case_being_tried(answered, &message.author).await?;
        // The new reply has buttons of its own, and the next remark is about it. So it takes the question over.
        if let Some(text) = self.question_text(answered.id).await? {
            self.keep_text_for_buttons(question.id, text).await?;
        }
        let (id, parts) = (question.id, answered.parts.clone());
        self.with_engine(move |engine| engine.add_question_parts(id, &parts)).await?;

        let (reply, shown) = self.next_case(question, &message.author, rejected.as_ref()).await?;
        self.post_once(question, &reply, turn.attempt).await?;
        // The vote comes last, so that another attempt after a failed post rejects the same case and not the next.
        if let Some(case) = rejected.filter(|_| is_about_us) {
            self.count_vote(answered, &message.author, &case, Vote::DidNotHelp).await?;
        }
        Ok(Some(Decision { cases: Vec::from_iter(shown), ..Decision::new(Action::Replied, ReasonCode::SaidItFailed) }))
    }
}

/// Returns the answer that a remark is about: the one that it replies to, or its author's latest, or else the latest.
fn answer_meant<'a>(Turn { message, earlier, .. }: &Turn<'a>) -> Option<&'a Question> {
    let has_answer =
        |question: &&Question| question.verdict().is_some() || question.reason() == Some(ReasonCode::SaidItFailed);
    let answers = || earlier.iter().filter(|question| question.reply.is_some()).filter(has_answer);
    // The location of a reply ends with the id of its message.
    let is_replied_to = |question: &&Question| {
        question.reply.as_deref().and_then(|location| location.rsplit('/').next()) == message.reply_to.as_deref()
    };
    let own = || answers().find(|question| question.is_from(&message.author.id));
    answers().find(is_replied_to).or_else(own).or_else(|| answers().next())
}

/// Returns whether "that" in a remark can only be our answer, and not what a person has advised.
fn is_about_our_answer(message: &ChatMessage, conversation: &Conversation) -> bool {
    let referent = match &message.reply_to {
        Some(id) => conversation.message(id),
        None => {
            let before = conversation.messages.iter().take_while(|other| other.id != message.id);
            before.filter(|other| other.author.id != message.author.id).last()
        }
    };
    match referent {
        Some(other) if other.author_kind == AuthorKind::OurBot => true,
        // Outside a thread, the conversation does not reach back to our answer.
        _ => message.is_addressed() && (referent.is_none() || !message.continues_conversation()),
    }
}

//! When not to speak unasked.

use std::fmt;

use jiff::{SignedDuration, Timestamp};
use seenit_kb::answer::{Answer, Verdict};

use crate::{
    chat::{Conversation, Message},
    settings::Confidence,
};

/// After this, the asker has moved on or been helped.
const FRESH: SignedDuration = SignedDuration::from_mins(10);

#[derive(Debug, PartialEq)]
pub enum Silence {
    Stale,
    AlreadySpoke,
    OthersAreTalking,
    NoMatch(String),
    NotSolved,
    NotSureEnough { confidence: f32, needed: f32 },
}

pub fn check_age(message: &Message) -> Result<(), Silence> {
    if Timestamp::now().duration_since(message.created) > FRESH { Err(Silence::Stale) } else { Ok(()) }
}

pub fn check_company(message: &Message, conversation: &Conversation) -> Result<(), Silence> {
    if conversation.by_people().all(|other| other.author.id == message.author.id) {
        Ok(())
    } else {
        Err(Silence::OthersAreTalking)
    }
}

/// `answer` with only the cases that are worth speaking up for.
pub fn worth_volunteering(answer: &Answer, Confidence(needed): Confidence) -> Result<Answer, Silence> {
    if answer.verdict != Verdict::Match {
        return Err(Silence::NoMatch(answer.reason.clone().unwrap_or_default()));
    }
    let mut solved = answer.clone();
    solved.matches.retain(|found| found.case.outcome.is_solved());
    let confidence = solved.matches.first().ok_or(Silence::NotSolved)?.confidence;
    solved.matches.retain(|found| found.confidence >= needed.max(seenit_kb::search::MATCH_CONFIDENCE));
    if solved.matches.is_empty() { Err(Silence::NotSureEnough { confidence, needed }) } else { Ok(solved) }
}

impl fmt::Display for Silence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stale => write!(f, "the message is more than {} minutes old", FRESH.as_mins()),
            Self::AlreadySpoke => f.write_str("this thread has had its reply"),
            Self::OthersAreTalking => f.write_str("another person is in the conversation"),
            Self::NoMatch(reason) => write!(f, "no match: {reason}"),
            Self::NotSolved => f.write_str("no matching case is solved"),
            Self::NotSureEnough { confidence, needed } => {
                write!(f, "the best solved case has confidence {confidence:.2}, and speaking unasked takes {needed}")
            }
        }
    }
}

//! What is kept so that an answer has an address: a few lines of the log, and no word of any case.
//!
//! The cases are looked up again for each viewer. So nobody is shown a case that is hidden from them or was erased since.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{answer::Verdict, audience::Scope, id::CaseId, rating::Rating};

/// The lines of a log that matter for its answer, without secrets.
#[derive(Clone, Debug, PartialEq)]
pub struct LogExcerpt {
    pub text: String,
    pub layout: ExcerptLayout,
}

/// How an excerpt relates to the log that it is from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ExcerptLayout {
    /// There is one for each line of the excerpt.
    pub lines: Vec<LinePlace>,
    /// A secret was removed from the log.
    pub held_secret: bool,
    /// It was read from a screenshot, so letters may be wrong.
    pub is_from_picture: bool,
    /// What the log found, if asking again with the excerpt may find other cases. That is so if it is only a part of the
    /// log, or if a language model judged the answer.
    pub rankings: Vec<KeptRanking>,
}

/// The cases that a log found for one scope, best first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KeptRanking {
    pub scope: Scope,
    pub verdict: Verdict,
    pub cases: Vec<RankedCase>,
    pub time: Timestamp,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RankedCase {
    pub id: CaseId,
    pub group: CaseId,
    pub confidence: f32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rating: Option<Rating>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LinePlace {
    /// The line's number in the log. Of a very large log, only the numbers of the error lines are known.
    #[serde(rename = "n")]
    pub number: Option<u64>,
    /// Lines were left out just before this one.
    #[serde(rename = "gap", default, skip_serializing_if = "std::ops::Not::not")]
    pub follows_gap: bool,
}

pub struct KeptAnswer {
    pub excerpt: LogExcerpt,
    pub expires: Timestamp,
}

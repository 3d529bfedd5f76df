//! What staff have decided about a case.
//!
//! Cases are made again whenever their thread or the rules change. So a correction is kept beside the thread, hangs on
//! the ids of posts, and is applied each time that the thread is distilled.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{
    history::ChangeKind,
    id::{CaseId, PostId},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Correction {
    /// The id of the post that reports the case's problem.
    pub problem: PostId,
    /// Only a language model may have taken that post for the report of a further problem. It then keeps a case of its
    /// own without the model too, or the correction would fall on the problem before it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub keeps_problem_apart: bool,
    pub edit: Edit,
    pub by: String,
    pub time: Timestamp,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Edit {
    /// This post holds the fix. The id is a [`PostIds::reference`](crate::post_id::PostIds::reference).
    ChooseFix(PostId),
    /// These words are the fix.
    RewriteFix(Wording),
    /// Answers show that case in place of this one.
    MergeInto(CaseId),
    /// The case is left out of all answers, for this reason.
    Retire(Wording),
}

/// Text that staff wrote. They may have read internal notes, so it is not public just because the thread is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Wording {
    pub text: String,
    /// The public may read it although the thread has internal notes.
    pub is_public: bool,
}

impl Edit {
    pub(crate) fn change_kind(&self) -> ChangeKind {
        match self {
            Self::ChooseFix(_) => ChangeKind::ChooseFix,
            Self::RewriteFix(_) => ChangeKind::RewriteFix,
            Self::MergeInto(_) => ChangeKind::MergeInto,
            Self::Retire(_) => ChangeKind::Retire,
        }
    }

    /// A later edit of the same kind overrules an earlier one.
    pub(crate) fn kind(&self) -> &'static str {
        match self {
            Self::ChooseFix(_) | Self::RewriteFix(_) => "fix",
            Self::MergeInto(_) => "merge",
            Self::Retire(_) => "retire",
        }
    }
}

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
    /// The last post of that case, if a language model has read the thread. The model and the rules may split a thread
    /// differently, so the posts up to this one stay one case whichever of them makes it. Otherwise the correction could
    /// fall on another problem, or miss a part of its own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub last_post: Option<PostId>,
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

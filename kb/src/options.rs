//! How a question is asked: who is asking, which cases count, and how much the answer lists.

use std::sync::Arc;

use jiff::Timestamp;

use crate::{
    audience::{Audience, Scope, SourceName},
    filter::Filter,
    ranking_model::RankingModel,
};

/// Everything about a question apart from its text.
#[derive(Clone, Debug)]
pub struct AskOptions {
    /// The cases that the asker may see.
    pub scope: Scope,
    /// The cases that the asker wants to see, within the scope.
    pub filter: Filter,
    /// The answer lists at most this many cases.
    pub limit: usize,
    pub listing: Listing,
    pub purpose: Purpose,
    /// Whether each match carries the features that it was ranked by.
    pub explain: bool,
    /// The source and id of the thread that the question was asked in, which must not match itself.
    pub asked_in: Option<(SourceName, String)>,
    /// Only what was known before this time counts.
    pub before: Option<Timestamp>,
    /// The weights to rank with in place of the built-in ones. Fitting uses this to try weights without a rebuild.
    pub model: Option<Arc<RankingModel>>,
    /// Without this, the site's language model is not asked to judge the answer.
    pub consultation: Option<Consultation>,
}

/// What decides whether the site's language model may judge an answer, and how long it may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Consultation {
    pub asked_on: AskedOn,
    /// Who may read the question itself. Only one that stands in a public channel is public.
    pub question: Audience,
}

/// Where a question was asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AskedOn {
    Terminal,
    Web,
    Chat,
    /// A chat message that was not meant for the bot. Most of those are mere talk.
    OverheardChat,
    Helpdesk,
}

impl Consultation {
    /// Returns the consultation for a question that is not published anywhere.
    pub fn private(asked_on: AskedOn) -> Self {
        Self { asked_on, question: Audience::Staff }
    }
}

/// Which cases an answer lists. It has no effect on the verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Listing {
    /// Only the cases that are likely enough to help.
    WorthShowing,
    /// The best cases, even when none is good.
    All,
}

/// What the asker wants of the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// It describes a problem, and the cases of that problem are wanted.
    Ask,
    /// It is a few words, and the cases that hold them are wanted too.
    Search,
}

/// No base holds this many cases, so a higher limit changes nothing, and could overflow.
const MAX_LIMIT: usize = u32::MAX as usize;

impl AskOptions {
    /// Asks for up to `limit` cases that are worth showing, from all of `scope`.
    pub fn new(scope: Scope, limit: usize) -> Self {
        Self {
            scope,
            filter: Filter::default(),
            limit: limit.min(MAX_LIMIT),
            listing: Listing::WorthShowing,
            purpose: Purpose::Ask,
            explain: false,
            asked_in: None,
            before: None,
            model: None,
            consultation: None,
        }
    }

    /// Returns the model that the caller supplied, or else the built-in one.
    pub fn ranking_model(&self) -> &RankingModel {
        match &self.model {
            Some(model) => model,
            None => RankingModel::built_in(),
        }
    }
}

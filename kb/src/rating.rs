//! What a site's language model makes of a case that was found for a question.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// How a case relates to the question, in the judgement of the site's language model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Rating {
    /// It is the same problem.
    Same,
    /// It is another problem, but the asker would gain from reading it.
    WorthSeeing,
    No,
}

impl Rating {
    pub const ALL: [Self; 3] = [Self::Same, Self::WorthSeeing, Self::No];

    /// Returns the phrase that stands for it among the reasons of a match.
    pub fn reason(self) -> &'static str {
        match self {
            Self::Same => "a language model takes it for the same problem",
            Self::WorthSeeing => "a language model finds it worth seeing, but not the same problem",
            Self::No => "a language model finds it unrelated",
        }
    }
}

//! The results of `seenit doctor`.
//!
//! Each adapter checks its own platform, and adds what it finds to one list.

use serde::Serialize;

/// The result of one check.
#[derive(Debug, Serialize)]
pub struct Finding {
    pub health: Health,
    /// What was checked, and what to do if something is wrong.
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Health {
    Ok,
    /// It works, but probably not as intended.
    Warning,
    /// It does not work.
    Problem,
}

impl Finding {
    pub fn ok(text: impl Into<String>) -> Self {
        Self { health: Health::Ok, text: text.into() }
    }

    pub fn warning(text: impl Into<String>) -> Self {
        Self { health: Health::Warning, text: text.into() }
    }

    pub fn problem(text: impl Into<String>) -> Self {
        Self { health: Health::Problem, text: text.into() }
    }
}

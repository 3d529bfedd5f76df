//! What was found out about one problem, before it gets an id, a title and signatures and becomes a case.

use std::ops::Range;

use seenit_kb::case::Outcome;

use super::passage::Passage;

/// The parts of a case that are taken from a thread's words. Most fields become the case's fields of the same name.
pub struct CaseDraft {
    /// The positions of the posts that discuss the problem.
    pub posts: Range<usize>,
    /// All the text that describes the problem. The log reader takes the case's signatures from it.
    pub symptoms: String,
    /// The lines and sentences among the symptoms that a language model takes for the error.
    pub errors: Vec<String>,
    /// The name of the language model that picked the passages, if one did.
    pub chosen_by: Option<String>,
    pub outcome: Outcome,
    pub problem: Passage,
    pub fix: Option<Passage>,
    pub also: Vec<Passage>,
    pub evidence: Option<Passage>,
    pub cause: Option<Passage>,
    pub fixed_in: Option<String>,
    pub tried: Vec<Passage>,
    pub asked: Vec<Passage>,
}

impl Default for CaseDraft {
    fn default() -> Self {
        Self {
            posts: 0..0,
            symptoms: String::new(),
            errors: Vec::new(),
            chosen_by: None,
            outcome: Outcome::Unresolved,
            problem: Passage { position: 0, text: String::new() },
            fix: None,
            also: Vec::new(),
            evidence: None,
            cause: None,
            fixed_in: None,
            tried: Vec::new(),
            asked: Vec::new(),
        }
    }
}

//! What a language model has picked from a thread.
//!
//! The model is shown a thread in which each sentence, and each line of code, has a number. It answers with those numbers
//! and an outcome, and the distiller quotes the originals. So a selection holds no text, and can invent none.

use serde::{Deserialize, Serialize};

use crate::case::Outcome;

/// A model's reply about one view of a thread.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Selection {
    /// The name of the model.
    pub model: String,
    /// A hash of the numbered sentences. The numbers mean nothing in a thread that has another.
    pub transcript: String,
    pub problems: Vec<SelectedProblem>,
}

/// The numbers of the sentences and lines that belong to one problem. They count from 1.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SelectedProblem {
    /// A sentence of the post that reports the problem.
    pub start: usize,
    pub error: Vec<usize>,
    pub tried: Vec<usize>,
    pub cause: Vec<usize>,
    /// The remedy. Its first number is in the post that holds the main part.
    pub fix: Vec<usize>,
    pub evidence: Vec<usize>,
    pub outcome: Outcome,
}

impl SelectedProblem {
    /// Returns every number that it names.
    pub fn numbers(&self) -> impl Iterator<Item = usize> {
        let lists = [&self.error, &self.tried, &self.cause, &self.fix, &self.evidence];
        [self.start].into_iter().chain(lists.into_iter().flatten().copied())
    }
}

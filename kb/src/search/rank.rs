//! The second stage: orders the candidates, and says how sure each is.

use std::{cmp::Reverse, fmt, sync::LazyLock};

use serde::{Deserialize, Serialize};

use super::{
    MATCH_CONFIDENCE,
    candidates::Candidate,
    compare::{Comparison, main_error},
    corpus::Corpus,
    query::Query,
};
use crate::{
    case::Case,
    error::Result,
    model::{Features, Weights},
    pattern::data_file,
};

/// What is measured between a question and a case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Signal {
    /// Always 1.
    Bias,
    WordsInThread,
    WordsInProblem,
    WordsInTitle,
    HeadlineInThread,
    HeadlineInTitle,
    ErrorsInErrors,
    ErrorsInThread,
    FramesInFrames,
    Fingerprints,
    TitleCovered,
    SameError,
    SameWeakError,
    SameCore,
    SimilarError,
    StackAlignment,
    /// Both lead with a telling error, and they share none.
    OtherError,
}

/// Why a case cannot be a match, however well its words fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    OnlyGenericError,
    OtherError,
    FewWords,
}

pub struct Ranked {
    pub case: Case,
    pub features: Features<Signal>,
    pub comparison: Comparison,
    pub shared_words: Vec<String>,
    pub confidence: f32,
    pub doubt: Option<Doubt>,
    score: f32,
    shelf: usize,
}

static RANKER: LazyLock<Weights<Signal>> = LazyLock::new(|| data_file(include_str!("../../data/weights/ranker.toml")));
static CONFIDENCE: LazyLock<Weights<Signal>> =
    LazyLock::new(|| data_file(include_str!("../../data/weights/confidence.toml")));

pub fn score(features: &Features<Signal>) -> f32 {
    RANKER.score(features)
}

pub fn rank(candidates: Vec<Candidate>, query: &Query<'_>, corpus: &Corpus<'_>) -> Result<Vec<Ranked>> {
    let mut ranked =
        candidates.into_iter().map(|candidate| assess(candidate, query, corpus)).collect::<Result<Vec<_>>>()?;
    let among_equals = |one: &Ranked| (one.shelf, one.case.outcome, Reverse(one.case.created), one.case.id.clone());
    ranked.sort_by(|a, b| b.score.total_cmp(&a.score).then_with(|| among_equals(a).cmp(&among_equals(b))));
    let mut ceiling = 1.0f32;
    for one in &mut ranked {
        ceiling = ceiling.min(one.confidence);
        one.confidence = ceiling;
    }
    Ok(ranked)
}

fn assess(candidate: Candidate, query: &Query<'_>, corpus: &Corpus<'_>) -> Result<Ranked> {
    let Candidate { case, shelf, mut features, shared_words } = candidate;
    let comparison = Comparison::new(query, &case, corpus)?;
    let shares_an_error = comparison.same_error > 0.0 || comparison.same_core || comparison.alignment > 0.5;
    let other_error = main_error(query.signatures()).and(main_error(&case.signatures)).is_some() && !shares_an_error;
    features.flag(Signal::Bias, true);
    features.set(Signal::TitleCovered, comparison.title_covered);
    features.set(Signal::SameError, comparison.same_error);
    features.flag(Signal::SameWeakError, comparison.same_weak_error);
    features.flag(Signal::SameCore, comparison.same_core);
    features.set(Signal::SimilarError, comparison.similar_error);
    features.set(Signal::StackAlignment, comparison.alignment);
    features.flag(Signal::OtherError, other_error);
    let only_generic = !query.signatures().is_empty() && query.signatures().iter().all(|signature| signature.weak);
    let doubt = match () {
        () if shares_an_error => None,
        () if other_error => Some(Doubt::OtherError),
        () if only_generic => Some(Doubt::OnlyGenericError),
        () => (shared_words.len() < 4).then_some(Doubt::FewWords),
    };
    let confidence = CONFIDENCE.probability(&features) * if doubt.is_some() { 0.8 * MATCH_CONFIDENCE } else { 0.99 };
    Ok(Ranked { score: score(&features), case, features, comparison, shared_words, confidence, doubt, shelf })
}

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::OnlyGenericError => "many unrelated failures print the same lines",
            Self::OtherError => "the best case is about another error",
            Self::FewWords => "too few words are shared to be sure",
        })
    }
}

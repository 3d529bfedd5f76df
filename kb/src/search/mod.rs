//! Answers a question from one or more bases.
//!
//! Ranking runs in five stages. Each is a module with its own input and output, and is tested alone.
//!
//! | stage | takes | gives |
//! | --- | --- | --- |
//! | `retrieve` | the question and the index | a few candidates, with their BM25 features |
//! | `features` | the question and one candidate | what they share and how they differ |
//! | `score` | the features and votes of all candidates | their order |
//! | `calibrate` | the ordered cases | a confidence for each |
//! | `policy` | the cases with their confidences | the verdict, and which cases are listed in which groups |
//!
//! The policy also has a say before scoring: it names the doubt, if any, that there is about a candidate.
//!
//! Before the policy decides, `consensus` puts the remedy that worked most often first among the cases of one problem.
//!
//! `declarations` finds an article's declared errors in the question, for the first two stages and the policy.
//!
//! `ratings` decides again, if the site's language model has judged the cases that these stages found.
//!
//! For a search, `keywords` adds the cases that hold its words. `reports` counts the cases that have an error.
//!
//! Of the stages, only `retrieve` reads the index, through `corpus`. The later ones get the little that they need from the trait in
//! `context`. `docs/ranking.md` describes the same steps for users.

mod calibrate;
mod consensus;
mod context;
mod corpus;
mod declarations;
mod explain;
mod features;
mod keywords;
mod policy;
mod question;
mod ratings;
mod reports;
mod respond;
mod retrieve;
mod score;
#[cfg(test)]
pub(crate) mod test_support;
#[cfg(test)]
mod tests;
mod tone;
mod versions;

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    time::Instant,
};

use seenit_logs::{Reading, Signature};
use tantivy::TantivyError;

pub use self::ratings::with_ratings;
use self::{corpus::Corpus, keywords::KeywordHits, question::ParsedQuestion, score::Contender};

use crate::{
    answer::{Answer, SearchSummary, Seen},
    base::Base,
    case::Case,
    error::{Error, Result},
    options::{AskOptions, Purpose},
};

/// Answers the question in `reading` from `bases`, of which the first is the site's own.
///
/// Among equally good cases, those of an earlier base come first.
pub fn ask(bases: &[&Base], reading: &Reading, options: &AskOptions) -> Result<Answer> {
    with_repair(bases, || run_stages(bases, reading, options))
}

/// Returns the words of a search with their typos corrected, or `None` if there is nothing to correct.
pub fn correct_spelling(bases: &[&Base], words: &str, options: &AskOptions) -> Result<Option<String>> {
    with_repair(bases, || keywords::correct_spelling(words, &Corpus::open(bases, options)?))
}

/// Returns up to `limit` of the cases that hold all of `words`, best first by those words alone.
pub fn cases_with_words(bases: &[&Base], words: &str, options: &AskOptions) -> Result<Vec<Case>> {
    with_repair(bases, || {
        let corpus = Corpus::open(bases, options)?;
        let docs = keywords::find_hits(words, &corpus, options.limit)?.docs;
        docs.into_iter().filter_map(|doc| corpus.case(doc).transpose()).collect()
    })
}

/// Counts the cases of `base` that report `error`, among those that `options` let through.
pub fn count_reports(base: &Base, error: &Signature, options: &AskOptions) -> Result<Seen> {
    with_repair(&[base], || reports::count(error, &Corpus::open(&[base], options)?))
}

/// Runs `search`. If an index turns out to be damaged, it is rebuilt and `search` runs once more.
fn with_repair<T>(bases: &[&Base], search: impl Fn() -> Result<T>) -> Result<T> {
    match catching_panics(&search) {
        Err(Error::Index(_)) => {
            for base in bases {
                base.repair_index()?;
            }
            catching_panics(&search)
        }
        result => result,
    }
}

/// Reports a panic as an error of the index, because tantivy trusts its files and may panic on a damaged one.
fn catching_panics<T>(search: impl Fn() -> Result<T>) -> Result<T> {
    match catch_unwind(AssertUnwindSafe(search)) {
        Ok(result) => result,
        Err(_) => Err(TantivyError::InternalError("it could not be read".to_owned()).into()),
    }
}

fn run_stages(bases: &[&Base], reading: &Reading, options: &AskOptions) -> Result<Answer> {
    let started = Instant::now();
    let model = options.ranking_model();
    let corpus = Corpus::open(bases, options)?;
    let question = ParsedQuestion::new(reading);

    let keyword_hits = match options.purpose {
        Purpose::Ask => KeywordHits::default(),
        Purpose::Search => keywords::find_hits(&reading.text, &corpus, options.limit)?,
    };
    let candidates = retrieve::find_candidates(&question, &keyword_hits.docs, &corpus, options)?;
    let candidate_count = candidates.len();
    let articles = candidates.iter().map(|candidate| (&candidate.case, &candidate.declarations));
    let secondary = declarations::secondary_signatures(&question, articles);
    let mut contenders = Vec::with_capacity(candidate_count);
    for candidate in candidates {
        let assessment = features::assess(&question, &secondary, candidate, &corpus)?;
        // An attached error has nothing to say once its case is retired or hidden.
        if assessment.case.is_attached_error() && assessment.original.is_none() {
            continue;
        }
        let doubt = policy::find_doubt(&question, &assessment);
        contenders.push(Contender { assessment, doubt });
    }
    policy::doubt_outdone_articles(&mut contenders);
    let scored = score::rank(contenders, &model.ranker);
    let mut calibrated = calibrate::add_confidence(&question, scored, corpus.site_case_count(), model);
    consensus::lead_with_best_remedy(&mut calibrated);
    policy::order_for_search(&mut calibrated, keyword_hits.has_phrase);
    let best_confidence = calibrated.first().map(|best| best.confidence);
    let ruling = policy::decide(calibrated, options.listing, options.limit);
    let mut answer = respond::build_answer(&question, ruling, options, &corpus)?;
    if options.purpose == Purpose::Search {
        answer.search = Some(SearchSummary { cases_with_words: keyword_hits.count, corrected: None });
    }

    tracing::debug!(
        candidates = candidate_count,
        best_confidence,
        verdict = ?answer.verdict,
        elapsed = ?started.elapsed(),
        "answered a question"
    );
    Ok(answer)
}

//! The fifth stage: the rules, as opposed to fitted weights, that decide what the asker is told.
//!
//! [`decide`] gives the verdict, picks the cases to list and groups them by problem. [`find_doubt`] runs earlier, on
//! each candidate, because a doubt affects ties and lowers the confidence. So does [`doubt_outdone_articles`].

mod doubt;
mod precedence;
#[cfg(test)]
mod tests;

pub use self::{doubt::find_doubt, precedence::doubt_outdone_articles};
use super::{calibrate::CalibratedCase, score::ScoredCase};
use crate::{
    answer::{MATCH_CONFIDENCE, NoMatchReason, Verdict},
    case::{Case, Quote},
    id::CaseId,
    options::Listing,
};

/// The confidence from which a case is worth showing to someone who asked.
pub const RELATED_CONFIDENCE: f32 = 0.15;
/// A listed case needs this share of the best case's confidence. Beside a good case, a doubtful one only distracts.
const MIN_SHARE_OF_BEST: f32 = 0.6;

/// What the asker is told, before it is put into words.
pub struct Ruling {
    pub verdict: Verdict,
    pub reason: Option<NoMatchReason>,
    /// The cases to show, with the best first.
    pub listed: Vec<ListedCase>,
    /// What a helper asked for in a listed case, if none of them has a fix.
    pub next_step: Option<Quote>,
}

/// A case that the answer shows.
pub struct ListedCase {
    pub scored: ScoredCase,
    pub confidence: f32,
    /// The id of the first listed case of the same problem.
    pub group: CaseId,
}

/// Orders the cases of a search: the matches, then those that hold its words, and then the rest.
///
/// Whoever puts a phrase in quotes wants no case without it. But the quotes may be those of a pasted error, so the
/// matches stay if no case holds the phrase.
pub fn order_for_search(cases: &mut Vec<CalibratedCase>, has_phrase: bool) {
    let holds_words = |case: &CalibratedCase| case.scored.comparison.holds_all_words;
    if has_phrase && cases.iter().any(holds_words) {
        cases.retain(holds_words);
    } else if has_phrase {
        cases.retain(|case| case.confidence >= MATCH_CONFIDENCE);
    }
    cases.sort_by_key(|case| {
        (case.confidence < MATCH_CONFIDENCE, case.confidence < MATCH_CONFIDENCE && !holds_words(case))
    });
}

/// Decides on the ordered `cases`. The verdict rests on the first alone, whatever is listed.
pub fn decide(cases: Vec<CalibratedCase>, listing: Listing, limit: usize) -> Ruling {
    let Some(best) = cases.first() else {
        let reason = Some(NoMatchReason::NoSharedWord);
        return Ruling { verdict: Verdict::None, reason, listed: Vec::new(), next_step: None };
    };
    let verdict = verdict_for(best);
    let reason = match (verdict, best.scored.doubt) {
        (Verdict::Match, _) => None,
        (_, Some(doubt)) => Some(NoMatchReason::Doubt(doubt)),
        (_, None) => Some(NoMatchReason::LowConfidence(best.confidence)),
    };
    let min_confidence = min_listed_confidence(best.confidence, listing);
    let is_listed = |case: &CalibratedCase| case.confidence >= min_confidence || case.scored.comparison.holds_all_words;

    let mut listed = Vec::new();
    for case in cases.into_iter().filter(is_listed).take(limit) {
        let group = group_of(&case.scored, &listed);
        listed.push(ListedCase { scored: case.scored, confidence: case.confidence, group });
    }
    Ruling { verdict, reason, next_step: next_step(listed.iter().map(|listed| &listed.scored.case)), listed }
}

/// Returns the verdict for a first case with this confidence.
pub fn verdict_at(confidence: f32) -> Verdict {
    if confidence >= MATCH_CONFIDENCE {
        Verdict::Match
    } else if confidence >= RELATED_CONFIDENCE {
        Verdict::Related
    } else {
        Verdict::None
    }
}

/// Returns the confidence that a case needs to be listed beside the best one.
pub fn min_listed_confidence(best_confidence: f32, listing: Listing) -> f32 {
    match listing {
        Listing::WorthShowing => RELATED_CONFIDENCE.max(MIN_SHARE_OF_BEST * best_confidence),
        Listing::All => 0.0,
    }
}

/// Returns what a helper asked for in one of the `listed` cases, if none of them has a fix.
pub fn next_step<'a>(mut listed: impl Iterator<Item = &'a Case> + Clone) -> Option<Quote> {
    if listed.clone().any(|case| case.fix.is_some()) {
        return None;
    }
    listed.find_map(|case| case.asked.first()).cloned()
}

fn verdict_for(best: &CalibratedCase) -> Verdict {
    match verdict_at(best.confidence) {
        Verdict::None if best.scored.comparison.holds_all_words => Verdict::Related,
        verdict => verdict,
    }
}

/// Returns the id of the first of the `earlier` cases with the same problem, or else the case's own id.
fn group_of(scored: &ScoredCase, earlier: &[ListedCase]) -> CaseId {
    let first = earlier.iter().map(|listed| &listed.scored).find(|other| other.problem == scored.problem);
    first.unwrap_or(scored).case.id.clone()
}

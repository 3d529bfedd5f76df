//! Decides an answer again once a language model has rated its shortlist.
//!
//! A match takes both: the model must call a case the same problem, and the ranking must have found it related at least.
//! The confidences are how often such cases were the same problem when a capable model rated them, as
//! `docs/measurements.md` describes.

use foldhash::HashMap;
use seenit_logs::Reading;

use super::policy::{self, RELATED_CONFIDENCE};
use crate::{
    answer::{Answer, Doubt, MATCH_CONFIDENCE, Match, NoMatchReason, Verdict},
    exit_hint::ExitHint,
    id::CaseId,
    options::AskOptions,
    rating::Rating,
};

// Each kind of case has a range of confidences, in which the ranking's own confidence places it.
const SAME: (f32, f32) = (0.85, 0.95);
/// The model calls it the same problem, but the ranking saw next to nothing in it.
const SAME_BY_MODEL_ALONE: (f32, f32) = (0.55, 0.59);
const WORTH_SEEING: (f32, f32) = (RELATED_CONFIDENCE, 0.5);
const WORTH_SEEING_BY_MODEL_ALONE: (f32, f32) = (0.05, 0.1);
/// This is also for a case that ranked too low to be shown to the model.
const UNRELATED: (f32, f32) = (0.0, 0.05);

/// A model finds much worth seeing. Below this confidence of the ranking, more than half of that is not.
const MIN_CONFIDENCE_WORTH_SEEING: f32 = 0.05;
/// What people have said, and what a good run prints, weighs more than a model's word.
const DOUBTS_THAT_STAND: [Doubt; 3] = [Doubt::VotedDown, Doubt::HarmlessLine, Doubt::NoFailure];
const CONFIDENCE_STEPS: f32 = 1000.0;

/// Returns `answer` with the `cases` in place of its own. Those that the model was shown have their rating.
pub fn with_ratings(answer: Answer, mut cases: Vec<Match>, reading: &Reading, options: &AskOptions) -> Answer {
    for matched in &mut cases {
        matched.confidence = confidence_after_rating(matched);
        matched.because.extend(matched.rating.map(|rating| rating.reason().to_owned()));
    }
    // The sort is stable, so the best remedy of a problem stays ahead of its other cases.
    cases.sort_by(|first, second| second.confidence.total_cmp(&first.confidence));
    let best_confidence = cases.first().map_or(0.0, |best| best.confidence);
    let verdict = policy::verdict_at(best_confidence);
    let reason = match cases.first().and_then(standing_doubt) {
        _ if verdict == Verdict::Match => None,
        Some(doubt) => Some(NoMatchReason::Doubt(doubt)),
        None if cases.iter().any(|matched| matched.rating == Some(Rating::Same)) => {
            Some(NoMatchReason::LowConfidence(best_confidence))
        }
        None => Some(NoMatchReason::RatedAsOther),
    };
    let min_confidence = policy::min_listed_confidence(best_confidence, options.listing);
    cases.retain(|matched| matched.confidence >= min_confidence);
    cases.truncate(options.limit);
    name_groups_after_first(&mut cases);
    Answer {
        verdict,
        reason,
        next_step: policy::next_step(cases.iter().map(|matched| &matched.case)),
        exit_hint: if verdict == Verdict::Match { None } else { ExitHint::for_log(reading) },
        matches: cases,
        is_rated: true,
        ..answer
    }
}

fn confidence_after_rating(matched: &Match) -> f32 {
    let (lowest, highest) = match matched.rating {
        Some(Rating::Same) if standing_doubt(matched).is_some() => WORTH_SEEING,
        Some(Rating::Same) if matched.confidence >= RELATED_CONFIDENCE => SAME,
        Some(Rating::Same) => SAME_BY_MODEL_ALONE,
        Some(Rating::WorthSeeing) if matched.confidence >= MIN_CONFIDENCE_WORTH_SEEING => WORTH_SEEING,
        Some(Rating::WorthSeeing) => WORTH_SEEING_BY_MODEL_ALONE,
        Some(Rating::No) | None => UNRELATED,
    };
    let confidence = lowest + (highest - lowest) * matched.confidence;
    (confidence * CONFIDENCE_STEPS).round() / CONFIDENCE_STEPS
}

fn standing_doubt(matched: &Match) -> Option<Doubt> {
    matched.doubt.filter(|doubt| DOUBTS_THAT_STAND.contains(doubt))
}

/// A group has the id of its first case, which the ratings may have changed. A case that is no match leaves the group
/// of one that is, or a surface would fold it into that one as the same problem.
fn name_groups_after_first(cases: &mut [Match]) {
    let mut firsts: HashMap<(CaseId, bool), CaseId> = HashMap::default();
    for matched in cases {
        let group = (matched.group.clone(), matched.confidence >= MATCH_CONFIDENCE);
        matched.group = firsts.entry(group).or_insert_with(|| matched.case.id.clone()).clone();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        audience::Scope,
        search::test_support::{MISSING_LIBRARY, case, read},
    };

    fn found(id: &str, confidence: f32, rating: Option<Rating>) -> Match {
        Match { confidence, rating, ..Match::plain(case(id).build(), "shared words") }
    }

    #[track_caller]
    fn check(cases: Vec<Match>, verdict: Verdict, listed: &[&str]) -> Answer {
        let before = Answer::for_id(case("before").build());
        let answer = with_ratings(before, cases, &read(MISSING_LIBRARY), &AskOptions::new(Scope::EVERYTHING, 3));
        let ids: Vec<&str> = answer.matches.iter().map(|matched| matched.case.id.as_str()).collect();
        assert_eq!((answer.verdict, &ids[..]), (verdict, listed));
        answer
    }

    #[test]
    fn the_same_problem_leads_whatever_the_ranking_made_of_it() {
        let cases = vec![found("a", 0.8, Some(Rating::No)), found("b", 0.3, Some(Rating::Same)), found("c", 0.3, None)];
        let answer = check(cases, Verdict::Match, &["b"]);
        assert_eq!(answer.matches[0].because, ["shared words", Rating::Same.reason()]);
    }

    #[test]
    fn a_match_that_is_rated_as_another_problem_is_one_no_longer() {
        let answer = check(vec![found("a", 0.85, Some(Rating::WorthSeeing))], Verdict::Related, &["a"]);
        assert_eq!(answer.reason, Some(NoMatchReason::RatedAsOther));
        check(vec![found("a", 0.85, Some(Rating::No)), found("b", 0.85, None)], Verdict::None, &[]);
    }

    #[test]
    fn the_models_word_alone_makes_no_match() {
        check(vec![found("a", 0.1, Some(Rating::Same))], Verdict::Related, &["a"]);
        check(vec![found("a", 0.01, Some(Rating::WorthSeeing))], Verdict::None, &[]);
    }

    #[test]
    fn peoples_votes_outweigh_the_model() {
        let voted_down = Match { doubt: Some(Doubt::VotedDown), ..found("a", 0.5, Some(Rating::Same)) };
        let answer = check(vec![voted_down], Verdict::Related, &["a"]);
        assert_eq!(answer.reason, Some(NoMatchReason::Doubt(Doubt::VotedDown)));
    }

    #[test]
    fn a_group_is_named_after_a_case_that_is_listed() {
        let first = found("a", 0.7, Some(Rating::No));
        let second = Match { group: first.group.clone(), ..found("b", 0.7, Some(Rating::Same)) };
        let answer = check(vec![first, second], Verdict::Match, &["b"]);
        assert_eq!(answer.matches[0].group.as_str(), "b");
    }
}

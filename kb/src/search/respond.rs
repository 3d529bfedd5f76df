//! Turns the policy's ruling into the [`Answer`] that surfaces render. Nothing here changes the order or the verdict.

use std::collections::hash_map::Entry;

use foldhash::HashMap;
use seenit_logs::{Fingerprint, Signature, redact::mask_personal_in, text::shorten};

use super::{
    corpus::Corpus,
    explain,
    policy::{ListedCase, Ruling},
    question::ParsedQuestion,
    reports,
};
use crate::{
    answer::{Answer, LinePair, Match, Seen, Verdict},
    audience::Audience,
    error::Result,
    exit_hint::ExitHint,
    hang_hint,
    options::AskOptions,
};

/// An answer repeats at most this many of the question's signatures.
const MAX_SHOWN_SIGNATURES: usize = 5;
const MAX_SHOWN_LINE_CHARS: usize = 300;
/// A confidence is rounded down to thousandths, so that it never seems to reach a threshold that it missed.
const CONFIDENCE_STEPS: f32 = 1000.0;

/// Builds the answer, with personal details masked if it is for the public.
pub fn build_answer(
    question: &ParsedQuestion<'_>,
    ruling: Ruling,
    options: &AskOptions,
    corpus: &Corpus<'_>,
) -> Result<Answer> {
    let mut matches = Vec::with_capacity(ruling.listed.len());
    let mut counts = HashMap::default();
    for listed in ruling.listed {
        let seen = match &listed.scored.comparison.errors.shared_error {
            Some(error) => repeated_reports(error, &mut counts, corpus)?,
            None => None,
        };
        matches.push(build_match(question, listed, seen, options));
    }
    let mut answer = Answer {
        verdict: ruling.verdict,
        signatures: question.reading.signatures.iter().take(MAX_SHOWN_SIGNATURES).cloned().collect(),
        environment: question.reading.environment.clone(),
        matches,
        notices: Vec::new(),
        next_step: ruling.next_step,
        exit_hint: if ruling.verdict == Verdict::Match { None } else { ExitHint::for_log(question.reading) },
        hang_hint: hang_hint::for_question(question.reading),
        support: None,
        reason: ruling.reason,
        search: None,
        is_rated: false,
    };
    if options.scope.audience == Audience::Public {
        answer.mask_personal_details();
    }
    Ok(answer)
}

fn build_match(question: &ParsedQuestion<'_>, listed: ListedCase, seen: Option<Seen>, options: &AskOptions) -> Match {
    let ListedCase { mut scored, confidence, group } = listed;
    if let Some(LinePair { yours, theirs }) = &mut scored.comparison.errors.lines {
        for line in [yours, theirs] {
            // Half an address would not be recognised, so masking comes before anything is cut or picked from a line.
            if options.scope.audience == Audience::Public {
                mask_personal_in(line);
            }
            *line = shorten(line, MAX_SHOWN_LINE_CHARS).into_owned();
        }
    }
    Match {
        confidence: (confidence * CONFIDENCE_STEPS).floor() / CONFIDENCE_STEPS,
        because: explain::reasons(question, &scored).iter().map(ToString::to_string).collect(),
        group,
        seen,
        worked_for: scored.worked_for,
        other_versions: scored.comparison.versions.differences,
        features: if options.explain { Some(scored.features.named()) } else { None },
        rating: None,
        doubt: scored.doubt,
        lines: scored.comparison.errors.lines,
        case: scored.case,
    }
}

/// Returns how often `error` was reported, if more than once. Several cases often share it, so `counts` remembers.
fn repeated_reports(
    error: &Signature,
    counts: &mut HashMap<Fingerprint, Seen>,
    corpus: &Corpus<'_>,
) -> Result<Option<Seen>> {
    let seen = match counts.entry(error.fingerprint) {
        Entry::Occupied(entry) => *entry.get(),
        Entry::Vacant(entry) => *entry.insert(reports::count(error, corpus)?),
    };
    Ok(if seen.times > 1 { Some(seen) } else { None })
}

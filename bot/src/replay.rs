//! Shows what a bot would have done: asks each old thread's opening post against what was known before it.

use jiff::Timestamp;
use rayon::prelude::*;
use seenit_kb::{
    answer::Match,
    audience::{Scope, SourceName},
    error::{Error, Result},
    id::CaseId,
    search::{AskOptions, MATCH_CONFIDENCE},
};
use serde::Serialize;

use crate::{library::Library, responder::manners::worth_volunteering, settings::Confidence};

const THRESHOLDS: [f32; 6] = [MATCH_CONFIDENCE, 0.7, 0.8, 0.85, 0.9, 0.95];

pub struct Selection {
    pub source: Option<SourceName>,
    pub since: Option<Timestamp>,
    pub scope: Scope,
    pub sample: usize,
}

#[derive(Serialize)]
pub struct Replay {
    pub asked: usize,
    /// Threads without a date, which have no "before".
    pub undated: usize,
    pub thresholds: Vec<Threshold>,
    /// Spread evenly from the surest answer to the least sure.
    pub sample: Vec<Spoken>,
}

#[derive(Serialize)]
pub struct Threshold {
    pub confidence: f32,
    pub would_speak: usize,
}

#[derive(Clone, Serialize)]
pub struct Spoken {
    pub id: CaseId,
    pub thread: String,
    pub title: String,
    pub answer: Match,
}

pub fn replay(library: &Library, selection: &Selection) -> Result<Replay> {
    let (mut openings, mut undated) = (Vec::new(), 0);
    if let Some(base) = &library.base {
        base.store.for_each_case(&Scope::EVERYTHING, |case| {
            if case.problem.post == 0 && selection.source.as_ref().is_none_or(|source| *source == case.source) {
                undated += usize::from(case.created.is_none());
                openings.extend(case.created.filter(|created| Some(*created) >= selection.since).map(|_| case.id));
            }
            Ok::<_, Error>(())
        })?;
    }
    let spoken = openings.par_iter().filter_map(|id| ask_as_of_then(library, id, &selection.scope).transpose());
    let mut spoken: Vec<Spoken> = spoken.collect::<Result<_>>()?;
    spoken.sort_by(|a, b| b.answer.confidence.total_cmp(&a.answer.confidence));
    let would_speak = |confidence| Threshold {
        confidence,
        would_speak: spoken.partition_point(|one| one.answer.confidence >= confidence),
    };
    let sample = spoken
        .iter()
        .step_by((spoken.len() / selection.sample.max(1)).max(1))
        .take(selection.sample)
        .cloned()
        .collect();
    Ok(Replay { asked: openings.len(), undated, thresholds: THRESHOLDS.map(would_speak).into(), sample })
}

fn ask_as_of_then(library: &Library, id: &CaseId, scope: &Scope) -> Result<Option<Spoken>> {
    let Some(case) = library.case(id, &Scope::EVERYTHING)? else { return Ok(None) };
    let reading = library.distiller.reader.read_text(&format!("{}\n\n{}", case.title, case.problem.text));
    let options = AskOptions {
        before: case.created,
        asked_in: Some((case.source.clone(), case.thread.clone())),
        ..AskOptions::new(scope.clone(), 9)
    };
    let answer = worth_volunteering(&library.ask(&reading, &options)?, Confidence(THRESHOLDS[0]));
    let best = answer.ok().and_then(|answer| answer.matches.into_iter().next());
    Ok(best.map(|answer| Spoken { id: case.id, thread: case.thread, title: case.title, answer }))
}

//! Folds findings into signatures, and puts the most telling first.

mod clues;
mod fold;
mod last_line;

use std::sync::LazyLock;

use self::{
    clues::{Clue, Surroundings},
    fold::Folded,
};
use super::{Signature, SignatureKind, Stack, finding::Findings, site::Site};
use crate::{model::Weights, pattern::data_file};

const MOST_SIGNATURES: usize = 50;
const MOST_STACKS: usize = 8;

static WEIGHTS: LazyLock<Weights<Clue>> = LazyLock::new(|| data_file(include_str!("../../../data/weights/lines.toml")));

pub fn rank(mut findings: Findings<'_>, site: &Site) -> (Vec<Signature>, Vec<Stack>) {
    last_line::find(&mut findings);
    findings.found.sort_by_key(|finding| finding.at);
    let folded = fold::fold(&findings, site);
    let surroundings = Surroundings::new(&findings, &folded);
    let mut scored: Vec<(f32, Signature, &Folded<'_>)> = Vec::new();
    for one in &folded {
        let clues = surroundings.clues(one);
        let signature = Signature { clues: Some(clues.named()), ..one.signature.clone() };
        scored.push((WEIGHTS.score(&clues), signature, one));
    }
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    let stacks = scored.iter().filter(|(_, signature, _)| signature.kind == SignatureKind::Stack).take(MOST_STACKS);
    let stacks = stacks.map(|(_, signature, one)| Stack { frames: one.first.frames.clone(), count: signature.count });
    let stacks = stacks.collect();
    (scored.into_iter().take(MOST_SIGNATURES).map(|(_, signature, _)| signature).collect(), stacks)
}

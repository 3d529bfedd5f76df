//! What a question gets back, before any surface renders it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{
    case::Case,
    id::CaseId,
    log::{Component, Signature, SignatureKind},
    redact::mask_personal_in,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    pub verdict: Verdict,
    pub signatures: Vec<Signature>,
    pub environment: Vec<Component>,
    /// Best first.
    pub matches: Vec<Match>,
    /// Why the verdict is not `match`.
    pub reason: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// Probably the same problem, solved or not.
    Match,
    /// Worth showing to someone who asked.
    Related,
    None,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Match {
    #[serde(flatten)]
    pub case: Case,
    /// How likely this is the same problem, from 0 to 1.
    pub confidence: f32,
    pub because: Vec<String>,
    /// The question's line beside the case's line.
    pub lines: Option<LinePair>,
    /// The id of the best case of the same problem.
    pub group: CaseId,
    /// What the ranker saw. Only with `--explain`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub features: Option<BTreeMap<String, f32>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LinePair {
    pub yours: String,
    pub theirs: String,
}

impl Verdict {
    pub fn headline(self) -> &'static str {
        match self {
            Self::Match => "Seen before.",
            Self::Related => "Not sure that it is the same, but this may be related.",
            Self::None => "Nothing like it on record.",
        }
    }
}

impl Answer {
    /// The few signatures worth repeating to the asker: the first, and the next ones that are not weak.
    pub fn telling_signatures(&self) -> &[Signature] {
        let further = self
            .signatures
            .iter()
            .skip(1)
            .take(2)
            .take_while(|next| !next.weak && next.kind != SignatureKind::Cause)
            .count();
        &self.signatures[..self.signatures.len().min(1 + further)]
    }

    /// What would give the asker a better chance.
    pub fn what_to_add(&self) -> &'static str {
        match self.signatures.iter().any(|signature| !signature.weak) {
            true => "It may be new. Add the command that you ran and the versions that you use.",
            false if self.signatures.is_empty() => "Add the error message or the end of the log, if there is one.",
            false => "Many failures end like this. Add the lines above it, or a stack trace.",
        }
    }

    pub(crate) fn mask_personal_details(&mut self) {
        self.signatures.iter_mut().for_each(Signature::mask_personal_details);
        self.environment.iter_mut().flat_map(|component| &mut component.value).for_each(mask_personal_in);
        for found in &mut self.matches {
            found.case.mask_personal_details();
            let lines = found.lines.iter_mut().flat_map(|pair| [&mut pair.yours, &mut pair.theirs]);
            lines.chain(&mut found.because).for_each(mask_personal_in);
        }
    }
}

//! What speaks for and against a signature being the one that explains the failure.

use serde::{Deserialize, Serialize};

use super::fold::Folded;
use crate::{
    log::{
        SignatureKind,
        cues::Severity,
        finding::{Findings, Role},
        lines::Line,
        shapes::Shape,
    },
    model::Features,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Clue {
    Fatal,
    Error,
    Trouble,
    Warning,
    Weak,
    Substance,
    Labelled,
    Diagnostic,
    Exception,
    FailedTest,
    Assertion,
    Block,
    Heading,
    Aftermath,
    Advice,
    Routine,
    Code,
    /// A stack that says more than its headline.
    TellingStack,
    /// A stack under a headline that says it all.
    ExplainedStack,
    LastLine,
    RootCause,
    Consequence,
    Detail,
    Quoted,
    Bystander,
    Odd,
    Red,
    /// The logarithm of how often it occurs.
    Repeats,
    /// The logarithm of the number of lines from it to the end.
    FromEnd,
    /// The logarithm of the number of errors just above it.
    Follows,
}

pub struct Surroundings<'a> {
    lines: &'a [Line<'a>],
    /// The positions of the errors that say something, in order.
    errors: Vec<usize>,
}

impl<'a> Surroundings<'a> {
    pub fn new(findings: &Findings<'a>, folded: &[Folded<'_>]) -> Self {
        let is_error = |one: &&Folded<'_>| {
            !one.signature.weak
                && one.first.severity >= Some(Severity::Error)
                && one.signature.kind != SignatureKind::Stack
        };
        Self { lines: findings.lines, errors: folded.iter().filter(is_error).map(|one| one.first.at).collect() }
    }

    pub fn clues(&self, one: &Folded<'_>) -> Features<Clue> {
        let (finding, signature) = (one.first, &one.signature);
        let mut clues = Features::default();
        let is_stack = signature.kind == SignatureKind::Stack;
        match finding.severity {
            _ if is_stack => {
                clues.flag(if one.substance > 0 { Clue::TellingStack } else { Clue::ExplainedStack }, true)
            }
            Some(Severity::Fatal) => clues.flag(Clue::Fatal, true),
            Some(Severity::Error) => clues.flag(Clue::Error, true),
            Some(Severity::Trouble) => clues.flag(Clue::Trouble, true),
            Some(Severity::Warning) => clues.flag(Clue::Warning, true),
            None => {}
        }
        for (shape, clue) in [
            (Shape::Labelled, Clue::Labelled),
            (Shape::Diagnostic, Clue::Diagnostic),
            (Shape::Exception, Clue::Exception),
            (Shape::FailedTest, Clue::FailedTest),
            (Shape::Assertion, Clue::Assertion),
            (Shape::Heading, Clue::Heading),
            (Shape::Aftermath, Clue::Aftermath),
            (Shape::Advice, Clue::Advice),
            (Shape::Routine, Clue::Routine),
            (Shape::Code, Clue::Code),
        ] {
            clues.flag(clue, finding.shapes.has(shape));
        }
        for (role, clue) in [
            (Role::RootCause, Clue::RootCause),
            (Role::Consequence, Clue::Consequence),
            (Role::Detail, Clue::Detail),
            (Role::Quoted, Clue::Quoted),
            (Role::Bystander, Clue::Bystander),
        ] {
            clues.flag(clue, finding.role == role);
        }
        clues.flag(Clue::Weak, signature.weak);
        clues.flag(Clue::Block, finding.kind == SignatureKind::Block);
        clues.flag(Clue::LastLine, finding.kind == SignatureKind::LastLine);
        clues.flag(Clue::Odd, one.is_odd);
        clues.flag(Clue::Red, self.lines[finding.at].red);
        clues.set(Clue::Substance, one.substance.min(6) as f32 / 6.0);
        clues.set(Clue::Repeats, (signature.count as f32).ln());
        clues.set(Clue::FromEnd, (1.0 + (self.lines.len() - one.last.at) as f32 / 50.0).ln());
        let above = |at| self.errors.partition_point(|&error| error < at);
        clues.set(Clue::Follows, ((above(finding.at) - above(finding.at.saturating_sub(40))) as f32).ln_1p());
        clues
    }
}

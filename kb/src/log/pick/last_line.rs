//! Where a log stops without an error, or a step fails without one, its last distinctive line is all there is.

use crate::log::{
    SignatureKind,
    cues::Severity,
    finding::{Finding, Findings},
    lines::{Line, Voice},
    shapes::Shape,
    vocabulary::{is_filler, is_generic},
};

/// How many lines are looked back over.
const REACH: usize = 40;

pub fn find(findings: &mut Findings<'_>) {
    let lines = findings.lines;
    let is_aftermath = |found: &&Finding| found.shapes.has(Shape::Aftermath);
    let says_why = |found: &Finding| found.severity >= Some(Severity::Error) && !found.shapes.has(Shape::Aftermath);
    let end = match findings.found.iter().filter(is_aftermath).map(|found| found.at).min() {
        Some(failure) => failure,
        None if findings.found.iter().any(says_why) || !is_a_log(lines) => return,
        None => lines.len(),
    };
    let mut printed = (0..end).rev().take(REACH).filter(|&at| is_output(&lines[at])).peekable();
    let ended_well = end == lines.len() && printed.clone().take(3).any(|at| Shape::Success.fits(lines[at].text));
    if let Some(at) =
        printed.find(|&at| is_distinctive(lines[at].text)).filter(|&at| !ended_well && !findings.is_taken(at))
    {
        findings.found.push(Finding { severity: None, ..Finding::new(at, SignatureKind::LastLine, lines[at].text) });
    }
}

/// A question in a person's words has no last line. Among such words, only what a program clearly printed counts.
fn is_a_log(lines: &[Line<'_>]) -> bool {
    let written = lines.iter().filter(|line| !line.text.is_empty());
    let by = |voice| written.clone().filter(|line| line.voice == voice).count();
    if by(Voice::Person) > 0 { by(Voice::Program) >= 2 } else { by(Voice::Program) > 0 || by(Voice::Unknown) >= 3 }
}

fn is_output(line: &Line<'_>) -> bool {
    !line.text.is_empty() && line.voice != Voice::Person && !Shape::Code.fits(line.text)
}

fn is_distinctive(text: &str) -> bool {
    let words = text.split(|c: char| !c.is_alphanumeric());
    let telling =
        |word: &&str| word.len() > 2 && word.chars().all(char::is_alphabetic) && !is_filler(word) && !is_generic(word);
    text.contains(' ') && words.filter(telling).count() >= 2
}

//! Open MPI's report of a failed call. Its lines start with stars, and only one of them says what was wrong.

use super::Block;
use crate::{
    log::{
        SignatureKind,
        cues::Severity,
        finding::{Finding, Role},
        lines::Line,
        shapes::Shapes,
    },
    patterns,
};

patterns! {
    HEADLINE = r"^\*\*\* (?:An error occurred in (\w+)|The (\w+)\(\) function was (called .*))";
    CLASS = r"^\*\*\* (MPI_ERR_\w+:.*)";
}

pub fn read(lines: &[Line<'_>]) -> Option<Block> {
    let first = lines.first().filter(|line| line.text.starts_with("*** "))?;
    let headline = HEADLINE.captures(first.text)?;
    let goes_on = |line: &&Line<'_>| {
        line.text.starts_with("*** ") && line.origin == first.origin && !HEADLINE.is_match(line.text)
    };
    let body: Vec<_> = lines[1..].iter().take(8).take_while(goes_on).collect();
    let call = headline.get(1).or(headline.get(2))?.as_str();
    let cause = headline.get(3).or_else(|| body.iter().find_map(|line| CLASS.captures(line.text)?.get(1)));
    // The call is shown as a speaker: one mistake is the same in any call.
    let finding = match cause {
        Some(cause) => {
            let message = format!("{call}: {}", cause.as_str());
            Finding {
                severity: Some(Severity::Fatal),
                role: Role::RootCause,
                ..Finding::new(0, SignatureKind::Block, message)
            }
        }
        None => Finding {
            role: Role::Consequence,
            shapes: Shapes::of(first.text),
            ..Finding::new(0, SignatureKind::Block, first.text)
        },
    };
    Some(Block { length: 1 + body.len(), findings: vec![finding] })
}

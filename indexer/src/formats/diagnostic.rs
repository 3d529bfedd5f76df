//! What a format reports in place of a record.
//!
//! Messy input does not stop a run. A format passes on what it could read, and a diagnostic for everything else, so
//! that nothing is dropped without the user being told.

use std::{fmt, io};

/// What to do about skipped files, by the start of the reason. The other reasons need no action, or name it themselves.
const ADVICE: [(&str, &str); 6] = [
    (
        "not a thread",
        "If they hold support history, name their format with --format, or convert them to thread JSON Lines.",
    ),
    ("JSON that holds no thread", "Convert them to thread JSON Lines."),
    ("a list of topics", "Export each topic, or add the forum's address with `seenit source add`."),
    ("a webhook's body", "Add the service's address with `seenit source add`."),
    ("posts without their topic", "Export each topic or issue whole."),
    ("a web page without posts", "For a user guide, use --format docs."),
];

/// Returns what to do about the files that were skipped for `reason`, or nothing.
pub fn advice_on_skipping(reason: &str) -> &'static str {
    ADVICE.iter().find(|(start, _)| reason.starts_with(start)).map_or("", |(_, advice)| advice)
}

/// Why a file or a record was not indexed, or was indexed with some loss.
#[derive(Debug)]
pub enum Diagnostic {
    /// The input holds nothing to index, which is not an error. The reason is a key in the output of `index --json`.
    Skipped(&'static str),
    /// The input was indexed despite a problem.
    Warning(&'static str),
    /// The input should have been indexed, but could not be read.
    Unreadable(Unreadable),
}

/// Where and why an input could not be read.
#[derive(Debug, PartialEq, Eq)]
pub struct Unreadable {
    /// The line's number, from 1, if the cause lies in one place.
    pub line: Option<usize>,
    pub cause: String,
}

impl Unreadable {
    pub(super) fn at(line: usize, cause: impl fmt::Display) -> Self {
        Self { line: Some(line), cause: cause.to_string() }
    }
}

impl Diagnostic {
    /// Returns the diagnostic for an input that cannot be read, with no line to point to.
    pub fn unreadable(cause: impl fmt::Display) -> Self {
        Self::Unreadable(Unreadable { line: None, cause: cause.to_string() })
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Skipped(message) | Self::Warning(message) => f.write_str(message),
            Self::Unreadable(Unreadable { line: Some(line), cause }) => write!(f, "line {line}: {cause}"),
            Self::Unreadable(Unreadable { cause, .. }) => f.write_str(cause),
        }
    }
}

impl From<Unreadable> for Diagnostic {
    fn from(unreadable: Unreadable) -> Self {
        Self::Unreadable(unreadable)
    }
}

impl From<io::Error> for Diagnostic {
    fn from(cause: io::Error) -> Self {
        Self::unreadable(cause)
    }
}

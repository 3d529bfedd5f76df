//! What trackers have in common: the labels under which they close an issue, and links to the change that fixed it.
//!
//! The labels are listed in `data/distill/resolutions.toml`.

use std::sync::LazyLock;

use jiff::Timestamp;
use seenit_kb::thread::Resolution;
use seenit_logs::{
    pattern::{Regex, built_in, data_file},
    patterns,
};
use serde::Deserialize;

const LABEL_FILE: &str = include_str!("../data/distill/resolutions.toml");

/// The resolution of an issue that a change closed.
const FIXED_LABEL: &str = "Fixed";

patterns! {
    /// A milestone that is a version, unlike "Backlog".
    VERSION = r"[0-9]\.[0-9]";
    /// The address of a commit or a pull request on the usual forges.
    CHANGE_LINK = r#"https?://[^\s<>"'|\]\[)(]+(?:/(?:pull|pulls|pull-requests|merge_requests|changeset|\+)/[0-9]+|/commits?/[0-9a-f]{7,40}|[;?&](?:h|id)=[0-9a-f]{7,40}|[;?&]rev(?:ision)?=[0-9]+|svn\.[a-z.]+/r[0-9]+)\b"#;
}

/// What the label of a closed issue means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Closure {
    /// The software was changed.
    Fixed,
    /// The work is over, which need not mean that anything was fixed.
    Done,
    /// It was closed without a fix.
    Declined,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LabelFile {
    fixed: Vec<String>,
    done: Vec<String>,
    declined: Vec<String>,
}

static LABELS: LazyLock<[(Closure, Regex); 3]> = LazyLock::new(|| {
    let LabelFile { fixed, done, declined } = data_file(LABEL_FILE);
    [(Closure::Fixed, fixed), (Closure::Done, done), (Closure::Declined, declined)]
        .map(|(closure, labels)| (closure, built_in(&format!("(?i)^(?:{})$", labels.join("|")))))
});

impl Closure {
    /// Returns `None` for a label that we do not know.
    pub fn of(label: &str) -> Option<Self> {
        let label = label.trim().trim_end_matches('.').replace('_', " ");
        LABELS.iter().find(|(_, pattern)| pattern.is_match(&label)).map(|(closure, _)| *closure)
    }
}

/// Returns the resolution of an issue that the commit or the pull request at the link `change` has closed.
pub fn fixed_by(change: String, milestone: &str, closed: Option<Timestamp>) -> Resolution {
    let versions = if VERSION.is_match(milestone) { vec![milestone.trim().to_owned()] } else { Vec::new() };
    Resolution { label: FIXED_LABEL.to_owned(), versions, change: Some(change), created: closed }
}

pub fn is_declined(label: &str) -> bool {
    Closure::of(label) == Some(Closure::Declined)
}

/// Returns the first link in `text` that leads to a commit or a pull request.
pub fn change_link(text: &str) -> Option<&str> {
    Some(CHANGE_LINK.find(text)?.as_str())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_is_known_only_as_a_whole() {
        for label in
            ["Won't Fix", "Won’t Do", "WONTFIX", "Not A Problem", "not_planned", "Cannot Reproduce", "Duplicate"]
        {
            assert!(is_declined(label), "{label}");
        }
        assert_eq!([Closure::of("Fixed."), Closure::of("Done")], [Some(Closure::Fixed), Some(Closure::Done)]);
        assert_eq!([Closure::of("Removed the duplicate"), Closure::of("Escalated")], [None, None]);
    }

    #[test]
    fn only_a_commit_or_a_pull_request_is_a_change() {
        for link in [
            "https://code.example/lab/solver/pull/12",
            "https://code.example/lab/solver/-/merge_requests/3",
            "https://code.example/lab/solver/commit/0123abcd",
            "https://git.example/?p=solver.git;h=0123abc",
        ] {
            assert_eq!(change_link(&format!("Merged [here|{link}].")), Some(link));
        }
        assert_eq!(change_link("See https://code.example/lab/solver/issues/12."), None);
    }
}

//! Reports and counts the files and records that `index` could not use.
//!
//! Everything is counted, but a badly damaged file must not flood the terminal. So each file gets a limited number of
//! messages, and none of them twice. Of the files that are skipped for one cause, only the first few are named.

use std::collections::BTreeMap;

use indicatif::ProgressBar;
use seenit_indexer::formats::{Diagnostic, Unreadable};
use seenit_logs::text::printable;
use serde::Serialize;

use crate::render::warn;

const MAX_MESSAGES_PER_FILE: usize = 50;
const MAX_FILES_PER_CAUSE: usize = 3;
/// Beyond this, the messages would push the first of them off the screen, and those show the cause best.
const MAX_NAMED_UNREADABLE: usize = 100;

#[derive(Default, Serialize)]
pub struct DiagnosticCounts {
    /// How many files were skipped, for each reason.
    pub skipped: BTreeMap<&'static str, usize>,
    /// How many files and records could not be read.
    pub unreadable: usize,
    /// How many files were indexed despite each problem.
    pub warnings: BTreeMap<&'static str, usize>,
}

pub struct DiagnosticReporter<'a> {
    counts: DiagnosticCounts,
    /// The bar that must be hidden while a message is printed.
    progress: &'a ProgressBar,
    current_file: String,
    /// The messages that there have been about the current file.
    messages: Vec<String>,
}

impl<'a> DiagnosticReporter<'a> {
    pub fn new(progress: &'a ProgressBar) -> Self {
        Self { counts: DiagnosticCounts::default(), progress, current_file: String::new(), messages: Vec::new() }
    }

    pub fn report(&mut self, file: &str, diagnostic: &Diagnostic) {
        if self.current_file != file {
            self.current_file = file.to_owned();
            self.messages.clear();
        }
        let message = describe(file, diagnostic);
        let is_repeated = self.messages.contains(&message);
        let (count, max_named) = match diagnostic {
            Diagnostic::Warning(_) if is_repeated => return,
            Diagnostic::Warning(text) => (self.counts.warnings.entry(text).or_default(), MAX_FILES_PER_CAUSE),
            Diagnostic::Skipped(reason) => (self.counts.skipped.entry(reason).or_default(), MAX_FILES_PER_CAUSE),
            Diagnostic::Unreadable(_) => (&mut self.counts.unreadable, MAX_NAMED_UNREADABLE),
        };
        *count += 1;
        let is_file_spent = self.messages.len() > MAX_MESSAGES_PER_FILE;
        if is_repeated || (is_file_spent && !matches!(diagnostic, Diagnostic::Warning(_))) {
            return;
        }
        if *count > max_named {
            tracing::debug!("{}", printable(&message));
        } else if self.messages.len() == MAX_MESSAGES_PER_FILE {
            self.progress.suspend(|| warn(format_args!("{file}: further problems in this file are not listed")));
        } else {
            self.progress.suspend(|| warn(&message));
        }
        self.messages.push(message);
    }

    pub fn into_counts(self) -> DiagnosticCounts {
        self.counts
    }
}

fn describe(file: &str, diagnostic: &Diagnostic) -> String {
    match diagnostic {
        Diagnostic::Skipped(reason) => format!("{file}: skipped: {reason}"),
        Diagnostic::Warning(text) => format!("{file}: {text}"),
        Diagnostic::Unreadable(Unreadable { line: Some(line), cause }) => format!("{file}:{line}: {cause}"),
        Diagnostic::Unreadable(Unreadable { line: None, cause }) => format!("{file}: {cause}"),
    }
}

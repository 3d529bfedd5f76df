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
pub const MAX_FILES_PER_CAUSE: usize = 3;

#[derive(Default, Serialize)]
pub struct DiagnosticCounts {
    /// How many files were skipped, for each reason.
    pub skipped: BTreeMap<&'static str, usize>,
    /// How many files and records could not be read.
    pub unreadable: usize,
    /// How many files had each cause of that. A cause that names a place in the file is given without it.
    #[serde(skip)]
    pub unreadable_files: BTreeMap<String, usize>,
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
    /// The causes under which the current file has been counted as unreadable.
    causes: Vec<String>,
}

impl<'a> DiagnosticReporter<'a> {
    pub fn new(progress: &'a ProgressBar) -> Self {
        Self {
            counts: DiagnosticCounts::default(),
            progress,
            current_file: String::new(),
            messages: Vec::new(),
            causes: Vec::new(),
        }
    }

    pub fn report(&mut self, file: &str, diagnostic: &Diagnostic) {
        if self.current_file != file {
            self.current_file = file.to_owned();
            self.messages.clear();
            self.causes.clear();
        }
        let message = describe(file, diagnostic);
        let is_repeated = self.messages.contains(&message);
        let files_with_cause = match diagnostic {
            Diagnostic::Warning(_) if is_repeated => return,
            Diagnostic::Warning(text) => count_one_more(&mut self.counts.warnings, text),
            Diagnostic::Skipped(reason) => count_one_more(&mut self.counts.skipped, reason),
            Diagnostic::Unreadable(unreadable) => self.count_unreadable(unreadable),
        };
        let is_file_spent = self.messages.len() > MAX_MESSAGES_PER_FILE;
        if is_repeated || (is_file_spent && !matches!(diagnostic, Diagnostic::Warning(_))) {
            return;
        }
        if files_with_cause > MAX_FILES_PER_CAUSE {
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

    /// Returns how many files have had its cause.
    fn count_unreadable(&mut self, unreadable: &Unreadable) -> usize {
        self.counts.unreadable += 1;
        let cause = unreadable.cause.split(" at line ").next().unwrap_or_default().to_owned();
        if self.causes.contains(&cause) || self.causes.len() > MAX_MESSAGES_PER_FILE {
            return self.counts.unreadable_files.get(&cause).copied().unwrap_or_default();
        }
        self.causes.push(cause.clone());
        count_one_more(&mut self.counts.unreadable_files, cause)
    }
}

fn count_one_more<K: Ord>(counts: &mut BTreeMap<K, usize>, key: K) -> usize {
    *counts.entry(key).and_modify(|count| *count += 1).or_insert(1)
}

fn describe(file: &str, diagnostic: &Diagnostic) -> String {
    match diagnostic {
        Diagnostic::Skipped(reason) => format!("{file}: skipped: {reason}"),
        Diagnostic::Warning(text) => format!("{file}: {text}"),
        Diagnostic::Unreadable(Unreadable { line: Some(line), cause }) => format!("{file}:{line}: {cause}"),
        Diagnostic::Unreadable(Unreadable { line: None, cause }) => format!("{file}: {cause}"),
    }
}

//! The summary that ends a run of `index`: what was read, what was not and why, and what to do about each cause.

use std::io;

use seenit_engine::ingest::{Gaps, Tally};
use seenit_indexer::formats::advice_on_skipping;
use seenit_kb::source::SourceSummary;
use seenit_logs::{redact::remove_secrets, text::counted};
use serde::Serialize;

use super::diagnostics::{DiagnosticCounts, MAX_FILES_PER_CAUSE};
use crate::render::{self, TerminalText, TextStyle};

/// The result of a run, which is also the output of `index --json`.
#[derive(Serialize)]
pub struct IndexReport {
    #[serde(flatten)]
    pub tally: Tally,
    #[serde(flatten)]
    pub diagnostics: DiagnosticCounts,
    #[serde(flatten)]
    pub gaps: Gaps,
    pub removed: usize,
    pub replaced_articles: Vec<String>,
    pub source: SourceSummary,
}

impl IndexReport {
    /// What was erased earlier stays out on purpose, so it counts as found.
    pub fn has_found_nothing(&self) -> bool {
        self.threads() + self.tally.erased == 0
    }

    pub fn print(&self) -> io::Result<()> {
        let Tally { new, updated, unchanged, .. } = self.tally;
        let mut out = TerminalText::new();
        let headline =
            format!("Read {}: {new} new, {updated} updated, {unchanged} unchanged.", counted(self.threads(), "thread"));
        out.paragraph(0, TextStyle::Strong, &headline);
        if self.removed > 0 {
            out.paragraph(
                0,
                TextStyle::Plain,
                &format!("Removed {} that the guide no longer has.", counted(self.removed, "page")),
            );
        }
        if !self.replaced_articles.is_empty() {
            let ids = self.replaced_articles.join(", ");
            out.paragraph(
                0,
                TextStyle::Plain,
                &format!("Answers now show your own article in place of the built-in {ids}."),
            );
        }
        self.add_skipped(&mut out);
        self.add_gaps(&mut out);
        render::source::add_summary(&mut out, &self.source);
        out.print()
    }

    fn threads(&self) -> usize {
        self.tally.new + self.tally.updated + self.tally.unchanged
    }

    fn add_skipped(&self, out: &mut TerminalText) {
        let Tally { erased, superseded, orphans, .. } = self.tally;
        let mut add = |count, noun, cause: &str, advice: &str| {
            add_caution(out, count, format!("Skipped {}: {cause}. {advice}", counted(count, noun)));
        };
        for (reason, &count) in &self.diagnostics.skipped {
            add(count, "file", reason, advice_on_skipping(reason));
        }
        add(
            self.diagnostics.unreadable,
            "input",
            "unreadable, as named above",
            "Mend those and index again, which makes no copies.",
        );
        add(
            orphans,
            "post",
            "in reply to a thread that is neither in these files nor in the source",
            "Index the file with the opening posts too.",
        );
        add(erased, "record", "erased earlier", "");
        add(
            superseded,
            "thread",
            "replaced by a later one with the same id",
            "If they differ, give each export a --source of its own.",
        );
        // The messages above have named all files of the other causes.
        for (cause, &count) in
            self.diagnostics.unreadable_files.iter().filter(|(_, count)| **count > MAX_FILES_PER_CAUSE)
        {
            add_caution(
                out,
                count,
                format!("In {}, which -v names: {}.", counted(count, "unreadable file"), remove_secrets(cause)),
            );
        }
        for (warning, &count) in &self.diagnostics.warnings {
            add_caution(out, count, format!("In {}: {warning}.", counted(count, "file")));
        }
    }

    fn add_gaps(&self, out: &mut TerminalText) {
        let Gaps { empty_problems, undated, unlinked, recovered_problems } = self.gaps;
        if recovered_problems > 0 {
            let questions = counted(recovered_problems, "question");
            out.paragraph(
                0,
                TextStyle::Plain,
                &format!("Recovered {questions} that the archive has lost, from the replies' quotations."),
            );
        }
        let mut add = |count, lack: &str, advice: &str| {
            add_caution(out, count, format!("No {lack} in {}. {advice}", counted(count, "case")))
        };
        add(
            empty_problems,
            "problem text",
            "Such a case is found only by its title and its replies. If pipermail scrubbed the mails, add the archive's address with `seenit source add`, which fetches them.",
        );
        add(undated, "date", "Answers cannot tell how old such a fix is.");
        add(unlinked, "link", "To link them, index again with --link or --base-url.");
    }
}

fn add_caution(out: &mut TerminalText, count: usize, text: String) {
    if count > 0 {
        out.paragraph(0, TextStyle::Caution, text.trim_end());
    }
}

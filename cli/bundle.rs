//! Writes what a ticket needs into one text: the job's facts, the error in context, the stacks and the loaded modules.

use std::{env, fs};

use anyhow::Context;
use seenit_kb::answer::Answer;
use seenit_logs::{
    Reading, main_error,
    redact::{mask_personal, remove_secrets},
    text::{fenced, head, printable},
};

use crate::{args::failures::BundleArgs, render::warn};

const LINES_AROUND_ERROR: usize = 15;
const LAST_LINES: usize = 20;
const MAX_LINE_BYTES: usize = 500;

#[derive(Default)]
pub struct Bundle(String);

impl Bundle {
    pub fn add(&mut self, heading: &str, text: &str) {
        if !text.trim().is_empty() {
            self.0 += &format!("## {heading}\n\n{}\n\n", fenced(text.trim_end()));
        }
    }

    /// Adds the lines around the log's leading error, and its end.
    pub fn add_log(&mut self, reading: &Reading) {
        let lines: Vec<&str> = reading.text.lines().collect();
        let error = main_error(&reading.signatures)
            .or(reading.signatures.first())
            .and_then(|error| error.example.lines().next());
        let position =
            error.and_then(|error| lines.iter().position(|line| line.contains(error.trim_end_matches('…').trim())));
        let mut excerpt = String::new();
        for (index, line) in lines.iter().enumerate() {
            if index + LAST_LINES >= lines.len()
                || position.is_some_and(|error| error.abs_diff(index) <= LINES_AROUND_ERROR)
            {
                excerpt += &format!("{}\n", head(&mask_personal(line), MAX_LINE_BYTES));
            } else if !excerpt.ends_with("[…]\n") {
                excerpt += "[…]\n";
            }
        }
        self.add("Output", &excerpt);
    }

    /// Names the case that was found, which saves a helper from suggesting it again.
    pub fn add_answer(&mut self, answer: &Answer) {
        if let Some(case) = answer.matched_case() {
            // The title of a ticket may be for staff only.
            self.add("What seenit found", &format!("case {}", case.id));
        }
    }

    /// `modules` has the form of the variable `LOADEDMODULES`.
    pub fn add_modules(&mut self, heading: &str, modules: Option<&str>) {
        self.add(heading, &modules.filter(|modules| !modules.is_empty()).unwrap_or("none").replace(':', "\n"));
    }

    pub fn add_own_modules(&mut self, heading: &str) {
        self.add_modules(heading, env::var("LOADEDMODULES").ok().as_deref());
    }

    pub fn write(&self, args: &BundleArgs) -> anyhow::Result<()> {
        let Some(file) = &args.file else { return Ok(()) };
        let text = printable(&mask_personal(&remove_secrets(&self.0))).into_owned();
        fs::write(file, text).with_context(|| format!("cannot write {}", file.display()))?;
        warn(format_args!("the text for a ticket is in {}. Read it before you send it", file.display()));
        Ok(())
    }
}

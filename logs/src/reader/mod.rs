//! Reads a log, or a message with a log in it, and says what went wrong.
//!
//! A log goes through these steps, each in a module of its own:
//!
//! 1. [`prefilter`] reduces it to an excerpt of bounded size.
//! 2. [`clean`] removes escape codes, overwritten progress bars and secrets.
//! 3. [`split`] takes off prefixes, puts each rank's lines together, and tells prose from program output.
//! 4. The detectors [`stacks`], [`blocks`], [`messages`] and [`last_line`] record each occurrence of an error. They run
//!    in that order, and the lines that one claims are skipped by the next. [`wrappers`] then takes out the lines that
//!    one program passed on from another.
//! 5. [`grouping`] gives each occurrence a [`Signature`], and merges those with the same fingerprint.
//! 6. [`ranking`] puts the signature that best explains the failure first.
//!
//! If somebody has said which lines are the error, [`pointed_out`] has a say in steps 4 and 6.
//!
//! Apart from that, [`environment`] lists the products, versions and settings that the text names. The word lists and
//! most patterns are in the crate's `data` folder, with examples that the tests run.

mod blocks;
mod clean;
mod codes;
mod environment;
mod fingerprint_key;
mod forms;
mod grouping;
mod last_line;
mod line;
mod mask;
mod messages;
mod multiline;
mod pointed_out;
mod prefilter;
mod prefix;
mod prose;
mod ranking;
mod scan;
mod severity;
mod signature;
mod site;
mod split;
mod stacks;
#[cfg(test)]
mod tests;
mod vocabulary;
mod wrappers;

use std::{
    collections::BTreeMap,
    io::{self, Read},
};

pub use codes::{exit_statuses, have_different_codes, names_common_errno, names_uncommon_signal};
pub use environment::{Component, ComponentKind};
pub use mask::{PLACEHOLDER, is_library};
pub use prose::reads_as_prose;
pub use ranking::LEADING_SIGNATURES;
pub use signature::{Fingerprint, Signature, SignatureKind, main_error};
pub use site::{SiteRules, SiteRulesError};
pub use stacks::Stack;
pub use vocabulary::{is_filler, is_generic, is_personal};

use self::{
    clean::CleanLog,
    prefilter::LogExcerpt,
    ranking::{LineFeature, RankedErrors},
    scan::LogScan,
    site::CompiledSiteRules,
};
use crate::{
    escapes::{last_drawn, without_escapes},
    model::{UnknownFeature, Weights},
    redact::remove_secrets,
};

/// A cleaned log above this size has its errors and its environment read in parallel. For a smaller one, handing work
/// to another thread is not worth its cost.
const PARALLEL_ABOVE_BYTES: usize = 256 * 1024;

/// Finds the lines that matter in a log and gives each error a signature.
#[derive(Default)]
pub struct LogReader {
    site: CompiledSiteRules,
    /// Weights that replace the compiled-in ones.
    line_weights: Option<Weights<LineFeature>>,
}

/// What was read from a log.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Reading {
    /// The errors of the log. The one that most likely explains the failure comes first.
    pub signatures: Vec<Signature>,
    /// The distinct stack traces, in the order of their signatures.
    #[doc(hidden)]
    pub stacks: Vec<Stack>,
    /// The products, versions and settings that the log names.
    #[doc(hidden)]
    pub environment: Vec<Component>,
    /// The log without secrets and escape codes. For a large log, this is only the excerpt that was read.
    #[doc(hidden)]
    pub text: String,
    /// Whether a secret was removed from the text.
    #[doc(hidden)]
    pub held_secret: bool,
}

/// Returns whether two messages differ only in the library, module or symbol that they name.
pub fn differ_only_in_names(left: &Signature, right: &Signature) -> bool {
    let Some(left_key) = fingerprint_key::key_without_names(&left.example) else {
        return false;
    };
    fingerprint_key::key_without_names(&right.example) == Some(left_key)
}

impl LogReader {
    /// Reads a log that is in memory.
    pub fn read_text(&self, text: &str) -> Reading {
        // Reading from a slice cannot fail.
        self.read(text.as_bytes()).unwrap_or_default()
    }

    /// Reads a UTF-8 log of any size in bounded memory.
    pub fn read(&self, log: impl Read) -> io::Result<Reading> {
        self.read_pointing_out(log, &[])
    }

    /// Reads a text of which somebody has said that these lines or sentences are the error. Their signatures come first.
    #[doc(hidden)]
    pub fn read_with_errors(&self, text: &str, errors: &[&str]) -> Reading {
        self.read_pointing_out(text.as_bytes(), errors).unwrap_or_default()
    }

    fn read_pointing_out(&self, log: impl Read, pointed_out: &[&str]) -> io::Result<Reading> {
        let log = CleanLog::new(&LogExcerpt::read(log)?);
        let find_errors = || self.find_errors(&log, pointed_out);
        let find_environment = || environment::find(&log.text, self.site.products.as_ref());
        let (errors, environment) = if log.text.len() > PARALLEL_ABOVE_BYTES {
            rayon::join(find_errors, find_environment)
        } else {
            (find_errors(), find_environment())
        };
        Ok(Reading {
            signatures: errors.signatures,
            stacks: errors.stacks,
            environment,
            held_secret: log.held_secret,
            text: log.text,
        })
    }

    /// Returns a reader that also applies a site's own masks, noise lines and products.
    #[doc(hidden)]
    pub fn for_site(rules: &SiteRules) -> Result<Self, SiteRulesError> {
        Ok(Self { site: CompiledSiteRules::new(rules)?, line_weights: None })
    }

    /// Ranks signatures with `weights` in place of the compiled-in ones, so that fitting needs no rebuild.
    #[doc(hidden)]
    pub fn with_line_weights(self, weights: &BTreeMap<String, f32>) -> Result<Self, UnknownFeature> {
        Ok(Self { line_weights: Some(Weights::from_named(weights)?), ..self })
    }

    /// Returns one line without its prefixes and with its variable parts masked.
    #[doc(hidden)]
    pub fn mask_line(&self, line: &str) -> String {
        let plain = without_escapes(line);
        let redacted = remove_secrets(last_drawn(&plain));
        mask::mask(prefix::strip(&redacted).message, &self.site)
    }

    fn find_errors(&self, log: &CleanLog, pointed_out: &[&str]) -> RankedErrors {
        let lines = split::into_lines(log, &self.site);
        let mut scan = LogScan::new(&lines);
        stacks::detect(&mut scan);
        blocks::detect(&mut scan);
        messages::detect(&mut scan);
        if !pointed_out.is_empty() {
            pointed_out::detect(&mut scan, pointed_out);
        }
        last_line::detect(&mut scan);
        wrappers::unwrap_all(&mut scan);
        scan.occurrences.sort_by_key(|occurrence| occurrence.position);
        let groups = grouping::group(&scan, &self.site);
        let mut ranked = ranking::rank(&scan, &groups, &self.site, self.line_weights.as_ref());
        if !pointed_out.is_empty() {
            pointed_out::lead_with(&mut ranked.signatures, &lines, pointed_out);
        }
        ranked
    }
}

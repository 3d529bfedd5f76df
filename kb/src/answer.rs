//! What a question gets back, before any surface renders it.
//!
//! An [`Answer`] is also the JSON that `ask --json` prints and the HTTP API returns, so its field names are fixed. The
//! methods hold the choices about wording and selection that all surfaces share.

use std::{collections::BTreeMap, fmt};

use jiff::Timestamp;
use seenit_logs::{Component, Signature, SignatureKind, redact::mask_personal_in};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    advice::Advice,
    case::{Case, Quote, Support},
    exit_hint::ExitHint,
    id::CaseId,
    notice::Notice,
    options::Listing,
    rating::Rating,
};

/// The confidence from which the verdict is `match`.
pub const MATCH_CONFIDENCE: f32 = 0.6;

/// At most this many signatures are repeated to the asker.
const MAX_KEY_SIGNATURES: usize = 3;

/// The answer to one question.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Answer {
    pub verdict: Verdict,
    /// The errors that were read from the question, with the most important first.
    pub signatures: Vec<Signature>,
    /// The products, versions and settings that the question names.
    pub environment: Vec<Component>,
    /// The cases that were found, with the best first.
    pub matches: Vec<Match>,
    /// The notices that staff have pinned to the error.
    #[serde(default)]
    pub notices: Vec<Notice>,
    /// What a helper asked for in one of these cases, if none of them has a fix.
    #[serde(default)]
    pub next_step: Option<Quote>,
    /// What the log's signal or exit code usually means, if the verdict is not `match`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub exit_hint: Option<ExitHint>,
    /// How to get the stacks, if the question tells of a hang and has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hang_hint: Option<String>,
    /// Whom to ask at this site, if nothing was found.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub support: Option<Support>,
    /// Why the verdict is not `match`.
    #[schema(value_type = Option<String>)]
    pub reason: Option<NoMatchReason>,
    /// What a search for words found. An answer to a question does not have it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub search: Option<SearchSummary>,
    /// The site's language model has judged the cases, and the verdict rests on its ratings.
    #[serde(default, rename = "rated", skip_serializing_if = "std::ops::Not::not")]
    pub is_rated: bool,
}

/// What is particular to the answer to a search.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct SearchSummary {
    /// How many cases hold all the words and phrases.
    pub cases_with_words: usize,
    /// The words that were searched for, if a typo was corrected.
    pub corrected: Option<String>,
}

/// How well the best case fits the question.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// It is probably the same problem, solved or not.
    Match,
    /// It is worth showing to someone who asked.
    Related,
    None,
}

/// A case that was found, with the grounds for showing it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Match {
    #[serde(flatten)]
    pub case: Case,
    /// How likely this is the same problem, from 0 to 1.
    pub confidence: f32,
    /// What the case shares with the question and how it differs, in short phrases.
    pub because: Vec<String>,
    /// The question's line beside the case's line.
    pub lines: Option<LinePair>,
    /// The id of the best case of the same problem.
    pub group: CaseId,
    /// How often the error that it shares with the question was reported, if more than once.
    #[serde(default)]
    pub seen: Option<Seen>,
    /// How often its remedy worked, if several of the cases that were found tell of this problem's remedies.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub worked_for: Option<WorkedFor>,
    /// The products of which the case had another release than the question names. Its fix may then be stale.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_versions: Vec<OtherVersion>,
    /// What the site's language model makes of it, if that was asked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rating: Option<Rating>,
    /// What speaks strongly against it.
    #[serde(skip)]
    pub doubt: Option<Doubt>,
    /// The features that it was ranked by. They are present only with `--explain`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub features: Option<BTreeMap<String, f32>>,
}

/// How often an error was reported, and when it was last reported.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Seen {
    pub times: usize,
    #[schema(value_type = Option<String>, format = DateTime)]
    pub last: Option<Timestamp>,
}

/// How many cases of one problem a remedy solved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct WorkedFor {
    pub times: usize,
    /// The cases that were solved in any way, and those in which this remedy was tried in vain.
    pub of: usize,
}

/// A product of which a case and the question name different releases.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct OtherVersion {
    pub product: String,
    pub theirs: String,
    pub yours: String,
}

/// An error line of the question, and the line of a case that is most like it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct LinePair {
    pub yours: String,
    pub theirs: String,
}

/// Why the verdict is not `match`. In JSON it is the sentence that `Display` writes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", from = "String")]
pub enum NoMatchReason {
    /// No case was retrieved at all.
    NoSharedWord,
    /// The best case has only this confidence.
    LowConfidence(f32),
    /// There is this doubt about the best case.
    Doubt(Doubt),
    /// The site's language model takes no case for the same problem.
    RatedAsOther,
    /// A sentence as it was read from JSON. It is not parsed, because the server may be another release.
    Received(String),
}

/// What speaks strongly against a case, however well its words fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    /// The question shares only lines that many unrelated failures print.
    OnlyGenericError,
    /// The case is about another error than the question.
    OtherError,
    /// The case has the question's error with another library, symbol or code.
    OtherName,
    /// They share no error, and only a few words.
    FewWords,
    /// The question is a log in which nothing failed.
    NoFailure,
    /// People have said that the case did not help.
    VotedDown,
    /// Another article declares a longer error in the same words of the question.
    CloserArticle,
    /// The article's error is secondary or harmless, and the question has another one too.
    SecondaryError,
    /// The article is about a line that good runs print too, and the question is more than that line.
    HarmlessLine,
    /// Only an article's descriptions speak for it, and the words that fit may be a program's.
    OnlyWords,
}

impl Answer {
    /// The first case, if the verdict is `match`.
    pub fn matched_case(&self) -> Option<&Case> {
        self.matches.first().filter(|_| self.verdict == Verdict::Match).map(|best| &best.case)
    }

    /// Returns the answer to a search for the id of `case`.
    pub fn for_id(case: Case) -> Self {
        Self {
            verdict: Verdict::Match,
            signatures: Vec::new(),
            environment: Vec::new(),
            matches: vec![Match::plain(case, "it has this id")],
            notices: Vec::new(),
            next_step: None,
            exit_hint: None,
            hang_hint: None,
            support: None,
            reason: None,
            search: Some(SearchSummary { cases_with_words: 1, corrected: None }),
            is_rated: false,
        }
    }

    /// Returns the sentence that opens the answer.
    pub fn headline(&self) -> String {
        match (self.verdict, self.search.as_ref().map(|search| search.cases_with_words)) {
            (Verdict::Related, Some(1)) => "One case holds these words.".to_owned(),
            (Verdict::Related, Some(count @ 2..)) => format!("{count} cases hold these words."),
            (verdict, _) => verdict.headline().to_owned(),
        }
    }

    /// Adds the notices that are pinned to the question's error.
    ///
    /// An error with a notice is a known one whatever the cases say, so the verdict becomes `match`. Cases that are
    /// merely related would then pass for matches, and are dropped.
    pub fn add_notices(&mut self, notices: Vec<Notice>, listing: Listing) {
        if notices.is_empty() {
            return;
        }
        if listing != Listing::All {
            self.matches.retain(|matched| matched.confidence >= MATCH_CONFIDENCE);
        }
        if self.matches.is_empty() {
            self.next_step = None;
        }
        self.verdict = Verdict::Match;
        self.reason = None;
        self.exit_hint = None;
        self.notices = notices;
    }

    /// Takes a case out, with those that only repeat it. The verdict is then no surer than the best case that is left.
    pub fn remove(&mut self, id: &CaseId) {
        let Some(removed) = self.matches.iter().find(|matched| matched.case.id == *id).cloned() else { return };
        self.matches.retain(|matched| matched.case.id != *id && !matched.repeats(&removed));
        match self.matches.first() {
            _ if !self.notices.is_empty() => {}
            None => self.verdict = Verdict::None,
            Some(best) if best.confidence < MATCH_CONFIDENCE => self.verdict = Verdict::Related,
            Some(_) => {}
        }
    }

    /// Returns whether there is neither a case nor a notice to show.
    pub fn is_empty(&self) -> bool {
        self.matches.is_empty() && self.notices.is_empty()
    }

    /// Returns the matches for a person to read. Of the cases of one problem, these are the first and those with a fix
    /// of their own.
    pub fn distinct_matches(&self) -> Vec<&Match> {
        let mut distinct = Vec::new();
        for (position, matched) in self.matches.iter().enumerate() {
            if !self.matches[..position].iter().any(|earlier| matched.repeats(earlier)) {
                distinct.push(matched);
            }
        }
        distinct
    }

    /// Returns the few signatures that are worth repeating to the asker: the first, and the next ones up to one that is
    /// weak or only the cause of another.
    pub fn key_signatures(&self) -> &[Signature] {
        let Some((_, rest)) = self.signatures.split_first() else { return &[] };
        let further = rest.iter().take_while(|next| !next.weak && next.kind != SignatureKind::Cause).count();
        &self.signatures[..MAX_KEY_SIGNATURES.min(1 + further)]
    }

    /// Returns advice on what to add to the question for a better chance of an answer.
    pub fn what_to_add(&self) -> &'static str {
        if self.signatures.is_empty() {
            "Add the error message or the end of the log, if there is one."
        } else if self.signatures.iter().all(|signature| signature.weak) {
            "Many failures end like this. Add the lines above it, or a stack trace."
        } else {
            "It may be new. Add the command that you ran and the versions that you use."
        }
    }

    /// Masks e-mail addresses, phone numbers and the user names in home paths, for a public audience.
    pub(crate) fn mask_personal_details(&mut self) {
        for signature in &mut self.signatures {
            signature.mask_personal_details();
        }
        for component in &mut self.environment {
            if let Some(value) = &mut component.value {
                mask_personal_in(value);
            }
        }
        if let Some(next_step) = &mut self.next_step {
            next_step.mask_personal_details();
        }
        for matched in &mut self.matches {
            matched.mask_personal_details();
        }
    }
}

impl Verdict {
    /// Returns the sentence that opens an answer with this verdict.
    pub fn headline(self) -> &'static str {
        match self {
            Self::Match => "Seen before.",
            Self::Related => "Not sure that it is the same, but this may be related.",
            Self::None => "Nothing like it on record.",
        }
    }
}

impl Match {
    /// Makes a sure match for a case that was not compared with the question.
    pub fn plain(case: Case, reason: &str) -> Self {
        Self {
            confidence: 1.0,
            because: vec![reason.to_owned()],
            lines: None,
            group: case.id.clone(),
            seen: None,
            worked_for: None,
            other_versions: Vec::new(),
            rating: None,
            doubt: None,
            features: None,
            case,
        }
    }

    /// Returns one line with the case's outcome, date and source, and how often its problem was seen and its fix worked.
    pub fn status_line(&self) -> String {
        [vec![self.case.status_line()], self.counts()].concat().join(" · ")
    }

    /// Says how often its fix worked and how often its problem was seen, where that is more than once.
    pub fn counts(&self) -> Vec<String> {
        let worked_for = self.worked_for.map(|counts| format!("worked for {} of {}", counts.times, counts.of));
        worked_for.into_iter().chain(self.seen.map(|seen| seen.to_string())).collect()
    }

    /// Returns whether this match has nothing to say that `earlier` does not.
    fn repeats(&self, earlier: &Self) -> bool {
        if self.group != earlier.group {
            return false;
        }
        match (Advice::of_remedy(&self.case), Advice::of_remedy(&earlier.case)) {
            (None, None) => self.case.asked.is_empty() || !earlier.case.asked.is_empty(),
            (None, Some(_)) => true,
            (Some(_), None) => false,
            (Some(advice), Some(earlier_advice)) => advice.is_same_as(&earlier_advice),
        }
    }

    fn mask_personal_details(&mut self) {
        self.case.mask_personal_details();
        if let Some(lines) = &mut self.lines {
            mask_personal_in(&mut lines.yours);
            mask_personal_in(&mut lines.theirs);
        }
        for difference in &mut self.other_versions {
            for text in [&mut difference.product, &mut difference.theirs, &mut difference.yours] {
                mask_personal_in(text);
            }
        }
        for reason in &mut self.because {
            mask_personal_in(reason);
        }
    }
}

impl fmt::Display for OtherVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "that was {} {}, you run {}", self.product, self.theirs, self.yours)
    }
}

impl fmt::Display for Seen {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "seen {} times", self.times)?;
        if let Some(last) = self.last {
            write!(f, ", last in {}", last.strftime("%B %Y"))?;
        }
        Ok(())
    }
}

impl fmt::Display for NoMatchReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoSharedWord => f.write_str("no case shares a word with it"),
            Self::LowConfidence(confidence) => {
                write!(f, "the best case has confidence {confidence:.2}, and a match takes {MATCH_CONFIDENCE}")
            }
            Self::Doubt(doubt) => doubt.fmt(f),
            Self::RatedAsOther => f.write_str("a language model takes none of the closest cases for the same problem"),
            Self::Received(sentence) => f.write_str(sentence),
        }
    }
}

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::OnlyGenericError => "many unrelated failures print the same lines",
            Self::OtherError => "the best case is about another error",
            Self::OtherName => "the best case is about another error of the same kind",
            Self::FewWords => "too few words are shared to be sure",
            Self::NoFailure => "the log shows no failure",
            Self::VotedDown => "several people said that the best case is not it",
            Self::CloserArticle => "another article is about this very message",
            Self::SecondaryError => "the log has another error, which is more likely the cause",
            Self::HarmlessLine => "good runs print this line too",
            Self::OnlyWords => "the words fit, but nothing shows the same failure",
        })
    }
}

impl From<NoMatchReason> for String {
    fn from(reason: NoMatchReason) -> Self {
        reason.to_string()
    }
}

impl From<String> for NoMatchReason {
    fn from(sentence: String) -> Self {
        Self::Received(sentence)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[track_caller]
    fn check(reason: NoMatchReason, sentence: &str) {
        assert_eq!(json!(reason), json!(sentence));
        let received: NoMatchReason = serde_json::from_value(json!(sentence)).unwrap();
        assert_eq!(json!(received), json!(sentence));
    }

    #[test]
    fn a_reason_is_a_sentence_in_json_and_is_passed_on_unchanged() {
        check(NoMatchReason::NoSharedWord, "no case shares a word with it");
        check(NoMatchReason::LowConfidence(0.314), "the best case has confidence 0.31, and a match takes 0.6");
        check(NoMatchReason::Doubt(Doubt::NoFailure), "the log shows no failure");
        check(NoMatchReason::Received("a later release's reason".to_owned()), "a later release's reason");
    }
}

//! Cases, which are what questions are answered with.
//!
//! A case is one problem of a thread and what became of it. It consists of quotes: seenit never composes a fix. This
//! module also has the wording that every surface uses for a case's outcome and cautions.

use std::{fmt, ops::Range, str::FromStr};

use jiff::Timestamp;
use seenit_logs::{
    Component, Signature, Stack,
    redact::{mask_address_in_id, mask_personal_in},
    text::{counted, one_line, shorten},
};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    audience::{Audience, SourceName},
    id::{CaseId, PostId, short_id},
    review::Hold,
};

const MAX_AUTHOR_CHARS: usize = 60;
const MAX_LICENCE_CHARS: usize = 30;
const MAX_RESOLUTION_CHARS: usize = 40;
const SECONDS_PER_YEAR: i64 = 31_557_600;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Case {
    pub id: CaseId,
    pub source: SourceName,
    pub thread: String,
    pub title: String,
    pub url: Option<String>,
    #[schema(value_type = Option<String>, format = DateTime)]
    pub created: Option<Timestamp>,
    pub outcome: Outcome,
    pub problem: Quote,
    pub fix: Option<Quote>,
    /// The parts of the remedy that stand in other posts than `fix`, such as the asker's account of what they did.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub also: Vec<Quote>,
    /// The sentence that confirms the fix.
    pub evidence: Option<Quote>,
    pub cause: Option<Quote>,
    /// The version that the thread or its tracker says has the fix.
    #[serde(default)]
    pub fixed_in: Option<String>,
    /// The label under which a tracker closed the issue, such as "Fixed" or "Won't Fix".
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub resolution: Option<String>,
    /// A link to the commit or the pull request that fixed it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub change: Option<String>,
    /// What to know before following the fix.
    #[serde(default)]
    pub cautions: Vec<Caution>,
    /// It was written as an article, and is not the record of one incident.
    #[serde(default, rename = "article", skip_serializing_if = "std::ops::Not::not")]
    pub is_article: bool,
    /// It is a section of a user guide, and its fix is that section's text.
    #[serde(default, rename = "documentation", skip_serializing_if = "std::ops::Not::not")]
    pub is_documentation: bool,
    /// Who can apply the fix, if an article says so.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub who: Option<Who>,
    /// Whether the failure was provoked and the fix seen to work, if an article says so.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reproduced: Option<bool>,
    /// The article applies whichever library, module or symbol its error names.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub any_name: bool,
    /// The messages that an article says it is about, with `*` for what varies.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub errors: Vec<String>,
    /// How people describe an article's problem without its log.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub descriptions: Vec<String>,
    #[serde(default, skip_serializing_if = "ErrorRole::is_primary")]
    pub error_role: ErrorRole,
    /// Whom to ask at this site, if an article says to ask the administrator. It is never stored.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub support: Option<Support>,
    /// How many sample logs an article has. `signatures` lists the first of each log, then the second, and so on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub samples: Option<usize>,
    /// The name of the language model that picked its quotes from the thread, if one did.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub chosen_by: Option<String>,
    /// When staff chose or wrote the fix.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>, format = DateTime)]
    pub corrected: Option<Timestamp>,
    /// Why staff took it out of all answers, if they did. It may be empty.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub retired: Option<String>,
    /// Why it waits for a review, if it does.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub held: Option<Hold>,
    /// Advice that did not help.
    pub tried: Vec<Quote>,
    /// What helpers asked for.
    pub asked: Vec<Quote>,
    pub environment: Vec<Component>,
    pub signatures: Vec<Signature>,
    pub stacks: Vec<Stack>,
    /// The positions of the posts that discuss this problem.
    #[schema(value_type = Object)]
    pub posts: Range<usize>,
    /// Where the same problem was dealt with. Answers show that case in place of this one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub duplicate_of: Option<Original>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Original {
    /// A thread of the same source, as the source marked it.
    Thread(String),
    Case(CaseId),
}

/// How sure it is that the fix works. The variants are ordered from the surest to the least sure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Accepted,
    Confirmed,
    Workaround,
    Suggested,
    Unresolved,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Caution {
    NeedsRoot,
    /// It deletes data, or turns off a protection.
    Destructive,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Who {
    User,
    #[serde(alias = "admin")]
    Administrator,
}

/// What an article's errors say about a log. The variants are ordered, and an article gives way to any of an earlier one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum ErrorRole {
    /// They say what went wrong.
    #[default]
    Primary,
    /// They only say that something failed.
    Secondary,
    /// Good runs print them too.
    Harmless,
}

/// Where a site's users get help.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Support {
    /// An address, a channel or a sentence.
    pub contact: Option<String>,
    /// A link to the site's documentation.
    pub docs: Option<String>,
}

/// A person's words, and where they stand in the thread.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Quote {
    /// The position for display, from 0.
    pub post: usize,
    #[schema(value_type = String)]
    pub post_id: PostId,
    pub author: Option<String>,
    #[schema(value_type = Option<String>, format = DateTime)]
    pub created: Option<Timestamp>,
    pub text: String,
    /// A link to this very post.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// The terms under which it may be quoted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub licence: Option<String>,
    /// The archive has lost the post, and these words come from a reply that quotes it, perhaps only in part.
    #[serde(default, rename = "recovered", skip_serializing_if = "std::ops::Not::not")]
    pub is_recovered: bool,
}

impl Case {
    /// One line with the outcome, date and source: "confirmed: the asker says that it worked · 2024-03-01 · forum".
    pub fn status_line(&self) -> String {
        let mut parts = vec![format!("{}: {}", self.outcome, self.outcome_basis())];
        parts.extend(self.date_and_age(Timestamp::now()));
        parts.extend(self.named_source().map(ToString::to_string));
        parts.join(" · ")
    }

    /// The date of the case. From a year after its fix, the age follows, as in "2019-03-01 (5 years old)".
    pub fn date_and_age(&self, now: Timestamp) -> Option<String> {
        let created = self.created?;
        let latest = self.corrected.or(self.fix.as_ref().and_then(|fix| fix.created)).unwrap_or(created);
        let years = (now.as_second() - latest.as_second()) / SECONDS_PER_YEAR;
        match usize::try_from(years) {
            Ok(years @ 1..) => Some(format!("{} ({} old)", date(created), counted(years, "year"))),
            _ => Some(date(created)),
        }
    }

    /// The source, if the site gave it its name. The built-in names mean nothing to an asker.
    pub fn named_source(&self) -> Option<&SourceName> {
        let is_built_in = self.source == SourceName::local() || self.source == SourceName::starter();
        if is_built_in || self.is_site_article() { None } else { Some(&self.source) }
    }

    /// Says what the outcome rests on, how a tracker closed the issue, and who can apply the fix.
    pub fn outcome_basis(&self) -> String {
        let basis = match self.reproduced {
            _ if self.retired.is_some() => "retired by staff",
            _ if self.held.is_some() => "waiting for a review",
            _ if self.corrected.is_some() => "checked by staff",
            _ if self.is_documentation => "documentation, not a confirmed fix",
            _ if self.is_attached_error() => "an error that staff attached to another case",
            _ if self.is_site_article() => "written by staff",
            _ if self.is_fixed_by_tracker() => "the tracker records a fix",
            Some(true) if self.fix.is_some() => "reproduced, and the fix was seen to work",
            Some(false) if self.fix.is_some() => "not reproduced, so the fix is untested",
            _ => self.outcome.meaning(),
        };
        let mut parts = vec![basis.to_owned()];
        if let Some(label) = &self.resolution
            && !self.is_fixed_by_tracker()
        {
            parts.push(format!("closed as {}", shorten(&one_line(label), MAX_RESOLUTION_CHARS)));
        }
        match self.who {
            Some(Who::User) => parts.push("a user can apply it".to_owned()),
            Some(Who::Administrator) => parts.push("it takes an administrator".to_owned()),
            None => {}
        }
        parts.join(" · ")
    }

    /// Whether it may stand in an answer, which a retired case may not, nor one that waits for a review.
    pub fn may_answer(&self) -> bool {
        self.retired.is_none() && self.held.is_none()
    }

    /// Whether it was solved and may still stand in an answer.
    pub fn counts_as_solved(&self) -> bool {
        self.outcome.is_solved() && self.may_answer()
    }

    /// The id of the case that answers show for this one.
    pub fn shown_as(&self) -> CaseId {
        match &self.duplicate_of {
            Some(Original::Case(original)) => original.clone(),
            _ => self.id.clone(),
        }
    }

    /// Whether staff wrote it in seenit.
    pub fn is_site_article(&self) -> bool {
        self.is_article && self.source.holds_site_articles()
    }

    /// Whether it is only an error that staff attached to another case.
    pub fn is_attached_error(&self) -> bool {
        self.is_site_article() && self.fix.is_none()
    }

    /// A built-in article names nobody, and its commands need their `USER@HOST`. In one that staff wrote for the public,
    /// the log was masked then, and an address elsewhere is there on purpose.
    pub(crate) fn needs_no_masking(&self) -> bool {
        let is_written_for_public = self.is_article && self.source == SourceName::site_articles(Audience::Public);
        self.source == SourceName::starter() || is_written_for_public
    }

    /// Whether the fix is what a tracker's fields state, and no person's words.
    pub fn is_fixed_by_tracker(&self) -> bool {
        self.fix.as_ref().is_some_and(|fix| fix.post_id.is_from_tracker())
    }

    /// Whether somebody vouches for the fix, and it tells the reader more than that a tracker calls the issue fixed.
    pub fn has_usable_fix(&self) -> bool {
        let is_bare_label = self.is_fixed_by_tracker() && self.fixed_in.is_none() && self.change.is_none();
        self.outcome.is_solved() && !is_bare_label
    }

    /// Whether it is an article that sends the reader to the site's staff, for one of its causes at least.
    pub fn refers_to_administrator(&self) -> bool {
        let is_named = self.fix.as_ref().is_some_and(|fix| fix.text.to_lowercase().contains("administrator"));
        self.is_article && (is_named || self.who == Some(Who::Administrator))
    }

    /// The fix, followed by the other parts of the remedy.
    pub fn remedy(&self) -> impl Iterator<Item = &Quote> {
        self.fix.iter().chain(&self.also)
    }

    /// Every quote that a surface can show of it.
    pub fn quotes(&self) -> impl Iterator<Item = &Quote> {
        let others = self.cause.iter().chain(&self.evidence).chain(&self.tried).chain(&self.asked);
        [&self.problem].into_iter().chain(self.remedy()).chain(others)
    }

    /// A hash of what it says. A form or a button carries it, to act only on the case that its reader saw.
    pub fn revision(&self) -> String {
        let state = format!("{} {:?}", self.outcome, self.retired);
        let texts = self.quotes().map(|quote| quote.text.as_str());
        short_id(&[state.as_str(), &self.title].into_iter().chain(texts).collect::<Vec<_>>())
    }

    /// The case as it stood at `time`, without a fix or a confirmation that came later.
    pub fn as_of(mut self, time: Timestamp) -> Self {
        let is_later = |quote: &Quote| quote.created.is_some_and(|created| created >= time);
        if self.evidence.as_ref().is_some_and(is_later) {
            self.evidence = None;
            if self.outcome != Outcome::Accepted {
                self.outcome = Outcome::Suggested;
            }
        }
        if self.fix.as_ref().is_some_and(is_later) {
            self.fix = None;
            self.outcome = Outcome::Unresolved;
        }
        self.also.retain(|quote| self.fix.is_some() && !is_later(quote));
        self
    }

    /// The link to the fix itself, or else to its thread.
    pub fn link(&self) -> Option<&str> {
        self.fix.as_ref().and_then(|fix| fix.url.as_deref()).or(self.url.as_deref())
    }

    /// The cautions in words. Whatever shows the fix must show this too.
    pub fn warning(&self) -> Option<String> {
        match self.retired.as_deref() {
            Some("") => return Some("this advice no longer holds".to_owned()),
            Some(reason) => return Some(format!("this advice no longer holds: {}", one_line(reason))),
            None => {}
        }
        if self.cautions.is_empty() {
            return None;
        }
        let cautions: Vec<_> = self.cautions.iter().map(|caution| caution.words()).collect();
        Some(format!("this {}", cautions.join(", and ")))
    }

    /// The confirmation, unless the quoted remedy holds it already.
    pub fn evidence_beyond_fix(&self) -> Option<&Quote> {
        self.evidence.as_ref().filter(|evidence| !self.remedy_holds(evidence))
    }

    /// The cause, unless the quoted remedy holds it already.
    pub fn cause_beyond_fix(&self) -> Option<&Quote> {
        self.cause.as_ref().filter(|cause| !self.remedy_holds(cause))
    }

    fn remedy_holds(&self, quote: &Quote) -> bool {
        self.remedy().any(|part| part.text.contains(&quote.text))
    }

    /// Masks e-mail addresses, phone numbers and the user names in home paths, except in what staff wrote for the case.
    pub fn mask_personal_details(&mut self) {
        if self.needs_no_masking() {
            return;
        }
        self.problem.mask_personal_details();
        let optional = [&mut self.fix, &mut self.evidence, &mut self.cause].into_iter().flatten();
        for quote in optional.chain(&mut self.also).chain(&mut self.tried).chain(&mut self.asked) {
            quote.mask_personal_details();
        }
        mask_personal_in(&mut self.title);
        // A mail thread's id is a Message-ID, which often holds the sender's address.
        mask_address_in_id(&mut self.thread);
        self.url.iter_mut().for_each(mask_address_in_id);
        for text in [&mut self.fixed_in, &mut self.resolution, &mut self.change].into_iter().flatten() {
            mask_personal_in(text);
        }
        for text in self.errors.iter_mut().chain(&mut self.descriptions) {
            mask_personal_in(text);
        }
        for signature in &mut self.signatures {
            signature.mask_personal_details();
        }
        for value in self.environment.iter_mut().filter_map(|component| component.value.as_mut()) {
            mask_personal_in(value);
        }
    }

    pub(crate) fn shown_to(mut self, audience: Audience) -> Self {
        if audience == Audience::Public {
            self.mask_personal_details();
        }
        self
    }
}

impl Quote {
    /// Whether these words stand in the post at `position`.
    pub fn is_from(&self, position: usize) -> bool {
        self.post == position && !self.post_id.is_rewritten() && !self.post_id.is_from_tracker()
    }

    /// `label` followed by the author, date and licence, such as "Fix, by somebody, 2024-03-01".
    pub fn attribution(&self, label: &str) -> String {
        let mut parts = vec![label.to_owned()];
        if let Some(author) = &self.author {
            parts.push(format!("by {}", shorten(&one_line(author), MAX_AUTHOR_CHARS)));
        }
        parts.extend(self.created.map(date));
        if let Some(licence) = &self.licence {
            parts.push(shorten(&one_line(licence), MAX_LICENCE_CHARS).into_owned());
        }
        if self.is_recovered {
            parts.push("as a reply quotes it".to_owned());
        }
        parts.join(", ")
    }

    pub(crate) fn mask_personal_details(&mut self) {
        // Staff write a fix for the public, so an address in it is there on purpose.
        if !self.post_id.is_rewritten() {
            mask_personal_in(&mut self.text);
        }
        self.url.iter_mut().for_each(mask_address_in_id);
        self.post_id.mask_personal_details();
        if let Some(author) = &mut self.author {
            mask_personal_in(author);
        }
    }
}

impl ErrorRole {
    pub fn is_primary(&self) -> bool {
        *self == Self::Primary
    }
}

impl Caution {
    fn words(self) -> &'static str {
        match self {
            Self::NeedsRoot => "needs root",
            Self::Destructive => "deletes data or turns off a protection",
        }
    }
}

impl Outcome {
    pub const ALL: [Self; 5] = [Self::Accepted, Self::Confirmed, Self::Workaround, Self::Suggested, Self::Unresolved];

    /// Whether somebody vouches for the fix.
    pub fn is_solved(self) -> bool {
        self <= Self::Workaround
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Accepted => "accepted",
            Self::Confirmed => "confirmed",
            Self::Workaround => "workaround",
            Self::Suggested => "suggested",
            Self::Unresolved => "unresolved",
        }
    }

    /// What to call the quoted remedy. Advice that nobody confirmed is never called a fix.
    pub fn fix_label(self) -> &'static str {
        match self {
            Self::Accepted | Self::Confirmed => "Fix",
            Self::Workaround => "Workaround",
            Self::Suggested | Self::Unresolved => "Suggestion",
        }
    }

    /// What the outcome means, for a reader who has not met the word.
    pub fn meaning(self) -> &'static str {
        match self {
            Self::Accepted => "marked as the solution",
            Self::Confirmed => "the asker says that it worked",
            Self::Workaround => "the asker got round it; the cause stands",
            Self::Suggested => "nobody confirmed it",
            Self::Unresolved => "no fix on record",
        }
    }
}

impl FromStr for Outcome {
    type Err = &'static str;

    fn from_str(word: &str) -> Result<Self, Self::Err> {
        let named = Self::ALL.into_iter().find(|outcome| outcome.as_str().eq_ignore_ascii_case(word));
        named.ok_or("an outcome is accepted, confirmed, workaround, suggested or unresolved")
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

fn date(time: Timestamp) -> String {
    time.strftime("%Y-%m-%d").to_string()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::test_support::{case, new_year};

    #[test]
    fn the_age_is_shown_from_a_year_on_and_counts_from_a_correction() {
        let age_in = |year, case: Case| case.date_and_age(new_year(year)).unwrap();
        assert_eq!(age_in(2020, case("a").created(2020).build()), "2020-01-01");
        assert_eq!(age_in(2025, case("a").created(2020).build()), "2020-01-01 (5 years old)");
        assert_eq!(age_in(2025, case("a").created(2020).corrected(2024).build()), "2020-01-01 (1 year old)");
        assert_eq!(age_in(2019, case("a").created(2020).build()), "2020-01-01");
    }

    #[test]
    fn the_status_names_a_trackers_label_and_no_built_in_source() {
        let declined =
            Case { resolution: Some("Won't Fix".to_owned()), ..case("a").outcome(Outcome::Unresolved).build() };
        assert_eq!(declined.status_line(), "unresolved: no fix on record · closed as Won't Fix");
        assert_eq!(case("a").staff_only().build().named_source().map(SourceName::as_str), Some("tickets"));
    }
}

//! Drafts the case of a written article.
//!
//! An article is stored as a thread with one post for each section. It says itself which part is the problem and which
//! the fix, so nothing has to be chosen and each section is quoted whole.

use seenit_kb::{
    case::Outcome,
    thread::{Article, Post, Thread},
};
use seenit_logs::{patterns, text::fenced};

use super::{draft::CaseDraft, passage::Passage, sample_logs::samples};

/// A shorter phrase in a guide is the name of an option or a file.
const MIN_WORDS_OF_MESSAGE: usize = 3;
const MAX_PHRASES: usize = 50;

patterns! {
    QUOTED_PHRASE = r#"`([^`]+)`|"([^"`]+)"|“([^”]+)”"#;
}

/// A section of an article. The variants are in the order in which the sections are stored as posts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    Problem,
    Environment,
    Cause,
    Resolution,
}

impl Section {
    /// Returns the id of the post that holds this section.
    pub fn id(self) -> &'static str {
        match self {
            Self::Problem => "problem",
            Self::Environment => "environment",
            Self::Cause => "cause",
            Self::Resolution => "resolution",
        }
    }
}

/// Drafts the one case of an article, or a case for each section of a guide's page.
pub(super) fn drafts(thread: &Thread, article: &Article) -> Vec<CaseDraft> {
    if article.guide.is_none() {
        return vec![draft(thread, article)];
    }
    let section_draft = |(position, post): (usize, &Post)| {
        let (title, text) = post.body.split_once('\n')?;
        let passage = |text: &str| Passage { position, text: text.to_owned() };
        Some(CaseDraft {
            posts: position..position + 1,
            symptoms: quoted_messages(title, text),
            outcome: Outcome::Suggested,
            problem: passage(title),
            fix: Some(passage(text)),
            ..CaseDraft::default()
        })
    };
    thread.posts.iter().enumerate().filter_map(section_draft).collect()
}

/// Returns what may be a program's message in a section of a guide, each as a block. Its prose speaks of errors in general.
fn quoted_messages(title: &str, text: &str) -> String {
    let (blocks, prose) = samples(text);
    let phrases = QUOTED_PHRASE.captures_iter(&prose).map(|phrase| phrase.extract::<1>().1[0]).chain([title]);
    let messages = phrases.filter(|phrase| phrase.split_whitespace().count() >= MIN_WORDS_OF_MESSAGE).take(MAX_PHRASES);
    blocks.into_iter().chain(messages).map(fenced).collect::<Vec<_>>().join("\n\n")
}

/// Without a section on the problem, the title describes it.
fn draft(thread: &Thread, article: &Article) -> CaseDraft {
    let problem =
        find_section(thread, Section::Problem).unwrap_or_else(|| Passage { position: 0, text: thread.title.clone() });
    let environment = find_section(thread, Section::Environment).map(|section| section.text).unwrap_or_default();
    let fix = if article.outcome == Outcome::Unresolved { None } else { find_section(thread, Section::Resolution) };
    CaseDraft {
        posts: 0..thread.posts.len(),
        symptoms: format!("{}\n\n{environment}", problem.text),
        outcome: if fix.is_some() { article.outcome } else { Outcome::Unresolved },
        problem,
        fix,
        cause: find_section(thread, Section::Cause),
        ..CaseDraft::default()
    }
}

/// Returns the text of a section, or `None` if the section is missing or empty.
fn find_section(thread: &Thread, section: Section) -> Option<Passage> {
    let position =
        thread.posts.iter().position(|post| post.id.as_deref() == Some(section.id()) && !post.body.is_empty())?;
    Some(Passage { position, text: thread.posts[position].body.clone() })
}

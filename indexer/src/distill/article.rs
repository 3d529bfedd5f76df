//! Drafts the case of a written article.
//!
//! An article is stored as a thread with one post for each section. It says itself which part is the problem and which
//! the fix, so nothing has to be chosen and each section is quoted whole.

use seenit_kb::{
    case::Outcome,
    thread::{Article, Thread},
};

use super::{draft::CaseDraft, passage::Passage};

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

/// Drafts the one case of an article. Without a section on the problem, the title describes it.
pub(super) fn draft(thread: &Thread, article: &Article) -> CaseDraft {
    let problem =
        find_section(thread, Section::Problem).unwrap_or_else(|| Passage { position: 0, text: thread.title.clone() });
    let environment = find_section(thread, Section::Environment).map(|section| section.text).unwrap_or_default();
    let fix = if article.outcome == Outcome::Unresolved { None } else { find_section(thread, Section::Resolution) };
    CaseDraft {
        posts: 0..thread.posts.len(),
        symptoms: format!("{}\n\n{environment}", problem.text),
        errors: Vec::new(),
        chosen_by: None,
        outcome: if fix.is_some() { article.outcome } else { Outcome::Unresolved },
        problem,
        fix,
        also: Vec::new(),
        evidence: None,
        cause: find_section(thread, Section::Cause),
        fixed_in: None,
        tried: Vec::new(),
        asked: Vec::new(),
    }
}

/// Returns the text of a section, or `None` if the section is missing or empty.
fn find_section(thread: &Thread, section: Section) -> Option<Passage> {
    let position =
        thread.posts.iter().position(|post| post.id.as_deref() == Some(section.id()) && !post.body.is_empty())?;
    Some(Passage { position, text: thread.posts[position].body.clone() })
}

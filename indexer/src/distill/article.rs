//! An article says itself which part is the problem and which the fix.

use seenit_kb::{
    case::Outcome,
    thread::{Article, Thread},
};

use super::{Account, Passage};

/// In the order in which they are stored as posts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    Problem,
    Environment,
    Cause,
    Resolution,
}

impl Section {
    /// The id of its post.
    pub fn id(self) -> &'static str {
        match self {
            Self::Problem => "problem",
            Self::Environment => "environment",
            Self::Cause => "cause",
            Self::Resolution => "resolution",
        }
    }
}

pub(super) fn account(thread: &Thread, article: &Article) -> Account {
    let section = |section: Section| {
        let post =
            thread.posts.iter().position(|post| post.id.as_deref() == Some(section.id()) && !post.body.is_empty())?;
        Some(Passage { post, text: thread.posts[post].body.clone() })
    };
    let problem = section(Section::Problem).unwrap_or(Passage { post: 0, text: thread.title.clone() });
    let environment = section(Section::Environment).map(|section| section.text).unwrap_or_default();
    let fix = section(Section::Resolution).filter(|_| article.outcome != Outcome::Unresolved);
    Account {
        posts: 0..thread.posts.len(),
        symptoms: format!("{}\n\n{environment}", problem.text),
        outcome: if fix.is_some() { article.outcome } else { Outcome::Unresolved },
        problem,
        fix,
        evidence: None,
        cause: section(Section::Cause),
        fixed_in: None,
        tried: Vec::new(),
        asked: Vec::new(),
    }
}

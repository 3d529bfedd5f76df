//! Threads, which are what every source is turned into.
//!
//! A thread is a ticket, a forum topic, a mail conversation or an article, as a list of posts. Its JSON form is both
//! the import format and the way that it is stored.

use jiff::Timestamp;
use seenit_logs::{
    redact::{mask_address_in_id, mask_personal_in, remove_secrets_in, remove_secrets_in_id},
    text::is_same_name,
};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    audience::Audience,
    case::{ErrorRole, Outcome, Who},
    id::CaseId,
    review::SavedFromChat,
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Thread {
    /// Unique within a source.
    pub id: String,
    pub title: String,
    pub url: Option<String>,
    #[schema(value_type = Option<String>, format = DateTime)]
    pub created: Option<Timestamp>,
    pub status: Option<Status>,
    pub tags: Vec<String>,
    pub posts: Vec<Post>,
    /// The id of the thread in the same source that this one was marked a duplicate of.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub duplicate_of: Option<String>,
    /// How a tracker says that the issue ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resolution: Option<Resolution>,
    /// Set for a written article, whose posts are its sections and not a conversation.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(ignore, value_type = Option<Object>)]
    pub article: Option<Article>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(ignore, value_type = Option<Object>)]
    pub saved: Option<SavedFromChat>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Resolved,
    Open,
    Closed,
}

/// What a tracker records in its own fields when an issue is closed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Resolution {
    /// The tracker's word for it, such as "Fixed" or "Won't Fix".
    pub label: String,
    /// The versions that have the fix.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub versions: Vec<String>,
    /// A link to the commit or the pull request.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub change: Option<String>,
    /// When the issue was closed.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>, format = DateTime)]
    pub created: Option<Timestamp>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Post {
    /// The source's own id for the post.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    pub author: Option<String>,
    /// The author's id on a chat platform. Unlike a name there, it cannot be changed or borrowed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub author_id: Option<String>,
    #[schema(value_type = Option<String>, format = DateTime)]
    pub created: Option<Timestamp>,
    pub body: String,
    pub accepted: bool,
    /// A note that only staff may read.
    pub internal: bool,
    /// Written by an agent, moderator or maintainer.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub staff: bool,
    /// The terms under which it may be quoted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub licence: Option<String>,
    /// A link to this very post.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// The `id` of the post that this one answers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reply_to: Option<String>,
    /// When a chat message was last edited, as far as `body` follows it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(ignore, value_type = Option<String>)]
    pub edited: Option<Timestamp>,
    /// Somebody whom the site trusts wrote or approved this very text. See [`crate::review`].
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[schema(ignore)]
    pub vouched: bool,
}

/// What an article's front matter says about its case.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Article {
    pub outcome: Outcome,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub who: Option<Who>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reproduced: Option<bool>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub any_name: bool,
    /// The messages that the article is about, with `*` for what varies.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub errors: Vec<String>,
    /// How people describe the problem without its log.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub descriptions: Vec<String>,
    #[serde(default, skip_serializing_if = "ErrorRole::is_primary")]
    pub error_role: ErrorRole,
    /// The case that staff attached its error to. Answers show that case, and never this article.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub leads_to: Option<CaseId>,
    /// The user guide that it is a page of. Each post after the first is then a case of its own, under the title in its first line.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub guide: Option<String>,
}

impl Thread {
    /// The thread as the public may read it, or `None` if its opening post is internal.
    pub fn public_view(&self) -> Option<Self> {
        if self.posts.first()?.internal {
            return None;
        }
        let mut view = self.clone();
        view.posts.retain(|post| !post.internal);
        Some(view)
    }

    /// What `audience` may read of the thread. The public gets no internal posts and no personal details.
    pub fn shown_to(self, audience: Audience) -> Option<Self> {
        if audience == Audience::Staff {
            return Some(self);
        }
        let mut view = self.public_view()?;
        // The original may be a thread that the public may not know of.
        view.duplicate_of = None;
        view.saved = None;
        view.article.iter_mut().for_each(|article| article.leads_to = None);
        mask_address_in_id(&mut view.id);
        view.url.iter_mut().for_each(mask_address_in_id);
        mask_personal_in(&mut view.title);
        view.tags.iter_mut().for_each(mask_personal_in);
        view.resolution.iter_mut().flat_map(Resolution::texts).for_each(mask_personal_in);
        view.article.iter_mut().flat_map(Article::texts).for_each(mask_personal_in);
        for post in &mut view.posts {
            mask_personal_in(&mut post.body);
            post.author.iter_mut().for_each(mask_personal_in);
            post.author_id = None;
            for id in [&mut post.id, &mut post.reply_to, &mut post.url].into_iter().flatten() {
                mask_address_in_id(id);
            }
        }
        Some(view)
    }

    pub fn is_guide_page(&self) -> bool {
        self.article.as_ref().is_some_and(|article| article.guide.is_some())
    }

    pub fn has_internal_posts(&self) -> bool {
        self.posts.iter().any(|post| post.internal)
    }

    /// Removes secrets from every text that came from the source.
    pub fn remove_secrets(&mut self) {
        for id in [&mut self.id].into_iter().chain(&mut self.duplicate_of) {
            remove_secrets_in_id(id);
        }
        remove_secrets_in(&mut self.title);
        for text in self.url.iter_mut().chain(&mut self.tags) {
            remove_secrets_in(text);
        }
        for text in self.resolution.iter_mut().flat_map(Resolution::texts) {
            remove_secrets_in(text);
        }
        for text in self.article.iter_mut().flat_map(Article::texts) {
            remove_secrets_in(text);
        }
        for post in &mut self.posts {
            remove_secrets_in(&mut post.body);
            for text in post.author.iter_mut().chain(&mut post.url) {
                remove_secrets_in(text);
            }
            for id in [&mut post.id, &mut post.reply_to, &mut post.author_id].into_iter().flatten() {
                remove_secrets_in_id(id);
            }
        }
    }
}

impl Article {
    /// Returns the facts of a page in a user guide. Nobody has said that it solves any one problem.
    pub fn in_guide(guide: &str) -> Self {
        Self {
            outcome: Outcome::Suggested,
            who: None,
            reproduced: None,
            any_name: false,
            errors: Vec::new(),
            descriptions: Vec::new(),
            error_role: ErrorRole::Primary,
            leads_to: None,
            guide: Some(guide.to_owned()),
        }
    }

    fn texts(&mut self) -> impl Iterator<Item = &mut String> {
        self.errors.iter_mut().chain(&mut self.descriptions).chain(&mut self.guide)
    }
}

impl Resolution {
    fn texts(&mut self) -> impl Iterator<Item = &mut String> {
        [&mut self.label].into_iter().chain(&mut self.versions).chain(&mut self.change)
    }
}

impl Post {
    /// Whether one person wrote both posts. Two missing authors are not the same person.
    pub fn same_author(&self, other: &Self) -> bool {
        if self.author_id.is_some() && other.author_id.is_some() {
            return self.author_id == other.author_id;
        }
        match (&self.author, &other.author) {
            (Some(author), Some(other_author)) => is_same_name(author, other_author),
            _ => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_the_same_in_any_case_and_composition() {
        let by = |name: &str| Post { author: Some(name.to_owned()), ..Post::default() };
        assert!(["ÉTÉ", "e\u{301}te\u{301}", " été. "].iter().all(|name| by(name).same_author(&by("été"))));
        assert!(by("An  Asker.").same_author(&by("an asker")));
        assert!(!by("an asker").same_author(&by("anasker")));
        assert!(!by("ete").same_author(&by("été")));
        assert!(!Post::default().same_author(&Post::default()));
    }

    #[test]
    fn an_id_tells_authors_apart_whatever_they_call_themselves() {
        let by =
            |name: &str, id: &str| Post { author: Some(name.into()), author_id: Some(id.into()), ..Post::default() };
        assert!(by("asker", "1").same_author(&by("helper", "1")));
        assert!(!by("helper", "1").same_author(&by("helper", "2")));
    }
}

//! Reads GitHub's issues and discussions, as the REST API, the GraphQL API and the `gh` command give them.
//!
//! The three spell their fields differently, hence the aliases. The REST API also lists comments apart from their
//! issues, so both are then read as partial threads. A thread's id has the form `owner/repository#12`.

use seenit_kb::thread::{Post, Resolution, Status, Thread};
use seenit_logs::patterns;
use serde::Deserialize;
use serde_json::Value;

use super::{ItemKind, ItemResult, JsonItem, conversations::ConversationSplitter, graphql};
use crate::{
    formats::{Coverage, PartialThread, Record},
    loose::{List, OrDefault, Text, Time},
    tracker::{fixed_by, is_declined},
};

pub(super) const ISSUE: ItemKind = ItemKind { recognises: is_issue, read: read_issue };
pub(super) const COMMENT: ItemKind = ItemKind { recognises: is_comment, read: read_comment };

/// The login that the APIs give for a deleted account.
const DELETED_LOGIN: &str = "ghost";
/// The login that `gh` gives for a deleted account, which it also marks as a bot.
const DELETED_LOGIN_IN_GH: &str = "app/";

patterns! {
    /// The words with which a pull request closes an issue of its repository.
    CLOSING_KEYWORD = r"(?i:\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?)):? +(?:#|https://\S+/issues/)(?<number>[0-9]+)";
    THREAD_LINK = r"(?<repository>[^/]+/[^/]+)/(?:issues|discussions)/(?<number>\d+)(?:#.*)?$";
    /// The start of a comment such as "Duplicate of #12". The original may also be given as a link.
    DUPLICATE_NOTE = r"^(?i:(?:closing |closed )?(?:as )?(?:a )?duplicate of) (?:#|https://[^/\s]+/(?<repository>[^/\s]+/[^/\s]+)/issues/)(?<number>\d+)";
    /// An HTML comment at the start of a line. Issue templates put their instructions into these.
    TEMPLATE_HINT = r"(?ms)^<!--.*?-->\n?";
}

/// An issue, a discussion or a pull request.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Issue {
    pub number: Text,
    title: Text,
    state: Text,
    #[serde(alias = "stateReason")]
    state_reason: Text,
    #[serde(alias = "closedAt")]
    closed_at: Time,
    milestone: OrDefault<Milestone>,
    /// The pull requests that closed it, as `gh` lists them. The REST API tells of them only in the issue's timeline.
    #[serde(rename = "closedByPullRequestsReferences", deserialize_with = "links")]
    pub closing_changes: Vec<String>,
    labels: List<Label>,
    pull_request: Option<Value>,
    #[serde(deserialize_with = "list_or_count")]
    pub comments: Vec<Writing>,
    #[serde(flatten)]
    pub opening: Writing,
}

/// The fields that a comment and the opening post of an issue have in common.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Writing {
    id: Text,
    #[serde(alias = "user")]
    author: OrDefault<Author>,
    #[serde(alias = "author_association")]
    author_association: Text,
    body: Text,
    /// The body without its markup, which a GraphQL query may ask for instead.
    body_text: Text,
    #[serde(alias = "created_at")]
    created_at: Time,
    url: Text,
    #[serde(rename = "html_url")]
    html_url: Text,
    is_answer: OrDefault<bool>,
    is_minimized: OrDefault<bool>,
    deleted_at: Text,
    /// The id of the comment that this one answers. The caller sets it when it flattens a discussion.
    #[serde(skip)]
    pub reply_to: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Author {
    login: Text,
    #[serde(alias = "__typename")]
    r#type: Text,
    is_bot: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Label {
    name: Text,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Milestone {
    title: Text,
}

impl Issue {
    /// Returns whether it was closed as completed, which is also the default reason.
    pub fn is_completed(&self) -> bool {
        self.is_closed() && (self.state_reason.is_empty() || self.state_reason.eq_ignore_ascii_case("completed"))
    }

    fn is_closed(&self) -> bool {
        self.state.eq_ignore_ascii_case("closed")
    }

    /// "Completed" is merely the default reason, so it is a resolution only together with a change.
    fn resolution(&self) -> Option<Resolution> {
        let created = self.closed_at.0;
        if self.is_completed() {
            return Some(fixed_by(self.closing_changes.last()?.clone(), &self.milestone.title, created));
        }
        let label = self.state_reason.to_lowercase().replace('_', " ");
        if self.is_closed() && is_declined(&label) {
            return Some(Resolution { label, created, ..Resolution::default() });
        }
        None
    }

    pub fn is_pull_request(&self) -> bool {
        self.pull_request.is_some() || self.opening.link().contains("/pull/")
    }

    /// Returns the issue as a thread, without the comments that are hidden or come from bots.
    pub fn thread(&self) -> Thread {
        let id = thread_id(self.opening.link()).unwrap_or_else(|| self.number.0.clone());
        let comments: Vec<_> = self.comments.iter().filter(|comment| !comment.is_ignored()).collect();
        let duplicate_of = if self.state_reason.eq_ignore_ascii_case("reopened") {
            None
        } else {
            comments.iter().rev().find_map(|comment| comment.duplicate_target(&id))
        };
        let opening = Post { id: Some("opening".to_owned()), ..self.opening.post() };
        Thread {
            title: self.title.0.clone(),
            url: opening.url.clone(),
            created: opening.created,
            // No reason for closing an issue says that one of its comments is the fix.
            status: Some(if self.is_closed() { Status::Closed } else { Status::Open }),
            tags: self.labels.iter().map(|label| label.name.0.clone()).collect(),
            duplicate_of,
            resolution: self.resolution(),
            posts: [opening].into_iter().chain(comments.into_iter().map(Writing::post)).collect(),
            id,
            ..Thread::default()
        }
    }
}

impl Writing {
    /// Returns the address of the web page. In the REST API, `url` is the address of the API resource instead.
    pub fn link(&self) -> &str {
        if self.html_url.is_empty() { &self.url } else { &self.html_url }
    }

    /// Returns the number in a comment's link if there is one, because that is the same in every API and `id` is not.
    pub fn post_id(&self) -> Option<String> {
        match self.link().rsplit_once("comment-") {
            Some((_, number)) => Some(number.to_owned()),
            None => self.id.filled(),
        }
    }

    /// Returns whether the comment comes from a bot, or was hidden or deleted.
    fn is_ignored(&self) -> bool {
        self.author.is_automated() || *self.is_minimized || !self.deleted_at.is_empty()
    }

    fn is_by_maintainer(&self) -> bool {
        matches!(&*self.author_association, "OWNER" | "MEMBER" | "COLLABORATOR")
    }

    fn post(&self) -> Post {
        let link = self.link();
        Post {
            id: self.post_id(),
            author: self.author.login.filled().filter(|login| login != DELETED_LOGIN && login != DELETED_LOGIN_IN_GH),
            created: self.created_at.0,
            body: remove_template_hints(if self.body.is_empty() { &self.body_text } else { &self.body }),
            accepted: *self.is_answer,
            staff: self.is_by_maintainer(),
            url: if link.is_empty() { None } else { Some(link.to_owned()) },
            reply_to: self.reply_to.clone(),
            ..Post::default()
        }
    }

    /// If a maintainer says in this comment that its thread is a duplicate, returns the id of the original thread.
    fn duplicate_target(&self, thread_id: &str) -> Option<String> {
        if !self.is_by_maintainer() {
            return None;
        }
        let note = DUPLICATE_NOTE.captures(self.body.trim_start())?;
        let number = &note["number"];
        let linked_repository = note.name("repository").map(|repository| repository.as_str());
        let thread_repository = thread_id.split_once('#').map(|(repository, _)| repository);
        match linked_repository.or(thread_repository) {
            Some(repository) => Some(format!("{repository}#{number}")),
            None => Some(number.to_owned()),
        }
    }
}

impl Author {
    fn is_automated(&self) -> bool {
        let login = &*self.login;
        &*self.r#type == "Bot"
            || login.ends_with("[bot]")
            || login == "github-actions"
            || (self.is_bot && login != DELETED_LOGIN_IN_GH)
    }
}

fn is_issue(item: &JsonItem<'_>) -> bool {
    let has_link = item.value["url"].as_str().is_some_and(|link| THREAD_LINK.is_match(link));
    (item.value["number"].is_u64() || has_link) && item.value["title"].is_string()
}

fn read_issue(item: &JsonItem<'_>, _: &mut ConversationSplitter) -> ItemResult {
    let json = graphql::flattened(item.value);
    let issue = Issue::deserialize(&json)?;
    if issue.is_pull_request() {
        return Ok(None);
    }
    // The REST API gives only the number of comments, and the comments themselves are in another file.
    if json["comments"].is_array() {
        Ok(Some(Record::Thread(issue.thread())))
    } else {
        Ok(Some(PartialThread::new(Coverage::Opening, issue.thread()).into()))
    }
}

fn is_comment(item: &JsonItem<'_>) -> bool {
    item.value["issue_url"].is_string() && item.value.get("body").is_some()
}

fn read_comment(item: &JsonItem<'_>, _: &mut ConversationSplitter) -> ItemResult {
    let comment = Writing::deserialize(item.value)?;
    if comment.is_ignored() {
        return Ok(None);
    }
    let Some(id) = thread_id(comment.link()) else { return Ok(None) };
    let duplicate_of = comment.duplicate_target(&id);
    let thread = Thread { id, duplicate_of, posts: vec![comment.post()], ..Thread::default() };
    Ok(Some(PartialThread::new(Coverage::Replies, thread).into()))
}

/// Returns the id of the thread that `link` points into, or `None` if that is no issue or discussion.
fn thread_id(link: &str) -> Option<String> {
    let captures = THREAD_LINK.captures(link)?;
    Some(format!("{}#{}", &captures["repository"], &captures["number"]))
}

/// Removes the instructions that an issue template left in a post. An HTML comment in a code block stays.
pub fn remove_template_hints(body: &str) -> String {
    let text = TEMPLATE_HINT.replace_all(body, |hint: &regex::Captures<'_>| {
        let fences_before = body[..hint.get_match().start()].matches("```").count();
        let is_in_code_block = fences_before % 2 == 1;
        if is_in_code_block { hint[0].to_owned() } else { String::new() }
    });
    text.trim().to_owned()
}

/// Returns whether the description of a pull request says that it closes the issue `number`.
pub fn says_it_closes(description: &str, number: &str) -> bool {
    CLOSING_KEYWORD.captures_iter(description).any(|keyword| &keyword["number"] == number)
}

/// Deserializes the `url` of each object in a list, or in GraphQL's `nodes`.
fn links<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    let value = Value::deserialize(deserializer)?;
    let objects = value.get("nodes").unwrap_or(&value).as_array().into_iter().flatten();
    Ok(objects.filter_map(|object| object["url"].as_str()).map(str::to_owned).collect())
}

/// Deserializes `comments`, which is a list of comments or only their number. A number gives an empty list.
fn list_or_count<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Vec<Writing>, D::Error> {
    match Value::deserialize(deserializer)? {
        list @ Value::Array(_) => Vec::deserialize(list).map_err(serde::de::Error::custom),
        _ => Ok(Vec::new()),
    }
}

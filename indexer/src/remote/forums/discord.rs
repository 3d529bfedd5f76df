//! A Discord forum channel.
//!
//! The items are the forum's threads. Discord lists them in two ways: the active threads of the whole server in one
//! response, and the forum's archived threads in pages. The listing goes through the first and then the second.

use std::sync::OnceLock;

use jiff::Timestamp;
use reqwest::header::{AUTHORIZATION, USER_AGENT};
use seenit_kb::{
    id::short_id,
    secret::SecretSource,
    thread::{Post, Status, Thread},
};
use serde::Deserialize;
use serde_json::Value;
use url::Url;

use crate::{
    attachment,
    formats::json::discord::Message,
    loose::{List, Text},
    remote::{
        Fetched, ListedItem, ListingPage, Remote, RemoteError, Result,
        attached_log::append_log,
        change_time::changed_since,
        error::unless_gone,
        http::{Credentials, Http, sensitive_header},
        paging::{Paged, all_pages},
    },
};

const PAGE_SIZE: &str = "100";
/// Attachments are downloaded only from these hosts, and from that of the API.
const FILE_HOSTS: [&str; 2] = ["cdn.discordapp.com", "media.discordapp.net"];
/// The `type` of a forum, and that of a media channel, which works like one.
const FORUM_CHANNEL_TYPES: [&str; 2] = ["15", "16"];
/// The position of the first page of archived threads. That of a later page is the time to go back from.
const FIRST_ARCHIVE_PAGE: &str = "archive";
const DEFAULT_SOLVED_TAGS: [&str; 2] = ["solved", "resolved"];
/// Discord requires a bot's user agent to have this form.
const BOT_USER_AGENT: &str = concat!("DiscordBot (seenit, ", env!("CARGO_PKG_VERSION"), ")");

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DiscordForumSettings {
    pub token: SecretSource,
    /// The id of the forum channel.
    channel: Text,
    /// The names of the tags that mark a thread as solved.
    solved_tags: Option<Vec<String>>,
}

pub struct DiscordForum {
    http: Http,
    settings: DiscordForumSettings,
    /// The forum channel, which is fetched when it is first needed.
    forum: OnceLock<DiscordChannel>,
}

/// A forum or one of its threads. To Discord, both are channels.
#[derive(Default, Deserialize)]
#[serde(default)]
struct DiscordChannel {
    id: Text,
    r#type: Text,
    name: Text,
    guild_id: Text,
    /// For a thread, the id of its forum.
    parent_id: Text,
    last_message_id: Text,
    message_count: Text,
    /// For a forum, the tags that its threads can have.
    available_tags: List<ForumTag>,
    /// For a thread, the ids of its tags.
    applied_tags: List<Text>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ForumTag {
    id: Text,
    name: Text,
}

#[derive(Deserialize)]
struct DiscordThreadList {
    threads: Vec<Value>,
    #[serde(default)]
    has_more: bool,
}

impl DiscordForumSettings {
    pub fn open(&self, http: Http) -> Result<DiscordForum> {
        let mut headers = sensitive_header(AUTHORIZATION, &format!("Bot {}", self.token.read()?.expose()))?;
        headers.extend(sensitive_header(USER_AGENT, BOT_USER_AGENT)?);
        let http = http.with_credentials(Credentials::Fixed(headers));
        Ok(DiscordForum { http, settings: self.clone(), forum: OnceLock::new() })
    }

    fn is_solved_tag(&self, tag: &str) -> bool {
        match &self.solved_tags {
            Some(solved_tags) => solved_tags.iter().any(|solved| solved.eq_ignore_ascii_case(tag)),
            None => DEFAULT_SOLVED_TAGS.iter().any(|solved| solved.eq_ignore_ascii_case(tag)),
        }
    }
}

impl Remote for DiscordForum {
    fn check(&self) -> Result<String> {
        let forum = self.forum()?;
        if !FORUM_CHANNEL_TYPES.contains(&&*forum.r#type) {
            return Err(RemoteError::settings(
                "the channel is not a forum. To read a text channel, export it with DiscordChatExporter and index the file",
            ));
        }
        Ok(format!("the Discord forum {}", forum.name.0))
    }

    fn list(&self, since: Option<Timestamp>, position: Option<&str>) -> Result<ListingPage> {
        let forum = self.forum()?;
        let page = match position {
            None => self.active_threads(forum)?,
            Some(position) => self.archived_threads(forum, position, since)?,
        };
        let items = page.items.into_iter().filter_map(|thread| listed_item(forum, thread)).collect();
        Ok(ListingPage { items, next: page.next, bookmark: None })
    }

    fn fetch(&self, item: &ListedItem) -> Result<Fetched> {
        if item.detail.is_object()
            && let Ok(thread) = DiscordChannel::deserialize(&item.detail)
        {
            return self.read_thread(&thread);
        }
        match unless_gone(self.http.get_json(&format!("channels/{}", item.id), &[]))? {
            Some(thread) => self.read_thread(&thread),
            None => Ok(Fetched::Gone),
        }
    }
}

impl DiscordForum {
    fn forum(&self) -> Result<&DiscordChannel> {
        if let Some(forum) = self.forum.get() {
            return Ok(forum);
        }
        let forum = self.http.get_json(&format!("channels/{}", self.settings.channel.0), &[])?;
        Ok(self.forum.get_or_init(|| forum))
    }

    /// Fetches the active threads of every channel in the forum's server.
    fn active_threads(&self, forum: &DiscordChannel) -> Result<Paged<Value>> {
        let list: DiscordThreadList =
            self.http.get_json(&format!("guilds/{}/threads/active", forum.guild_id.0), &[])?;
        Ok(Paged { items: list.threads, next: Some(FIRST_ARCHIVE_PAGE.to_owned()) })
    }

    /// Fetches one page of archived threads. The most recently archived come first, so paging ends at `since`.
    fn archived_threads(
        &self,
        forum: &DiscordChannel,
        position: &str,
        since: Option<Timestamp>,
    ) -> Result<Paged<Value>> {
        let mut query = vec![("limit", PAGE_SIZE)];
        if position != FIRST_ARCHIVE_PAGE {
            query.push(("before", position));
        }
        let path = format!("channels/{}/threads/archived/public", forum.id.0);
        let list: DiscordThreadList = self.http.get_json(&path, &query)?;
        let oldest_time = list.threads.last().and_then(|last| last["thread_metadata"]["archive_timestamp"].as_str());
        let next = match oldest_time {
            Some(time) if list.has_more && changed_since(time.parse().ok(), since) => Some(time.to_owned()),
            _ => None,
        };
        Ok(Paged { items: list.threads, next })
    }

    fn read_thread(&self, thread: &DiscordChannel) -> Result<Fetched> {
        let forum = self.forum()?;
        let messages = self.messages_newest_first(&thread.id)?;
        let mut posts = Vec::new();
        for message in messages.iter().rev() {
            let Some(mut post) = message.post(&forum.guild_id, &thread.id) else { continue };
            self.append_logs(message, &mut post)?;
            posts.push(post);
        }
        if is_content_hidden(&messages, &posts) {
            return Err(RemoteError::unexpected(
                "the thread's messages are empty. Give the bot the Message Content intent and the Read Message History \
                 permission",
            ));
        }
        let applied_tags = forum.available_tags.iter().filter(|tag| thread.applied_tags.contains(&tag.id));
        let tags: Vec<_> = applied_tags.map(|tag| tag.name.0.clone()).collect();
        let is_solved = tags.iter().any(|tag| self.settings.is_solved_tag(tag));
        Ok(Fetched::from_thread(Thread {
            id: format!("{}/{}", forum.id.0, thread.id.0),
            title: thread.name.0.clone(),
            url: Some(format!("https://discord.com/channels/{}/{}", forum.guild_id.0, thread.id.0)),
            created: posts.first().and_then(|post| post.created),
            status: if is_solved { Some(Status::Resolved) } else { None },
            tags,
            posts,
            ..Thread::default()
        }))
    }

    fn messages_newest_first(&self, thread_id: &str) -> Result<Vec<Message>> {
        all_pages(|before: Option<&String>| {
            let mut query = vec![("limit", PAGE_SIZE)];
            if let Some(message_id) = before {
                query.push(("before", message_id));
            }
            let messages: Vec<Message> = self.http.get_json(&format!("channels/{thread_id}/messages"), &query)?;
            // The message that opens a thread has the thread's id, so there is nothing before it.
            let next = match messages.last() {
                Some(oldest) if oldest.id.0 != thread_id => Some(oldest.id.0.clone()),
                _ => None,
            };
            Ok(Paged { items: messages, next })
        })
    }

    fn append_logs(&self, message: &Message, post: &mut Post) -> Result<()> {
        for file in message.attachments.iter() {
            let Ok(url) = file.url.parse::<Url>() else { continue };
            if self.http.is_same_origin(&url) || FILE_HOSTS.contains(&url.host_str().unwrap_or_default()) {
                append_log(post, &file.filename, || Ok(self.http.download(&url, attachment::BYTES)?.body))?;
            }
        }
        Ok(())
    }
}

/// Returns `None` for a thread of another channel. The thread's JSON is kept, so that it need not be fetched again.
fn listed_item(forum: &DiscordChannel, json: Value) -> Option<ListedItem> {
    let thread = DiscordChannel::deserialize(&json).ok()?;
    if thread.parent_id != forum.id {
        return None;
    }
    let tags = json["applied_tags"].to_string();
    let version = short_id(&[&thread.last_message_id, &thread.message_count, &thread.name, &tags]);
    Some(ListedItem { id: thread.id.0, version, detail: json, ..ListedItem::default() })
}

/// Returns whether the bot seems to lack the right to read a thread. Discord reports no error then. It sends either no
/// messages at all, or messages without text and attachments.
fn is_content_hidden(messages: &[Message], posts: &[Post]) -> bool {
    if messages.is_empty() {
        return true;
    }
    let has_attachments = messages.iter().any(|message| !message.attachments.is_empty());
    // A thread in which only bots wrote has no posts, and that is no fault.
    !has_attachments && !posts.is_empty() && posts.iter().all(|post| post.body.is_empty())
}

//! Joins mail messages into threads, with each other and with the threads that earlier runs have stored.
//!
//! [`links`] gives each message the links that it offers and seeks. Messages and stored threads whose links match
//! form a graph, and each connected component of that graph, found by union-find, becomes one thread. The links depend
//! on the message alone, so the threads do not depend on the order in which files are read. A late message can connect
//! two stored threads, and the joined thread then replaces both.

mod links;
mod union_find;

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use jiff::Timestamp;
use seenit_indexer::{distill::title_says_solved, formats::mail::Message, scrubbed};
use seenit_kb::{
    source::Source,
    store::{Store, ThreadRow, ThreadingKey},
    thread::{Post, Status, Thread},
};

use self::{
    links::{LinkPair, links_of},
    union_find::UnionFind,
};
use super::Incoming;
use crate::error::Result;

/// Returns the complete threads that `messages` belong to, and the number of messages that were left out as erased.
pub(super) fn join(messages: Vec<Message>, store: &Store, source: &Source) -> Result<(Vec<Incoming>, usize)> {
    let mut kept = Vec::new();
    let mut erased_count = 0;
    for message in messages {
        if belongs_to_erased_thread(&message, store, source)? {
            erased_count += 1;
        } else {
            kept.push(LinkedMessage { links: links_of(&message, &source.name), message });
        }
    }
    let threads = connected_components(kept, store)?.into_iter().map(MailComponent::merge).collect();
    Ok((threads, erased_count))
}

/// Returns whether the message or one of its ancestors was erased. A later reply to an erased thread would bring back
/// its subject, and usually its text too, as a quotation.
fn belongs_to_erased_thread(message: &Message, store: &Store, source: &Source) -> Result<bool> {
    for message_id in message.post.id.iter().chain(&message.references) {
        if store.is_message_erased(source, message_id)? {
            return Ok(true);
        }
    }
    Ok(false)
}

struct LinkedMessage {
    message: Message,
    links: Vec<LinkPair>,
}

/// Groups `messages`, and the stored threads that they link to, into what will each be one thread.
fn connected_components(messages: Vec<LinkedMessage>, store: &Store) -> Result<Vec<MailComponent>> {
    // The elements of the union-find are indices into `messages`.
    let mut offered_by: HashMap<ThreadingKey, Vec<usize>> = HashMap::default();
    for (index, message) in messages.iter().enumerate() {
        for link in &message.links {
            offered_by.entry(link.offered).or_default().push(index);
        }
    }

    let mut sets = UnionFind::new(messages.len());
    // A stored thread is represented in the union-find by the first message that links to it.
    let mut stored_threads: BTreeMap<ThreadRow, usize> = BTreeMap::new();
    for (index, message) in messages.iter().enumerate() {
        for link in &message.links {
            for &other_index in offered_by.get(&link.sought).into_iter().flatten() {
                sets.union(index, other_index);
            }
            for row in store.threads_linked_by(link.sought)? {
                let representative = *stored_threads.entry(row).or_insert(index);
                sets.union(index, representative);
            }
        }
    }

    let mut components: BTreeMap<usize, MailComponent> = BTreeMap::new();
    for (row, representative) in stored_threads {
        let component = components.entry(sets.find(representative)).or_default();
        component.replaces.push(row);
        if let Some(stored) = store.thread_at(row)? {
            component.threads.push(stored.thread);
        }
    }
    for (index, message) in messages.into_iter().enumerate() {
        components.entry(sets.find(index)).or_default().add_message(message);
    }
    Ok(components.into_values().collect())
}

/// The stored threads and the new messages that make up one thread. It holds at least one new message.
#[derive(Default)]
struct MailComponent {
    /// The stored threads come first, and each new message follows as a thread of one post.
    threads: Vec<Thread>,
    /// The links that the new messages offer.
    links: Vec<ThreadingKey>,
    /// The rows of the stored threads.
    replaces: Vec<ThreadRow>,
}

/// A post with the title of the thread or message that it comes from.
struct TitledPost {
    title: String,
    post: Post,
}

/// What identifies a message within its thread. The derived order is by date, with undated messages last.
///
/// A Message-ID can be reused, so the sender and the time are part of the key.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct MessageKey {
    is_undated: bool,
    created: Option<Timestamp>,
    id: Option<String>,
    author: Option<String>,
}

impl MailComponent {
    fn add_message(&mut self, LinkedMessage { message, links }: LinkedMessage) {
        self.links.extend(links.iter().map(|link| link.offered));
        let mut thread = Thread { title: message.title, posts: vec![message.post], ..Thread::default() };
        thread.remove_secrets();
        self.threads.push(thread);
    }

    /// Merges everything into one thread, which takes its id and title from its opening message.
    fn merge(self) -> Incoming {
        let status = if self.threads.iter().any(is_marked_solved) { Some(Status::Resolved) } else { None };
        let mut posts = distinct_posts_by_date(self.threads);
        move_opening_to_front(&mut posts);

        let mut thread = Thread { status, ..Thread::default() };
        if let Some(opening) = posts.first() {
            thread.id = opening.post.id.clone().unwrap_or_default();
            thread.title = opening.title.clone();
            thread.url = opening.post.url.clone();
            thread.created = opening.post.created;
        }
        thread.posts = posts.into_iter().map(|titled| titled.post).collect();
        Incoming { thread, links: self.links, replaces: self.replaces }
    }
}

/// Returns whether a stored thread is resolved, or a subject has a tag such as "[SOLVED]".
fn is_marked_solved(thread: &Thread) -> bool {
    thread.status == Some(Status::Resolved) || title_says_solved(&thread.title)
}

/// Returns the posts of all `threads` in order of date. Of several copies of one message, the last is kept, with
/// whatever only an earlier one has.
fn distinct_posts_by_date(threads: Vec<Thread>) -> Vec<TitledPost> {
    let mut posts = BTreeMap::new();
    for thread in threads {
        for mut post in thread.posts {
            let key = MessageKey {
                is_undated: post.created.is_none(),
                created: post.created,
                id: post.id.clone(),
                author: post.author.clone(),
            };
            // An earlier release may have stored the message without the date that can be read now.
            let undated = MessageKey { is_undated: true, created: None, ..key.clone() };
            if let Some(earlier) = posts.remove(&key).or_else(|| posts.remove(&undated)) {
                fill_in(&mut post, earlier);
            }
            posts.insert(key, TitledPost { title: thread.title.clone(), post });
        }
    }
    posts.into_values().collect()
}

fn fill_in(post: &mut Post, TitledPost { post: earlier, .. }: TitledPost) {
    post.url = post.url.take().or(earlier.url);
    if scrubbed::is_lost(&post.body) {
        post.body = earlier.body;
    }
}

/// Moves the first post that answers no other post of the thread to the front. A sender's clock can be wrong, and a
/// reply must not open the thread.
fn move_opening_to_front(posts: &mut [TitledPost]) {
    let ids: BTreeSet<&String> = posts.iter().filter_map(|titled| titled.post.id.as_ref()).collect();
    let has_parent_here = |post: &Post| post.reply_to.as_ref().is_some_and(|parent| ids.contains(parent));
    if let Some(opening) = posts.iter().position(|titled| !has_parent_here(&titled.post)) {
        posts[..=opening].rotate_right(1);
    }
}

//! Connectors to live services: forums, issue trackers, list archives, chat and helpdesks.
//!
//! A connector implements [`Remote`], which has two main operations: list the items that have changed, and fetch one of
//! them. The engine's sync does the rest in the same way for every service. It compares each listed item's version with
//! the stored one, fetches those that differ, and remembers how far it got.
//!
//! To add a service, write one module under `forums` or `helpdesk`, and register it in [`Service`].

mod attached_log;
mod change_time;
mod connection;
mod error;
mod forums;
pub mod helpdesk;
pub(crate) mod http;
mod paging;
pub mod recognise;

use jiff::Timestamp;
use seenit_kb::thread::Thread;

pub use self::{
    connection::{Connection, Service},
    error::{RemoteError, Result},
};
use crate::formats::Record;

/// How many threads a survey fetches again. At one request a second, this takes a service some twenty minutes.
const RECHECKED_THREADS: usize = 1000;
/// How many months of a list archive a survey fetches again.
const RECHECKED_MONTHS: usize = 36;

/// A service that a source is synced from. Every method blocks, so none may be called on an async thread.
pub trait Remote: Send + Sync {
    /// Checks that the service can be reached and accepts the credentials. Returns a few words on what was found, such
    /// as "a Discourse forum".
    fn check(&self) -> Result<String>;

    /// Returns one page of the items that changed after `since`, or of all items if that is `None`. The page may also
    /// hold items that have not changed. `position` is `None` for the first page, and else comes from an earlier page.
    fn list(&self, since: Option<Timestamp>, position: Option<&str>) -> Result<ListingPage>;

    /// Fetches the content of one item.
    fn fetch(&self, item: &ListedItem) -> Result<Fetched>;

    /// Returns whether a full listing names every item that exists. If so, a stored item that is missing from the
    /// listing may have been deleted, and the sync fetches it to find out.
    fn lists_all_that_exists(&self) -> bool {
        true
    }

    /// Returns whether every listing is a full one, whatever its `since`. What is gone then goes in every sync.
    fn always_lists_in_full(&self) -> bool {
        false
    }

    /// Returns how many unchanged items a daily survey fetches again, in rotation. Few services change an item's version
    /// when one of its posts is edited or deleted.
    fn rechecks_per_survey(&self) -> usize {
        RECHECKED_THREADS
    }

    /// Returns a text that changes with whatever decides which items are stored, or for whom, besides the items
    /// themselves. When it changes, everything is listed again. An item that is affected must then have another version.
    fn scope(&self) -> Result<String> {
        Ok(String::new())
    }

    /// Fails if what was stored under an `earlier` scope must not stay, and a sync cannot remove it.
    fn check_change_of_scope(&self, _earlier: &str) -> Result<()> {
        Ok(())
    }

    /// Returns whether the service says that the public may not read what the source covers.
    fn is_private(&self) -> Result<bool> {
        Ok(false)
    }
}

/// One page of a service's list of items.
#[derive(Default)]
pub struct ListingPage {
    pub items: Vec<ListedItem>,
    /// The position of the next page, or `None` on the last page.
    pub next: Option<String>,
    /// A position that a later sync can resume from, if the service has positions that last.
    pub bookmark: Option<String>,
}

/// Something that is fetched as a whole: usually a thread, but also a month of a list archive or a page of a feed.
#[derive(Default)]
pub struct ListedItem {
    pub id: String,
    /// A string that changes whenever the item does. It is empty if the listing cannot tell, and then the item is
    /// always fetched. Versions are stored, so a change in how one is built makes every site fetch everything again.
    pub version: String,
    pub created: Option<Timestamp>,
    /// The listing shows that it is not for the public, or not for this source.
    pub is_restricted: bool,
    /// Whatever the connector keeps from the listing for its own `fetch`. It is null for an item that was not listed.
    pub detail: serde_json::Value,
}

/// The result of fetching one item.
pub enum Fetched<T = Vec<Record>> {
    Found(T),
    /// The item was merged into the item with this id.
    Merged(String),
    /// The service says that the item is deleted or empty, or it is outside what the source covers.
    Excluded,
    /// The service does not find the item. It may be deleted, or the account may have lost its access.
    Gone,
}

impl ListedItem {
    pub fn new(id: &str, version: &str) -> Self {
        Self { id: id.to_owned(), version: version.to_owned(), ..Self::default() }
    }

    /// Gives the item another version if it is restricted, since a service's own version does not change with that.
    fn restricted_if(mut self, is_restricted: bool) -> Self {
        self.is_restricted = is_restricted;
        if is_restricted {
            self.version.push_str(" restricted");
        }
        self
    }
}

impl Fetched {
    /// Wraps an item that is one thread. A thread without posts is excluded.
    fn from_thread(thread: Thread) -> Self {
        if thread.posts.is_empty() { Self::Excluded } else { Self::Found(vec![Record::Thread(thread)]) }
    }
}

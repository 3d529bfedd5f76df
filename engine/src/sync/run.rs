//! One run of a sync: which items it fetches, and what it concludes from each reply.
//!
//! Most runs list only what has changed. Once a day a run is a *survey*, which lists everything.
//!
//! | is the item listed? | the reply to fetching it | conclusion |
//! | --- | --- | --- |
//! | yes | refused (403) | It has failed. Its thread is withheld, and the next run tries again. |
//! | not even in a survey | refused (403) | It has vanished. |
//! | yes or no | not found (404) | It has vanished. If it was listed, the next run looks once more. |
//!
//! What has vanished is removed at the end of the run, unless it is suspiciously much.

use std::{collections::BTreeSet, ops::RangeInclusive};

use foldhash::HashSet;
use jiff::Timestamp;
use seenit_indexer::remote::{Fetched, ListedItem, Remote, RemoteError};

use super::{
    Extent, LISTING_OVERLAP, Removals, SyncRequest, Synced,
    cursor::Cursor,
    failures::{Failures, concerns_one_item},
    items::{ItemWriter, WITHHELD},
};
use crate::{
    error::{Error, Result},
    versioned_base::VersionedBase,
};

/// One in this many of a source's items may vanish in one run before the removals need confirming.
const ITEMS_PER_REMOVAL: usize = 4;
/// The resulting limit is raised or lowered to lie within these bounds.
const REMOVAL_LIMIT_BOUNDS: RangeInclusive<usize> = 4..=200;

pub struct SyncRun<'a> {
    request: &'a SyncRequest<'a>,
    base: &'a VersionedBase,
    remote: &'a dyn Remote,
    cursor: Cursor,
    items: ItemWriter<'a>,
    failures: Failures,
    /// The ids of the items that this run's listing has named.
    listed: HashSet<String>,
    /// The ids of the items with a stored thread that the service no longer gives.
    vanished: BTreeSet<String>,
}

/// Why an item is asked for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Occasion {
    Listed,
    /// It is stored, and a listing of all that exists lacks it.
    Missing,
    /// It failed in an earlier run, and is not listed in this one.
    Retry,
}

impl<'a> SyncRun<'a> {
    pub fn new(request: &'a SyncRequest<'a>, base: &'a VersionedBase, remote: &'a dyn Remote) -> Result<Self> {
        Ok(Self {
            request,
            base,
            remote,
            cursor: base.store().state(request.source)?,
            items: ItemWriter::new(base, request.source),
            failures: Failures::default(),
            listed: HashSet::default(),
            vanished: BTreeSet::new(),
        })
    }

    pub fn pull(&mut self) -> Result<()> {
        self.remote.check()?;
        let start = Timestamp::now();
        let scope = self.remote.scope()?;
        let is_rescoped = scope != self.cursor.scope;
        if is_rescoped {
            self.remote.check_change_of_scope(&self.cursor.scope)?;
        }
        if is_rescoped || self.request.extent == Extent::Everything {
            self.cursor.rewind();
        }
        let is_survey = self.cursor.is_survey_due(start) || self.request.removals == Removals::Accepted;
        let lists_all = (is_survey || self.remote.always_lists_in_full()) && self.remote.lists_all_that_exists();
        let since = if is_survey { None } else { self.cursor.complete_at.map(|last| last - LISTING_OVERLAP) };
        tracing::debug!(source = %self.request.source.name, ?since, is_survey, "listing the service's items");

        let stored_ids =
            if is_survey || lists_all { self.base.store().synced_ids(self.request.source)? } else { Vec::new() };
        // A survey also rechecks some unchanged items for edits. A first run that resumes has only just fetched them.
        let recheck_count =
            if is_survey && self.cursor.surveyed_at.is_some() { self.remote.rechecks_per_survey() } else { 0 };
        let rechecks = self.cursor.next_rechecks(stored_ids.clone(), recheck_count);
        let earlier_failures = self.cursor.retry.clone();

        self.go_through_listing(since, &rechecks.iter().collect(), is_rescoped)?;
        if lists_all {
            self.look_for_missing(stored_ids.iter().chain(&earlier_failures).collect())?;
        }
        self.cursor.complete_at = Some(start);
        self.cursor.scope = scope;
        if !lists_all {
            self.retry(&earlier_failures)?;
        }
        self.settle_vanished()?;
        if is_survey {
            self.cursor.surveyed_at = Some(start);
            self.cursor.rechecked_up_to = rechecks.last().cloned().unwrap_or_default();
        }
        self.failures.summary.take().map_or(Ok(()), |failure| Err(failure.into()))
    }

    /// Stores what is left, whether or not the run reached its end.
    pub fn finish(mut self) -> Result<Synced> {
        self.save()?;
        self.items.finish()
    }

    fn go_through_listing(
        &mut self,
        since: Option<Timestamp>,
        rechecks: &HashSet<&String>,
        is_rescoped: bool,
    ) -> Result<()> {
        let mut visited_positions = HashSet::default();
        let mut position = self.cursor.bookmark.clone();
        loop {
            let page = self.remote.list(since, position.as_deref())?;
            for item in page.items {
                let is_first_mention = self.listed.insert(item.id.clone());
                let is_due =
                    is_first_mention && (self.request.extent == Extent::Everything || rechecks.contains(&item.id));
                if is_due || self.may_have_changed(&item, is_rescoped)? {
                    self.try_fetch(&item, Occasion::Listed)?;
                }
            }
            self.cursor.bookmark = page.bookmark.or(self.cursor.bookmark.take());
            self.save()?;
            // A service that points back to an earlier page must not keep us here for ever.
            match page.next {
                Some(next) if visited_positions.insert(next.clone()) => position = Some(next),
                _ => return Ok(()),
            }
        }
    }

    fn may_have_changed(&self, item: &ListedItem, is_rescoped: bool) -> Result<bool> {
        let Some(stored) = self.items.stored(&item.id)? else { return Ok(true) };
        let may_be_in_scope_now = is_rescoped && stored.thread.is_none();
        Ok(item.version.is_empty()
            || stored.version != item.version
            || may_be_in_scope_now
            || self.cursor.retry.contains(&item.id))
    }

    /// A listing can miss an item, so each one that it lacks is asked for before it counts as deleted.
    fn look_for_missing(&mut self, ids: BTreeSet<&String>) -> Result<()> {
        for id in ids {
            if self.listed.contains(id) {
                continue;
            }
            // One that is withheld has been asked for already.
            if self.items.stored(id)?.is_some_and(|stored| stored.version == WITHHELD) {
                self.vanished.insert(id.clone());
            } else {
                self.try_fetch(&ListedItem::new(id, ""), Occasion::Missing)?;
            }
        }
        Ok(())
    }

    fn retry(&mut self, ids: &BTreeSet<String>) -> Result<()> {
        for id in ids {
            if !self.listed.contains(id) {
                self.try_fetch(&ListedItem::new(id, ""), Occasion::Retry)?;
            }
        }
        Ok(())
    }

    /// Fetches one item. An item that cannot be read is counted and passed over, so that it keeps no others out.
    fn try_fetch(&mut self, item: &ListedItem, occasion: Occasion) -> Result<()> {
        match self.fetch(item, occasion) {
            Ok(()) => self.failures.reset_streak(),
            Err(Error::Remote(cause)) if concerns_one_item(&cause) => self.note_failure(item, &cause)?,
            Err(error) => return Err(error),
        }
        (self.request.progress)();
        if self.items.is_save_due() {
            self.save()?;
        }
        Ok(())
    }

    fn fetch(&mut self, item: &ListedItem, occasion: Occasion) -> Result<()> {
        let fetched = match self.remote.fetch(item) {
            Err(cause) if cause.is_forbidden() && occasion == Occasion::Missing => Fetched::Gone,
            result => result?,
        };
        match fetched {
            Fetched::Found(records) => self.items.put(item, records)?,
            Fetched::Merged(target) => match self.remote.fetch(&ListedItem::new(&target, ""))? {
                Fetched::Found(records) => self.items.merge(item, records)?,
                Fetched::Merged(_) | Fetched::Excluded | Fetched::Gone => self.items.remove(item)?,
            },
            Fetched::Excluded => self.items.remove(item)?,
            Fetched::Gone => return self.note_vanished(item, occasion),
        }
        self.vanished.remove(&item.id);
        self.cursor.retry.remove(&item.id);
        Ok(())
    }

    fn note_failure(&mut self, item: &ListedItem, cause: &RemoteError) -> Result<()> {
        let is_first_failure = self.cursor.retry.insert(item.id.clone());
        if cause.is_forbidden() || item.is_restricted {
            self.items.withhold(&item.id)?;
        }
        self.failures.add(&item.id, cause);
        // Items that always fail say nothing about the service, and must not end every run at the same place.
        if !is_first_failure && !matches!(cause, RemoteError::Unreachable(_)) {
            self.failures.reset_streak();
        }
        Ok(self.failures.check()?)
    }

    fn note_vanished(&mut self, item: &ListedItem, occasion: Occasion) -> Result<()> {
        let looks_again = occasion == Occasion::Listed && !self.cursor.retry.contains(&item.id);
        let has_thread = self.items.stored(&item.id)?.is_some_and(|stored| stored.thread.is_some());
        // Until its thread is removed, an item stays on the list of retries, so that a kill cannot make us forget it.
        if has_thread || looks_again {
            self.cursor.retry.insert(item.id.clone());
        } else {
            self.cursor.retry.remove(&item.id);
        }
        if !has_thread {
            // No thread is at stake. Without a version the item is forgotten, so a later listing finds it new.
            return self.items.remove(&ListedItem::new(&item.id, ""));
        }
        self.vanished.insert(item.id.clone());
        Ok(())
    }

    fn settle_vanished(&mut self) -> Result<()> {
        if self.vanished.is_empty() {
            return Ok(());
        }
        let stored = self.base.store().synced_ids(self.request.source)?.len();
        let removal_limit =
            (stored / ITEMS_PER_REMOVAL).clamp(*REMOVAL_LIMIT_BOUNDS.start(), *REMOVAL_LIMIT_BOUNDS.end());
        if self.vanished.len() > removal_limit && self.request.removals == Removals::Doubted {
            for id in &self.vanished {
                self.items.withhold(id)?;
            }
            return Err(RemoteError::Vanished { count: self.vanished.len(), stored }.into());
        }
        for id in &self.vanished {
            self.items.remove(&ListedItem::new(id, ""))?;
            if !self.listed.contains(id) {
                self.cursor.retry.remove(id);
            }
        }
        Ok(())
    }

    /// The cursor is saved after the items, so it never claims more than is stored.
    fn save(&mut self) -> Result<()> {
        self.items.save()?;
        self.base.write_activity(|activity| activity.set_state(self.request.source, &self.cursor))
    }
}

//! Puts what the formats and connectors have read into a base.
//!
//! Records are gathered into batches. For each batch, mail is joined into threads, secrets are removed, whatever was
//! erased or is unchanged is left out, and the rest is distilled and stored. The write turn is held for one batch at a
//! time, so other writers get their turn in between, and a kill loses only the batch in hand.

mod assembly;
mod distilling;
mod threading;

use std::{collections::hash_map::Entry, mem};

pub(crate) use distilling::{has_outdated_cases, redistill, store_again};
use foldhash::HashMap;
use rayon::prelude::*;
use seenit_indexer::formats::{Record, mail::Message};
pub use seenit_kb::store::Gaps;
use seenit_kb::{
    audience::{Audience, SourceName},
    source::Source,
    store::{ErasedAuthors, Presence, ThreadRow, ThreadingKey, WriteTurn},
    thread::Thread,
};
use serde::Serialize;

use self::assembly::Assembly;
use crate::{error::Result, rules::Rules, versioned_base::VersionedBase};

/// A batch ends when it reaches either limit.
const MAX_BATCH_RECORDS: usize = 20_000;
const MAX_BATCH_BYTES: usize = 48 << 20;

/// Returns whether `thread` is an article that answers show in place of a built-in one.
pub fn replaces_built_in_article(thread: &Thread) -> bool {
    thread.article.is_some() && seenit_starter::has_article(&thread.id)
}

/// One run of adding records to one source. Records are not safely stored until [`Ingest::finish`] or [`Ingest::flush`].
pub struct Ingest<'a> {
    base: &'a VersionedBase,
    source: Source,
    batch: Batch,
    /// The fragments of threads that are spread over rows or files. They wait until the end of the run.
    fragments: Option<Assembly>,
    /// What this run did to each thread. A thread that is met twice counts once.
    effects: HashMap<ThreadRow, Effect>,
    tally: Tally,
}

/// What became of the records of one run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Tally {
    pub new: usize,
    pub updated: usize,
    pub unchanged: usize,
    /// Threads and messages that were erased earlier, and so stay out.
    pub erased: usize,
    /// Threads that a later one with the same id and other content replaced.
    pub superseded: usize,
    /// Replies to a thread that is neither in this run nor in the base.
    pub orphans: usize,
}

#[derive(Default)]
struct Batch {
    threads: Vec<Thread>,
    mail: Vec<Message>,
    bytes: usize,
}

/// When a run does several things to one thread, the greatest counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Effect {
    Unchanged,
    Updated,
    New,
}

/// A thread on its way into the store.
struct Incoming {
    thread: Thread,
    /// The hashes by which later mail will find this thread.
    links: Vec<ThreadingKey>,
    /// The stored threads that are part of this one.
    replaces: Vec<ThreadRow>,
}

impl<'a> Ingest<'a> {
    pub(crate) fn new(base: &'a VersionedBase, source: Source) -> Self {
        Self {
            base,
            source,
            batch: Batch::default(),
            fragments: None,
            effects: HashMap::default(),
            tally: Tally::default(),
        }
    }

    pub fn add(&mut self, record: Record) -> Result<()> {
        match record {
            Record::Thread(thread) => {
                self.batch.bytes += thread.posts.iter().map(|post| post.body.len()).sum::<usize>();
                self.batch.threads.push(thread);
            }
            Record::Mail(message) => {
                self.batch.bytes += message.post.body.len();
                self.batch.mail.push(message);
            }
            Record::Fragment(fragment) => {
                let fragments = match &mut self.fragments {
                    Some(fragments) => fragments,
                    none => none.insert(Assembly::new()?),
                };
                fragments.add(fragment)?;
            }
        }
        if self.batch.is_full() {
            self.store_batch()?;
        }
        Ok(())
    }

    /// Stores everything that was added so far.
    pub fn flush(&mut self) -> Result<()> {
        // Whole threads go first, because fragments may add to them.
        self.store_batch()?;
        let Some(fragments) = self.fragments.take() else { return Ok(()) };
        fragments.for_each_thread(|id, parts| {
            let posts: usize = parts.iter().map(|part| part.thread.posts.len()).sum();
            let stored = self.base.store().thread(&self.source.name, id)?.map(|stored| stored.thread);
            match assembly::join(id, parts, stored) {
                Some(thread) => self.add(Record::Thread(thread))?,
                None => self.tally.orphans += posts,
            }
            Ok(())
        })?;
        self.store_batch()
    }

    /// Stores everything that was added so far, and counts what its cases lack.
    pub fn gaps(&mut self) -> Result<Gaps> {
        self.flush()?;
        Ok(self.base.store().gaps_in(self.effects.keys().copied())?)
    }

    /// Returns the ids of the pages that the source has of a guide.
    pub fn pages_of_guide(&self, guide: &str) -> Result<Vec<String>> {
        Ok(self.base.store().pages_of_guide(&self.source, guide)?)
    }

    pub fn remove_threads(&mut self, ids: &[String]) -> Result<()> {
        self.flush()?;
        self.base.write(|turn, _| {
            for id in ids {
                turn.remove_thread(&self.source.name, id, None)?;
            }
            Ok(())
        })
    }

    pub fn finish(mut self) -> Result<Tally> {
        self.flush()?;
        for effect in self.effects.values() {
            match effect {
                Effect::New => self.tally.new += 1,
                Effect::Updated => self.tally.updated += 1,
                Effect::Unchanged => self.tally.unchanged += 1,
            }
        }
        Ok(self.tally)
    }

    fn store_batch(&mut self) -> Result<()> {
        let Batch { threads, mail, .. } = mem::take(&mut self.batch);
        let mut threads = self.keep_latest_of_each_id(threads);
        threads.par_iter_mut().for_each(Thread::remove_secrets);
        let base = self.base;
        base.write(|turn, rules| {
            // Mail is joined while the write turn is held, because it joins stored threads too.
            let (mail, erased_messages) = threading::join(mail, turn.store(), &self.source)?;
            self.tally.erased += erased_messages;
            let whole = threads.into_iter().map(|thread| Incoming { thread, links: Vec::new(), replaces: Vec::new() });
            self.store_changed(turn, rules, whole.chain(mail))
        })
    }

    /// Stores those of `threads` that are neither erased nor stored as they are.
    fn store_changed(
        &mut self,
        turn: &WriteTurn<'_>,
        rules: &Rules,
        threads: impl Iterator<Item = Incoming>,
    ) -> Result<()> {
        let erased_authors = turn.store().erased_authors()?;
        let mut changed = Vec::new();
        let mut effects = Vec::new();
        for mut incoming in threads {
            if let Some(effect) = self.effect_of_storing(turn, &erased_authors, &mut incoming)? {
                effects.push(effect);
                changed.push((self.source.clone(), incoming));
            }
        }
        tracing::debug!(source = %self.source.name, changed = changed.len(), "storing a batch of threads");
        let rows = distilling::distill_and_store(turn, rules, changed)?;
        for (row, effect) in rows.into_iter().zip(effects) {
            self.note_effect(row, effect);
        }
        Ok(())
    }

    /// Takes erased authors' posts out of the thread. Returns `None`, and counts the thread, if it is not to be stored.
    fn effect_of_storing(
        &mut self,
        turn: &WriteTurn<'_>,
        erased_authors: &ErasedAuthors,
        incoming: &mut Incoming,
    ) -> Result<Option<Effect>> {
        if erased_authors.opened(&self.source.name, &incoming.thread) {
            turn.keep_out(&self.source, &incoming.thread)?;
            self.tally.erased += 1;
            return Ok(None);
        }
        erased_authors.remove_from(&self.source.name, &mut incoming.thread);
        let mut effect = match turn.store().presence(&self.source, &incoming.thread)? {
            Presence::Erased => {
                self.tally.erased += 1;
                return Ok(None);
            }
            // With more than itself to replace, it must be stored again so that the other threads go.
            Presence::Same(row) if incoming.replaces.len() <= 1 => {
                self.note_effect(row, Effect::Unchanged);
                return Ok(None);
            }
            Presence::Absent if incoming.replaces.is_empty() => Effect::New,
            _ => Effect::Updated,
        };
        // A thread that this run added is still new after its first mail has turned up in a later file.
        for row in &incoming.replaces {
            if let Some(earlier) = self.effects.remove(row) {
                effect = effect.max(earlier);
            }
        }
        Ok(Some(effect))
    }

    fn note_effect(&mut self, row: ThreadRow, effect: Effect) {
        let noted = self.effects.entry(row).or_insert(effect);
        *noted = effect.max(*noted);
    }

    /// Of threads with the same id, the last one is kept, in the place of the first.
    fn keep_latest_of_each_id(&mut self, threads: Vec<Thread>) -> Vec<Thread> {
        let mut positions: HashMap<String, usize> = HashMap::default();
        let mut latest: Vec<Thread> = Vec::new();
        for thread in threads {
            match positions.entry(thread.id.clone()) {
                Entry::Vacant(entry) => {
                    entry.insert(latest.len());
                    latest.push(thread);
                }
                Entry::Occupied(entry) if latest[*entry.get()] != thread => {
                    self.tally.superseded += 1;
                    latest[*entry.get()] = thread;
                }
                Entry::Occupied(_) => {}
            }
        }
        latest
    }
}

impl Batch {
    fn is_full(&self) -> bool {
        self.bytes >= MAX_BATCH_BYTES || self.threads.len() + self.mail.len() >= MAX_BATCH_RECORDS
    }
}

/// Puts `records` into one public source of `base`.
pub(crate) fn add_public(
    base: &VersionedBase,
    source: &SourceName,
    records: impl Iterator<Item = Record>,
) -> Result<()> {
    let source = base.store().write_turn()?.ensure_source(source, Audience::Public)?;
    let mut ingest = Ingest::new(base, source);
    for record in records {
        ingest.add(record)?;
    }
    ingest.finish()?;
    Ok(())
}

//! Makes the cases of threads and stores them, for new threads and for stored ones that are out of date.

use rayon::prelude::*;
use seenit_indexer::distill::Reviews;
use seenit_kb::{
    correction::Correction,
    source::Source,
    store::{Corrections, Distilled, Store, StoredThread, ThreadRow, WriteTurn},
};

use super::Incoming;
use crate::{error::Result, rules::Rules, versioned_base::VersionedBase};

/// How many threads are written in one transaction. A bot's record of a question waits for at most one of these.
const THREADS_PER_TRANSACTION: usize = 1000;
/// How many stored threads are distilled again before other writers get a turn.
const OUTDATED_THREADS_PER_TURN: u32 = 5000;

/// Whether some cases were made by other rules, or a correction or an erasure is not applied yet.
pub fn has_outdated_cases(base: &VersionedBase) -> Result<bool> {
    Ok(!base.store().outdated_threads(base.rules()?.version(), 1)?.is_empty())
}

/// Makes all outdated cases again from their stored threads.
pub fn redistill(base: &VersionedBase) -> Result<()> {
    while has_outdated_cases(base)? {
        base.write(|turn, rules| {
            let outdated = turn.store().outdated_threads(rules.version(), OUTDATED_THREADS_PER_TURN)?;
            tracing::debug!(threads = outdated.len(), version = rules.version(), "distilling stored threads again");
            let threads = clean_again(turn, outdated)?;
            distill_and_store(turn, rules, threads)
        })?;
    }
    Ok(())
}

/// Stores a thread that was changed in place, with new cases.
pub fn store_again(turn: &WriteTurn<'_>, rules: &Rules, changed: StoredThread) -> Result<()> {
    distill_and_store(turn, rules, clean_again(turn, vec![changed])?)?;
    Ok(())
}

/// Distills `threads` and stores them with their cases. Returns their rows, in the same order.
pub(super) fn distill_and_store(
    turn: &WriteTurn<'_>,
    rules: &Rules,
    threads: Vec<(Source, Incoming)>,
) -> Result<Vec<ThreadRow>> {
    // Corrections are looked up first, because storing a thread deletes the threads that it absorbs.
    let all_corrections = turn.store().corrections()?;
    let has_selections = turn.store().has_selections()?;
    let mut jobs = Vec::with_capacity(threads.len());
    for (source, incoming) in threads {
        let corrections = corrections_of(turn.store(), &all_corrections, &source, &incoming)?;
        let selections =
            if has_selections { turn.store().selections(&source.name, &incoming.thread.id)? } else { Vec::new() };
        jobs.push(Job { source, incoming, reviews: Reviews { selections, corrections } });
    }

    // SQLite writes on one core, so each chunk is stored while the other cores distill the next.
    let mut jobs = jobs.into_iter();
    let mut ready = distill_next_chunk(&mut jobs, rules);
    let mut rows = Vec::new();
    while !ready.is_empty() {
        let (stored, next) = rayon::join(|| turn.put(&ready, rules.version()), || distill_next_chunk(&mut jobs, rules));
        rows.extend(stored?);
        ready = next;
    }
    Ok(rows)
}

/// A thread with everything that is needed to distill it without the store.
struct Job {
    source: Source,
    incoming: Incoming,
    reviews: Reviews,
}

impl Job {
    fn distill(self, rules: &Rules) -> Distilled {
        let Incoming { thread, links, replaces } = self.incoming;
        let cases = rules.distiller().reviewed_cases(&self.source.name, &thread, &self.reviews);
        Distilled { source: self.source, thread, cases, links, replaces }
    }
}

fn distill_next_chunk(jobs: &mut impl Iterator<Item = Job>, rules: &Rules) -> Vec<Distilled> {
    let chunk: Vec<Job> = jobs.take(THREADS_PER_TRANSACTION).collect();
    chunk.into_par_iter().map(|job| job.distill(rules)).collect()
}

/// Takes out of stored threads what was erased since, and the secrets that newer rules recognise.
fn clean_again(turn: &WriteTurn<'_>, mut stored: Vec<StoredThread>) -> Result<Vec<(Source, Incoming)>> {
    let erased_authors = turn.store().erased_authors()?;
    let mut has_lost_posts = false;
    for StoredThread { source, thread, .. } in &mut stored {
        let posts = thread.posts.len();
        erased_authors.remove_from(&source.name, thread);
        has_lost_posts |= thread.posts.len() < posts;
    }
    // An erasure by staff has asked for a scrub at once, and one by a member can wait.
    if has_lost_posts {
        turn.request_later_scrub()?;
    }
    let has_changed = |stored: &mut StoredThread| {
        let before = stored.thread.clone();
        stored.thread.remove_secrets();
        stored.thread != before
    };
    let changes: Vec<bool> = stored.par_iter_mut().map(has_changed).collect();
    // The secrets would otherwise stay in free pages of the database and in old segments of the index.
    if changes.contains(&true) {
        turn.request_scrub()?;
    }
    // Removing a secret can change a thread's id, and then the old row must go.
    let incoming =
        |StoredThread { row, source, thread }| (source, Incoming { thread, links: Vec::new(), replaces: vec![row] });
    Ok(stored.into_iter().map(incoming).collect())
}

/// The corrections of a thread, followed by those of the stored threads that it absorbs.
fn corrections_of(store: &Store, all: &Corrections, source: &Source, incoming: &Incoming) -> Result<Vec<Correction>> {
    if all.is_empty() {
        return Ok(Vec::new());
    }
    let mut thread_ids = vec![incoming.thread.id.clone()];
    for &row in &incoming.replaces {
        if let Some(absorbed) = store.thread_at(row)?
            && absorbed.thread.id != incoming.thread.id
        {
            thread_ids.push(absorbed.thread.id);
        }
    }
    Ok(thread_ids.into_iter().filter_map(|id| all.get(&(source.name.clone(), id))).flatten().cloned().collect())
}

//! Keeping a language model's [selections](crate::selection), and the queue of threads that it has yet to read.
//!
//! A reply is first only cached, which needs no turn to write. It is put to use later, in a batch and under the turn,
//! together with the mark that has its thread distilled again. A kill in between loses nothing that was paid for.

use rusqlite::{Connection, OptionalExtension};

use super::{
    ActivityWriter, Store, WriteTurn, cases,
    columns::Json,
    rows::ThreadRow,
    settings::{self, Setting},
    threads::{self, StoredThread},
};
use crate::{
    audience::{Audience, SourceName},
    case::Case,
    error::Result,
    id::PostId,
    post_id::PostIds,
    selection::Selection,
};

/// Staff have judged the cases that the rules made of such a thread, so a model must not change them. A thread that was
/// read before its correction is read again when it changes, or its other cases would fall back to the rules.
const IS_CORRECTED: &str = "(EXISTS (SELECT 1 FROM corrections JOIN history_items USING (change, case_id)
    WHERE corrections.source = threads.source AND corrections.thread = threads.id AND NOT is_undone)
    AND NOT EXISTS (SELECT 1 FROM selections AS earlier WHERE earlier.thread = threads.row AND earlier.data IS NOT NULL))";
/// This stands in `refined_threads` in place of a reader, for a thread whose last call got no reply.
const FAILED: &str = "failed";

/// Which threads a model is to read.
pub struct RefineQueue<'a> {
    /// A hash of everything besides a thread that decides what the model is asked.
    pub reader: &'a str,
    /// Whose text the model may see.
    pub audience: Audience,
    pub source: Option<&'a SourceName>,
    /// Whether to include the threads whose reply could not be used.
    pub with_unusable: bool,
}

/// A thread as it was when a model was shown it.
#[derive(Clone, Copy, Debug)]
pub struct ThreadVersion {
    pub row: ThreadRow,
    digest: [u8; 16],
}

/// What the cache holds for a prompt.
pub enum CachedReply {
    Usable,
    Unusable,
}

/// A thread that is to be taken off the queue.
pub struct RefinedThread {
    pub version: ThreadVersion,
    /// The hash of each of its views. Replies about any other text are dropped.
    pub transcripts: Vec<String>,
    /// The prompts whose replies its cases are to be made from.
    pub prompts: Vec<String>,
}

impl Store {
    /// The threads that a model has yet to read. First come those whose cases were shown most often, then those whose
    /// errors recur most, and then the newest. Those that the server has failed on come last, so that they block no others.
    pub fn threads_to_refine(&self, queue: &RefineQueue<'_>) -> Result<Vec<ThreadRow>> {
        let db = self.read()?;
        let mut query = db.prepare(&format!(
            "WITH shown AS (
                SELECT coalesce(new, case_id) AS id, count(*) AS times
                FROM shown_cases LEFT JOIN case_aliases ON old = case_id GROUP BY 1
            ), recurring AS (
                SELECT error, count(*) AS times FROM (
                    SELECT error FROM cases WHERE error IS NOT NULL AND view != 'public'
                    UNION ALL SELECT fingerprint FROM questions WHERE fingerprint IS NOT NULL
                ) GROUP BY error HAVING times > 1
            )
            SELECT threads.row FROM threads JOIN sources ON sources.row = threads.source
                JOIN cases ON cases.thread = threads.row LEFT JOIN shown ON shown.id = cases.id LEFT JOIN recurring USING (error)
            WHERE posts > 1 AND (audience = 'public' OR ?2 = 'staff') AND name = coalesce(?3, name) AND NOT {IS_CORRECTED}
                AND (NOT EXISTS (SELECT 1 FROM refined_threads AS refined
                        WHERE refined.thread = threads.row AND refined.digest = threads.digest AND reader = ?1)
                    OR ?4 AND EXISTS (SELECT 1 FROM selections WHERE selections.thread = threads.row AND selections.data IS NULL))
            GROUP BY threads.row
            ORDER BY threads.row IN (SELECT thread FROM refined_threads WHERE reader = '{FAILED}'),
                max(shown.times) DESC, max(recurring.times) DESC, max(created) DESC, threads.row"
        ))?;
        let values = (queue.reader, queue.audience, queue.source, queue.with_unusable);
        Ok(query.query_map(values, |row| row.get(0))?.collect::<Result<_, _>>()?)
    }

    /// A thread of the queue, unless it is gone or was not made by the rules of `version`. Such a thread may still hold
    /// a post that was erased, or a secret.
    pub fn thread_to_refine(&self, row: ThreadRow, version: &str) -> Result<Option<(StoredThread, ThreadVersion)>> {
        let connection = self.read()?;
        let db = connection.unchecked_transaction()?;
        let mut query = db.prepare_cached("SELECT digest FROM threads WHERE row = ? AND distilled_by = ?")?;
        let Some(digest) = query.query_one((row, version), |found| found.get(0)).optional()? else { return Ok(None) };
        Ok(threads::read(&db, row)?.map(|stored| (stored, ThreadVersion { row, digest })))
    }

    pub fn cached_reply(&self, thread: ThreadRow, prompt: &str) -> Result<Option<CachedReply>> {
        let db = self.read()?;
        let mut query = db.prepare_cached("SELECT data IS NOT NULL FROM selections WHERE thread = ? AND prompt = ?")?;
        let is_usable: Option<bool> = query.query_one((thread, prompt), |row| row.get(0)).optional()?;
        Ok(is_usable.map(|is_usable| if is_usable { CachedReply::Usable } else { CachedReply::Unusable }))
    }

    /// Whether any thread has a selection. If none has, storing threads need not look for theirs.
    pub fn has_selections(&self) -> Result<bool> {
        Ok(self.read()?.prepare_cached("SELECT EXISTS (SELECT 1 FROM selections)")?.query_one([], |row| row.get(0))?)
    }

    /// The selections that a thread's cases are to be made from. Some may be about an earlier text of the thread.
    pub fn selections(&self, source: &SourceName, thread: &str) -> Result<Vec<Selection>> {
        const QUERY: &str = "SELECT selections.data FROM selections JOIN threads ON threads.row = thread
            WHERE source = (SELECT row FROM sources WHERE name = ?) AND id = ? AND is_used";
        let db = self.read()?;
        let mut query = db.prepare_cached(QUERY)?;
        let selections = query.query_map((source, thread), |row| row.get(0).map(|Json(selection)| selection))?;
        Ok(selections.collect::<Result<_, _>>()?)
    }
}

impl ActivityWriter<'_> {
    /// Caches the reply to a prompt, or that it could not be used. A thread that was changed or erased meanwhile gets none.
    pub fn cache_reply(
        &self,
        thread: ThreadVersion,
        prompt: &str,
        transcript: &str,
        selection: Option<&Selection>,
    ) -> Result<()> {
        const INSERT: &str = "REPLACE INTO selections (thread, prompt, transcript, data)
            SELECT row, ?3, ?4, ?5 FROM threads WHERE row = ?1 AND digest = ?2 AND distilled_by != ''";
        let data = selection.map(serde_json::to_string).transpose()?;
        self.db.execute(INSERT, (thread.row, thread.digest, prompt, transcript, data))?;
        Ok(())
    }

    pub fn put_last_in_queue(&self, thread: ThreadVersion) -> Result<()> {
        self.db.execute(
            "REPLACE INTO refined_threads SELECT row, digest, ?2 FROM threads WHERE row = ?1",
            (thread.row, FAILED),
        )?;
        Ok(())
    }
}

impl WriteTurn<'_> {
    /// Takes threads off the queue of `reader`, and marks those to be distilled again whose selections have changed.
    pub fn use_selections(&self, threads: &[RefinedThread], reader: &str) -> Result<()> {
        self.transaction(|db| threads.iter().try_for_each(|thread| use_selections(db, thread, reader)))
    }

    /// Marks every thread that has a selection in use to be made by the rules again, and returns how many there are.
    /// The replies stay in the cache.
    pub fn undo_selections(&self) -> Result<usize> {
        const MARK: &str =
            "UPDATE threads SET distilled_by = '' WHERE row IN (SELECT thread FROM selections WHERE is_used)";
        self.transaction(|db| {
            let threads = db.execute(MARK, [])?;
            db.execute_batch("UPDATE selections SET is_used = 0; DELETE FROM refined_threads")?;
            settings::set(db, Setting::RefiningIsUndone, "")?;
            Ok(threads)
        })
    }
}

/// Returns the last public post of a case in a thread whose cases a model has chosen.
pub(super) fn last_post_of(db: &Connection, case: &Case) -> Result<Option<PostId>> {
    const QUERY: &str = "SELECT row FROM threads WHERE source = (SELECT row FROM sources WHERE name = ?) AND id = ?
        AND EXISTS (SELECT 1 FROM selections WHERE thread = threads.row)";
    let Some(row) = db.query_one(QUERY, (&case.source, &case.thread), |row| row.get(0)).optional()? else {
        return Ok(None);
    };
    let Some(StoredThread { thread, .. }) = threads::read(db, row)? else { return Ok(None) };
    let ids = PostIds::of(&thread);
    let Some(start) = ids.position_of(&case.problem.post_id) else { return Ok(None) };
    let cases = cases::of_thread(db, row)?;
    let starts = cases.iter().filter_map(|stored| ids.position_of(&stored.case.problem.post_id));
    let end = starts.filter(|&other| other > start).min().unwrap_or(thread.posts.len());
    // An internal post is not in the public view, where the correction must find its bounds too.
    Ok(Some(ids.id((start..end).rfind(|&position| !thread.posts[position].internal).unwrap_or(start))))
}

/// Deletes whatever a model has said about a thread.
pub(super) fn delete(db: &Connection, thread: ThreadRow) -> Result<()> {
    db.execute("DELETE FROM selections WHERE thread = ?", [thread])?;
    db.execute("DELETE FROM refined_threads WHERE thread = ?", [thread])?;
    Ok(())
}

fn use_selections(db: &Connection, thread: &RefinedThread, reader: &str) -> Result<()> {
    const DROP_STALE: &str =
        "DELETE FROM selections WHERE thread = ? AND transcript NOT IN (SELECT value FROM json_each(?))";
    // Of the replies about one text, only that to the present prompt is used.
    const SWITCH: &str = "UPDATE selections SET is_used = (prompt = ?2) WHERE thread = ?1 AND is_used != (prompt = ?2)
        AND transcript = (SELECT transcript FROM selections WHERE thread = ?1 AND prompt = ?2 AND data IS NOT NULL)";
    let ThreadVersion { row, digest } = thread.version;
    let take_off_queue = format!(
        "REPLACE INTO refined_threads SELECT row, digest, ?3 FROM threads WHERE row = ?1 AND digest = ?2 AND NOT {IS_CORRECTED}"
    );
    if db.prepare_cached(&take_off_queue)?.execute((row, digest, reader))? == 0 {
        return Ok(());
    }
    db.prepare_cached(DROP_STALE)?.execute((row, serde_json::to_string(&thread.transcripts)?))?;
    for prompt in &thread.prompts {
        if db.prepare_cached(SWITCH)?.execute((row, prompt))? > 0 {
            db.prepare_cached("UPDATE threads SET distilled_by = '' WHERE row = ?")?.execute([row])?;
        }
    }
    Ok(())
}

//! Storing, merging and deleting threads.
//!
//! A thread is kept whole, as JSON, with the version of the rules that made its cases. So better rules can make the
//! cases again without the source being read again.

use rusqlite::{Connection, OptionalExtension, Row};

use super::{
    Store, WriteTurn, cases,
    columns::Json,
    rows::{ThreadRow, ThreadingKey},
    tombstones::Tombstone,
};
use crate::{
    audience::{SourceName, View},
    case::Case,
    error::Result,
    source::Source,
    thread::Thread,
};

pub(super) const SELECT_THREAD: &str =
    "SELECT sources.row, name, audience, threads.row, data FROM threads JOIN sources ON sources.row = source";

/// Naming the sources lets SQLite use the index of threads, which starts with the source.
const IN_ANY_SOURCE: &str = "source IN (SELECT row FROM sources)";

pub struct StoredThread {
    pub row: ThreadRow,
    pub source: Source,
    pub thread: Thread,
}

/// How a thread compares with what is stored under its id.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    Absent,
    Same(ThreadRow),
    Different(ThreadRow),
    /// It was erased, and must stay out.
    Erased,
}

/// A thread and its cases, ready to be stored.
pub struct Distilled {
    pub source: Source,
    pub thread: Thread,
    pub cases: Vec<(View, Case)>,
    pub links: Vec<ThreadingKey>,
    /// The stored threads that are part of this one, as when a late mail joins two. It may include the thread itself.
    pub replaces: Vec<ThreadRow>,
}

impl Store {
    pub fn presence(&self, source: &Source, thread: &Thread) -> Result<Presence> {
        let db = self.read()?;
        let mut query = db.prepare_cached("SELECT row, digest FROM threads WHERE source = ? AND id = ?")?;
        let stored = query.query_one((source.row, &thread.id), |row| Ok((row.get(0)?, row.get::<_, [u8; 16]>(1)?)));
        Ok(match stored.optional()? {
            Some((row, digest)) if digest == content_digest(&serde_json::to_string(thread)?) => Presence::Same(row),
            Some((row, _)) => Presence::Different(row),
            None if Tombstone::Thread(&thread.id).exists(&db, &source.name)? => Presence::Erased,
            None => Presence::Absent,
        })
    }

    /// The whole thread, including its internal posts, whoever may read it.
    pub fn thread(&self, source: &SourceName, id: &str) -> Result<Option<StoredThread>> {
        let db = self.read()?;
        let mut query = db.prepare_cached(&format!("{SELECT_THREAD} WHERE name = ? AND id = ?"))?;
        Ok(query.query_one((source, id), StoredThread::from_row).optional()?)
    }

    pub fn thread_at(&self, row: ThreadRow) -> Result<Option<StoredThread>> {
        let db = self.read()?;
        read(&db, row)
    }

    /// The threads with this id, in any source.
    pub fn threads_with_id(&self, id: &str) -> Result<Vec<StoredThread>> {
        let db = self.read()?;
        let mut query = db.prepare_cached(&format!("{SELECT_THREAD} WHERE {IN_ANY_SOURCE} AND id = ?"))?;
        Ok(query.query_map([id], StoredThread::from_row)?.collect::<Result<_, _>>()?)
    }

    /// The threads of a chat channel in any source, newest first. With `holding`, only those whose JSON holds that text.
    pub fn threads_of_channel(&self, channel: &str, holding: Option<&str>) -> Result<Vec<ThreadRow>> {
        // The id of a chat thread starts with its channel and `/`, and `0` is the character after that.
        const CONDITION: &str = "id > ?1 || '/' AND id < ?1 || '0' AND (?2 IS NULL OR instr(data, ?2))";
        let db = self.read()?;
        let mut query = db.prepare_cached(&format!(
            "SELECT row FROM threads WHERE {IN_ANY_SOURCE} AND {CONDITION} ORDER BY id DESC"
        ))?;
        Ok(query.query_map((channel, holding), |row| row.get(0))?.collect::<Result<_, _>>()?)
    }

    /// The ids of the pages that a source has of the user guide with this name.
    pub fn pages_of_guide(&self, source: &Source, guide: &str) -> Result<Vec<String>> {
        const QUERY: &str = "SELECT id FROM threads
            WHERE source = ?1 AND id >= ?2 AND id < ?2 || char(1114111) AND data ->> '$.article.guide' = ?2";
        let db = self.read()?;
        let mut query = db.prepare(QUERY)?;
        Ok(query.query_map((source.row, guide), |row| row.get(0))?.collect::<Result<_, _>>()?)
    }

    pub fn threads_linked_by(&self, link: ThreadingKey) -> Result<Vec<ThreadRow>> {
        let db = self.read()?;
        let mut query = db.prepare_cached("SELECT thread FROM links WHERE link = ?")?;
        Ok(query.query_map([link], |row| row.get(0))?.collect::<Result<_, _>>()?)
    }

    /// Up to `limit` threads whose cases were made by other rules than `version`, or are marked to be made again.
    pub fn outdated_threads(&self, version: &str, limit: u32) -> Result<Vec<StoredThread>> {
        let db = self.read()?;
        // SQLite can answer two ranges from the index on this column, but would scan the table for `!=`.
        let mut query =
            db.prepare(&format!("{SELECT_THREAD} WHERE distilled_by < ?1 OR distilled_by > ?1 LIMIT ?2"))?;
        Ok(query.query_map((version, limit), StoredThread::from_row)?.collect::<Result<_, _>>()?)
    }
}

impl WriteTurn<'_> {
    /// Stores threads with the cases that the rules of `version` made of them, all or none.
    pub fn put(&self, batch: &[Distilled], version: &str) -> Result<Vec<ThreadRow>> {
        self.transaction(|db| batch.iter().map(|distilled| put(db, distilled, version)).collect())
    }

    /// Deletes a thread that its service no longer has, and returns whether it was stored.
    ///
    /// If the service merged it into another thread, the ids of its cases lead to that thread from now on.
    pub fn remove_thread(&self, source: &SourceName, id: &str, merged_into: Option<&str>) -> Result<bool> {
        let Some(stored) = self.store().thread(source, id)? else { return Ok(false) };
        let target = match merged_into {
            Some(target) => self.store().thread(source, target)?,
            None => None,
        };
        self.remove_in_favour_of(stored.row, target.map(|target| target.row))?;
        Ok(true)
    }

    /// Deletes a thread. The ids of its cases then lead to `successor`, which may be in another source.
    pub fn remove_in_favour_of(&self, thread: ThreadRow, successor: Option<ThreadRow>) -> Result<()> {
        self.transaction(|db| {
            if let Some(successor) = successor {
                cases::alias_to_thread(db, thread, successor)?;
            }
            delete(db, thread)
        })
    }
}

impl StoredThread {
    pub(super) fn from_row(row: &Row<'_>) -> rusqlite::Result<Self> {
        let Json(thread) = row.get(4)?;
        Ok(Self { source: Source::from_row(row)?, row: row.get(3)?, thread })
    }
}

pub(super) fn read(db: &Connection, row: ThreadRow) -> Result<Option<StoredThread>> {
    let mut query = db.prepare_cached(&format!("{SELECT_THREAD} WHERE threads.row = ?"))?;
    Ok(query.query_one([row], StoredThread::from_row).optional()?)
}

/// Deletes a thread. Its cases and links go with it through their foreign keys.
pub(super) fn delete(db: &Connection, row: ThreadRow) -> Result<()> {
    db.execute("DELETE FROM threads WHERE row = ?", [row])?;
    record_change(db, row)
}

/// Marks a thread so that its cases are made again, by this process or, after a kill, by the next.
pub(super) fn mark_outdated(db: &Connection, source: &SourceName, thread: &str) -> Result<()> {
    const UPDATE: &str =
        "UPDATE threads SET distilled_by = '' WHERE source = (SELECT row FROM sources WHERE name = ?) AND id = ?";
    db.execute(UPDATE, (source, thread))?;
    Ok(())
}

fn put(db: &Connection, distilled: &Distilled, version: &str) -> Result<ThreadRow> {
    const UPSERT: &str = "INSERT INTO threads (source, id, digest, posts, distilled_by, data)
        VALUES (?1, ?2, ?3, ?4, ?5, ?6)
        ON CONFLICT DO UPDATE SET digest = ?3, posts = ?4, distilled_by = ?5, data = ?6 RETURNING row";
    let Distilled { source, thread, cases, links, replaces } = distilled;
    let data = serde_json::to_string(thread)?;
    let values = (source.row, &thread.id, content_digest(&data), thread.posts.len() as i64, version, &data);
    let row: ThreadRow = db.prepare_cached(UPSERT)?.query_one(values, |row| row.get(0))?;

    let absorbed: Vec<ThreadRow> = replaces.iter().copied().filter(|other| *other != row).collect();
    let new_cases: Vec<&Case> = cases.iter().map(|(_, case)| case).collect();
    for &old_thread in absorbed.iter().chain([&row]) {
        cases::alias_vanishing_cases(db, old_thread, thread, &new_cases)?;
    }
    cases::replace(db, source, row, cases)?;
    for link in links {
        db.prepare_cached("INSERT OR IGNORE INTO links VALUES (?, ?)")?.execute((link, row))?;
    }
    for other in absorbed {
        absorb(db, other, row, &thread.id)?;
    }
    record_change(db, row)?;
    Ok(row)
}

/// Moves the links and corrections of `other` to the thread that it has become part of, and deletes it.
fn absorb(db: &Connection, other: ThreadRow, target: ThreadRow, target_id: &str) -> Result<()> {
    const MOVE_CORRECTIONS: &str = "UPDATE OR REPLACE corrections SET thread = ?
        WHERE (source, thread) = (SELECT source, id FROM threads WHERE row = ?)";
    db.execute("UPDATE OR IGNORE links SET thread = ? WHERE thread = ?", [target, other])?;
    db.execute(MOVE_CORRECTIONS, (target_id, other))?;
    delete(db, other)
}

/// Gives the thread the next change number.
fn record_change(db: &Connection, row: ThreadRow) -> Result<()> {
    db.prepare_cached("REPLACE INTO changes (thread) VALUES (?)")?.execute([row])?;
    Ok(())
}

fn content_digest(data: &str) -> [u8; 16] {
    xxhash_rust::xxh3::xxh3_128(data.as_bytes()).to_le_bytes()
}

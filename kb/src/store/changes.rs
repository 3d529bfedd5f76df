//! The feed of changes that the search index follows.
//!
//! The store keeps one row for each thread that it has ever held, with the number of that thread's latest change.

use super::{
    Store,
    cases::{self, StoredCase},
    rows::{ChangeNumber, ThreadRow},
    threads,
};
use crate::{error::Result, thread::Thread};

/// A thread as it is after its latest change. A deleted thread has no posts and no cases.
pub struct Change {
    pub number: ChangeNumber,
    pub row: ThreadRow,
    pub thread: Thread,
    pub cases: Vec<StoredCase>,
}

impl Store {
    pub fn last_change(&self) -> Result<ChangeNumber> {
        let db = self.read()?;
        let mut query = db.prepare_cached("SELECT coalesce(max(number), 0) FROM changes")?;
        Ok(query.query_one([], |row| row.get(0))?)
    }

    /// Up to `limit` changes after `number`, oldest first.
    pub(crate) fn changes_after(&self, number: ChangeNumber, limit: u32) -> Result<Vec<Change>> {
        let connection = self.read()?;
        // One transaction sees one state, so a thread and its cases belong together.
        let db = connection.unchecked_transaction()?;
        let mut query =
            db.prepare_cached("SELECT number, thread FROM changes WHERE number > ? ORDER BY number LIMIT ?")?;
        let mut changes = Vec::new();
        for changed in query.query_map((number, limit), |row| Ok((row.get(0)?, row.get(1)?)))? {
            let (number, row) = changed?;
            let thread = threads::read(&db, row)?.map(|stored| stored.thread).unwrap_or_default();
            changes.push(Change { number, row, thread, cases: cases::of_thread(&db, row)? });
        }
        Ok(changes)
    }
}

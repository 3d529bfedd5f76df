//! The feed of changes that the search index follows.

use serde::{Deserialize, Serialize};

use super::{Store, StoredCase, ThreadRow, cases, threads};
use crate::{error::Result, thread::Thread};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ChangeNumber(pub(super) i64);

/// A thread as it is now. A deleted one has no posts and no cases.
pub struct Change {
    pub number: ChangeNumber,
    pub row: ThreadRow,
    pub thread: Thread,
    pub cases: Vec<StoredCase>,
}

impl Store {
    pub(crate) fn last_change(&self) -> Result<ChangeNumber> {
        let db = self.read();
        Ok(db.prepare_cached("SELECT coalesce(max(number), 0) FROM changes")?.query_one([], |row| row.get(0))?)
    }

    pub(crate) fn changes_after(&self, number: ChangeNumber, limit: u32) -> Result<Vec<Change>> {
        let mut connection = self.read();
        let db = connection.transaction()?;
        let mut query =
            db.prepare_cached("SELECT number, thread FROM changes WHERE number > ? ORDER BY number LIMIT ?")?;
        let changed = query.query_map((number, limit), |row| Ok((row.get(0)?, row.get(1)?)))?;
        changed
            .map(|changed| {
                let (number, row) = changed?;
                let thread = threads::read_thread(&db, row)?.map(|stored| stored.thread).unwrap_or_default();
                Ok(Change { number, row, thread, cases: cases::of_thread(&db, row)? })
            })
            .collect()
    }
}

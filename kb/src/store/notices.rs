//! Keeping pinned notices.

use super::{Store, values::Json};
use crate::{error::Result, notice::PinnedNotice};

impl Store {
    /// Gives the notice's number.
    pub fn pin(&self, pinned: &PinnedNotice) -> Result<i64> {
        let values = (pinned.notice.expires.as_second(), serde_json::to_string(pinned)?);
        self.write(|db| {
            db.execute("DELETE FROM notices WHERE expires <= unixepoch()", [])?;
            Ok(db.query_one("INSERT INTO notices (expires, data) VALUES (?, ?) RETURNING row", values, |row| {
                row.get(0)
            })?)
        })
    }

    /// Says whether there was one with this number.
    pub fn unpin(&self, number: i64) -> Result<bool> {
        self.write(|db| Ok(db.execute("DELETE FROM notices WHERE row = ?", [number])? > 0))
    }

    /// Those that have not expired, newest first, with their numbers.
    pub fn notices(&self) -> Result<Vec<(i64, PinnedNotice)>> {
        let db = self.read();
        let mut query =
            db.prepare_cached("SELECT row, data FROM notices WHERE expires > unixepoch() ORDER BY row DESC")?;
        Ok(query.query_map([], |row| Ok((row.get(0)?, row.get::<_, Json<_>>(1)?.0)))?.collect::<Result<_, _>>()?)
    }
}

//! Tickets that wait to be looked at. One leaves only when that is done, so a kill loses none.

use std::time::Duration;

use jiff::Timestamp;
use rusqlite::OptionalExtension;

use super::{Source, Store};
use crate::error::Result;

pub struct Waiting {
    pub ticket: String,
    /// This one included.
    pub attempts: u32,
    deliveries: i64,
}

const DUE: &str = "SELECT ticket FROM inbox WHERE source = ?1 AND not_before <= ?2 ORDER BY attempts LIMIT 1";

impl Store {
    pub fn enqueue_ticket(&self, source: &Source, ticket: &str) -> Result<()> {
        let statement =
            "INSERT INTO inbox (source, ticket) VALUES (?, ?) ON CONFLICT DO UPDATE SET deliveries = deliveries + 1";
        self.execute(statement, (source.row, ticket))
    }

    /// Takes a ticket that is due. Nobody gets it again before `lease` has passed.
    pub fn next_ticket(&self, source: &Source, lease: Duration) -> Result<Option<Waiting>> {
        let now = Timestamp::now().as_second();
        if !self.read().prepare_cached(DUE)?.exists((source.row, now))? {
            return Ok(None);
        }
        let statement = format!(
            "UPDATE inbox SET attempts = attempts + 1, not_before = ?3 WHERE source = ?1 AND ticket = ({DUE})
             RETURNING ticket, attempts, deliveries"
        );
        self.write(|db| {
            let taken = db.query_one(&statement, (source.row, now, after(lease)), |row| {
                Ok(Waiting { ticket: row.get(0)?, attempts: row.get(1)?, deliveries: row.get(2)? })
            });
            Ok(taken.optional()?)
        })
    }

    /// Puts the ticket off by `wait`. Says whether it was still ours, which it is not once another process has taken it.
    pub fn hold_ticket(&self, source: &Source, waiting: &Waiting, wait: Duration) -> Result<bool> {
        let statement = "UPDATE inbox SET not_before = ? WHERE source = ? AND ticket = ? AND attempts = ?";
        self.write(|db| Ok(db.execute(statement, (after(wait), source.row, &waiting.ticket, waiting.attempts))? == 1))
    }

    /// A ticket that was delivered again meanwhile stays, and is due at once.
    pub fn finish_ticket(&self, source: &Source, waiting: &Waiting) -> Result<()> {
        const OURS: &str = "source = ?1 AND ticket = ?2 AND attempts = ?3";
        let (ticket, attempts) = (&waiting.ticket, waiting.attempts);
        self.write(|db| {
            let values = (source.row, ticket, attempts, waiting.deliveries);
            db.execute(&format!("DELETE FROM inbox WHERE {OURS} AND deliveries = ?4"), values)?;
            db.execute(&format!("UPDATE inbox SET not_before = 0 WHERE {OURS}"), (source.row, ticket, attempts))?;
            Ok(())
        })
    }
}

fn after(wait: Duration) -> i64 {
    Timestamp::now().as_second().saturating_add_unsigned(wait.as_secs()).saturating_add(1)
}

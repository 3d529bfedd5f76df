//! Keeping what staff have decided about cases.
//!
//! A correction is not written into its case. It is kept beside the thread, and the same transaction marks the thread
//! to be distilled again. So a kill cannot leave a correction stored and never applied.

use foldhash::HashMap;
use jiff::Timestamp;
use rusqlite::{Connection, Params, Row};

use super::{Store, WriteTurn, columns::Json, history, selections, threads};
use crate::{
    audience::SourceName,
    case::Case,
    correction::{Correction, Edit},
    error::Result,
    history::{Author, ChangeId},
};

/// The corrections of each thread, by source and thread id, oldest first. People write them, so all fit in memory.
pub type Corrections = HashMap<(SourceName, String), Vec<Correction>>;

pub(super) struct StoredCorrection {
    pub row: i64,
    pub source: SourceName,
    pub thread: String,
    pub correction: Correction,
    pub change: ChangeId,
}

impl Store {
    /// The corrections that hold: of those of one kind on one problem, the latest that was not undone.
    pub fn corrections(&self) -> Result<Corrections> {
        let db = self.read()?;
        let mut by_thread = Corrections::default();
        for stored in select(&db, "JOIN history_items USING (change, case_id) WHERE NOT is_undone", [])? {
            let StoredCorrection { source, thread, correction, .. } = stored;
            let corrections = by_thread.entry((source, thread)).or_default();
            corrections.retain(|earlier| {
                earlier.problem != correction.problem || earlier.edit.kind() != correction.edit.kind()
            });
            corrections.push(correction);
        }
        Ok(by_thread)
    }

    /// The change that has made `edit` to a case, if that still holds.
    pub fn change_that_made(&self, case: &Case, edit: &Edit) -> Result<Option<ChangeId>> {
        const CONDITION: &str =
            "JOIN history_items USING (change, case_id) WHERE NOT is_undone AND case_id = ? AND kind = ?";
        let latest = select(&*self.read()?, CONDITION, (&case.id, edit.kind()))?.pop();
        Ok(latest.filter(|latest| latest.correction.edit == *edit).map(|latest| latest.change))
    }
}

impl WriteTurn<'_> {
    /// Makes one edit to each of the cases, all or none, and records that as one change.
    pub fn correct(&self, cases: &[Case], edit: &Edit, author: &Author) -> Result<ChangeId> {
        const INSERT: &str =
            "INSERT INTO corrections VALUES ((SELECT row FROM sources WHERE name = ?), ?, ?, ?, ?, ?, ?)";
        let time = Timestamp::now();
        self.transaction(|db| {
            let change = history::record(db, author, edit.change_kind(), cases.iter().map(|case| &case.id))?;
            for case in cases {
                let problem = &case.problem.post_id;
                let correction = Correction {
                    problem: problem.clone(),
                    last_post: selections::last_post_of(db, case)?,
                    edit: edit.clone(),
                    by: author.name.clone(),
                    time,
                };
                let data = serde_json::to_string(&correction)?;
                db.execute(INSERT, (&case.source, &case.thread, problem, edit.kind(), data, change, &case.id))?;
                threads::mark_outdated(db, &case.source, &case.thread)?;
            }
            Ok(change)
        })
    }
}

impl StoredCorrection {
    fn from_row(row: &Row<'_>) -> rusqlite::Result<Self> {
        let Json(correction) = row.get(3)?;
        Ok(Self { row: row.get(0)?, source: row.get(1)?, thread: row.get(2)?, correction, change: row.get(4)? })
    }

    /// Writes a change to `self.correction` back, and marks the thread to be distilled again.
    pub(super) fn save(&self, db: &Connection) -> Result<()> {
        let data = serde_json::to_string(&self.correction)?;
        db.execute("UPDATE corrections SET data = ? WHERE rowid = ?", (data, self.row))?;
        threads::mark_outdated(db, &self.source, &self.thread)
    }

    pub(super) fn delete(&self, db: &Connection) -> Result<()> {
        db.execute("DELETE FROM corrections WHERE rowid = ?", [self.row])?;
        Ok(())
    }
}

/// Every correction, also those that were undone, oldest first.
pub(super) fn all(db: &Connection) -> Result<Vec<StoredCorrection>> {
    select(db, "", [])
}

fn select(db: &Connection, condition: &str, values: impl Params) -> Result<Vec<StoredCorrection>> {
    let mut query = db.prepare_cached(&format!(
        "SELECT corrections.rowid, name, thread, data, change FROM corrections JOIN sources ON row = source {condition}
         ORDER BY corrections.rowid"
    ))?;
    Ok(query.query_map(values, StoredCorrection::from_row)?.collect::<Result<_, _>>()?)
}

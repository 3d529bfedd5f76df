//! Keeping the [sources](crate::source), and counting what each holds.

use std::collections::BTreeMap;

use rusqlite::Row;

use super::{Store, WriteTurn, tombstones::Tombstone};
use crate::{
    audience::{Audience, SourceName},
    case::Outcome,
    error::{Error, Result},
    source::{Source, SourceSummary},
};

impl Store {
    /// All sources, ordered by name.
    pub fn sources(&self) -> Result<Vec<Source>> {
        let db = self.read()?;
        let mut query = db.prepare_cached("SELECT row, name, audience FROM sources ORDER BY name")?;
        Ok(query.query_map([], Source::from_row)?.collect::<Result<_, _>>()?)
    }

    pub fn source(&self, name: &SourceName) -> Result<Option<Source>> {
        Ok(self.sources()?.into_iter().find(|source| source.name == *name))
    }

    /// The source with a name that somebody typed, where an unknown name is a mistake.
    pub fn existing_source(&self, name: &SourceName) -> Result<Source> {
        self.source(name)?.ok_or_else(|| Error::NoSource(name.clone()))
    }

    pub fn summary(&self, source: Source) -> Result<SourceSummary> {
        let db = self.read()?;
        // Triggers keep these totals, so that counting costs the same in a base of any size.
        let mut query =
            db.prepare_cached("SELECT coalesce(sum(total), 0) FROM totals WHERE source = ? AND what = ?")?;
        let mut total = |what: &str| query.query_one((source.row, what), |row| Ok(row.get::<_, i64>(0)? as usize));
        let threads = total("threads")?;
        let posts = total("posts")?;
        let mut outcomes = BTreeMap::new();
        for outcome in Outcome::ALL {
            outcomes.insert(outcome, total(outcome.as_str())?);
        }
        let health = self.state(&source)?;
        Ok(SourceSummary { source, threads, posts, cases: outcomes.values().sum(), outcomes, health })
    }
}

impl WriteTurn<'_> {
    /// Returns the source `name`, and creates it with `audience` if it is new. An existing source keeps its audience.
    pub fn ensure_source(&self, name: &SourceName, audience: Audience) -> Result<Source> {
        self.transaction(|db| {
            if Tombstone::Source.exists(db, name)? {
                return Err(Error::ErasedSource(name.clone()));
            }
            db.execute("INSERT OR IGNORE INTO sources (name, audience) VALUES (?, ?)", (name, audience))?;
            Ok(db.query_one("SELECT row, name, audience FROM sources WHERE name = ?", [name], Source::from_row)?)
        })
    }

    pub fn set_audience(&self, name: &SourceName, audience: Audience) -> Result<Source> {
        let source = self.store().existing_source(name)?;
        self.transaction(|db| {
            db.execute("UPDATE sources SET audience = ? WHERE row = ?", (audience, source.row))?;
            // Each audience has its own fields in the index, so every thread must be indexed again.
            db.execute("REPLACE INTO changes (thread) SELECT row FROM threads WHERE source = ?", [source.row])?;
            // A language model may now have other views to read.
            db.execute(
                "DELETE FROM refined_threads WHERE thread IN (SELECT row FROM threads WHERE source = ?)",
                [source.row],
            )?;
            Ok(())
        })?;
        Ok(Source { audience, ..source })
    }
}

impl Source {
    /// Reads a row that starts with the source's three columns.
    pub(super) fn from_row(row: &Row<'_>) -> rusqlite::Result<Self> {
        Ok(Self { row: row.get(0)?, name: row.get(1)?, audience: row.get(2)? })
    }
}

//! Where threads come from, and who may read them.

use std::collections::BTreeMap;

use rusqlite::Row;
use serde::Serialize;

use super::{Store, SyncHealth, tombstones::Tombstone};
use crate::{
    audience::{Audience, SourceName},
    case::Outcome,
    error::{Error, Result},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SourceRow(pub(crate) i64);

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Source {
    #[serde(skip)]
    pub(crate) row: SourceRow,
    pub name: SourceName,
    pub audience: Audience,
}

#[derive(Debug, Serialize)]
pub struct SourceSummary {
    #[serde(flatten)]
    pub source: Source,
    pub threads: usize,
    pub posts: usize,
    pub cases: usize,
    pub outcomes: BTreeMap<Outcome, usize>,
    #[serde(flatten)]
    pub health: SyncHealth,
}

impl Store {
    pub fn sources(&self) -> Result<Vec<Source>> {
        let db = self.read();
        let mut query = db.prepare_cached("SELECT row, name, audience FROM sources ORDER BY name")?;
        Ok(query.query_map([], Source::from_row)?.collect::<Result<_, _>>()?)
    }

    pub fn source(&self, name: &SourceName) -> Result<Option<Source>> {
        Ok(self.sources()?.into_iter().find(|source| source.name == *name))
    }

    /// For a name that somebody gave, where an unknown one is a mistake.
    pub fn existing_source(&self, name: &SourceName) -> Result<Source> {
        self.source(name)?.ok_or_else(|| Error::NoSource(name.clone()))
    }

    /// The source `name`, which gets `audience` only if it is new.
    pub fn ensure_source(&self, name: &SourceName, audience: Audience) -> Result<Source> {
        self.write(|db| {
            if Tombstone::Source.stands(db, name)? {
                return Err(Error::ErasedSource(name.clone()));
            }
            db.execute("INSERT OR IGNORE INTO sources (name, audience) VALUES (?, ?)", (name, audience))?;
            Ok(db.query_one("SELECT row, name, audience FROM sources WHERE name = ?", [name], Source::from_row)?)
        })
    }

    pub fn set_audience(&self, name: &SourceName, audience: Audience) -> Result<()> {
        let source = self.existing_source(name)?;
        self.write(|db| {
            db.execute("UPDATE sources SET audience = ? WHERE row = ?", (audience, source.row))?;
            db.execute("REPLACE INTO changes (thread) SELECT row FROM threads WHERE source = ?", [source.row])?;
            Ok(())
        })
    }

    /// What a source holds, as staff see it.
    pub fn summary(&self, source: Source) -> Result<SourceSummary> {
        let health = self.state(&source)?;
        let db = self.read();
        let mut query =
            db.prepare_cached("SELECT coalesce(sum(total), 0) FROM totals WHERE source = ? AND what = ?")?;
        let mut total =
            |what: &str| query.query_one((source.row, what), |row| row.get::<_, i64>(0)).map(|total| total as usize);
        let (threads, posts) = (total("threads")?, total("posts")?);
        let outcomes = Outcome::ALL.into_iter().map(|outcome| Ok((outcome, total(outcome.as_str())?)));
        let outcomes = outcomes.collect::<Result<BTreeMap<_, _>>>()?;
        Ok(SourceSummary { source, threads, posts, cases: outcomes.values().sum(), outcomes, health })
    }
}

impl Source {
    /// Reads a row that starts with the source's three columns.
    pub(super) fn from_row(row: &Row<'_>) -> rusqlite::Result<Self> {
        Ok(Self { row: row.get(0)?, name: row.get(1)?, audience: row.get(2)? })
    }
}

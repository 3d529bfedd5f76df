//! Where threads come from, and who may read them.

use std::collections::BTreeMap;

use rusqlite::Row;
use serde::Serialize;

use super::Store;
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

    /// The source `name`, which gets `audience` only if it is new.
    pub fn ensure_source(&self, name: &SourceName, audience: Audience) -> Result<Source> {
        self.write(|db| {
            db.execute("INSERT OR IGNORE INTO sources (name, audience) VALUES (?, ?)", (name, audience))?;
            Ok(db.query_one("SELECT row, name, audience FROM sources WHERE name = ?", [name], Source::from_row)?)
        })
    }

    pub fn set_audience(&self, name: &SourceName, audience: Audience) -> Result<()> {
        let source = self.source(name)?.ok_or_else(|| Error::NoSource(name.clone()))?;
        self.write(|db| {
            db.execute("UPDATE sources SET audience = ? WHERE row = ?", (audience, source.row))?;
            db.execute("REPLACE INTO changes (thread) SELECT row FROM threads WHERE source = ?", [source.row])?;
            Ok(())
        })
    }

    /// What a source holds, as staff see it.
    pub fn summary(&self, source: Source) -> Result<SourceSummary> {
        let db = self.read();
        let count = |row: &Row<'_>, column| row.get::<_, i64>(column).map(|count| count as usize);
        let query = "SELECT count(*), coalesce(sum(posts), 0) FROM threads WHERE source = ?";
        let (threads, posts) = db.query_one(query, [source.row], |row| Ok((count(row, 0)?, count(row, 1)?)))?;
        let mut query = db.prepare(
            "SELECT outcome, count(*) FROM threads JOIN cases ON cases.thread = threads.row
             WHERE source = ? AND view != 'public' GROUP BY outcome",
        )?;
        let mut outcomes = BTreeMap::from(Outcome::ALL.map(|outcome| (outcome, 0)));
        for counted in query.query_map([source.row], |row| Ok((row.get(0)?, count(row, 1)?)))? {
            outcomes.extend([counted?]);
        }
        Ok(SourceSummary { source, threads, posts, cases: outcomes.values().sum(), outcomes })
    }
}

impl Source {
    /// Reads a row that starts with the source's three columns.
    pub(super) fn from_row(row: &Row<'_>) -> rusqlite::Result<Self> {
        Ok(Self { row: row.get(0)?, name: row.get(1)?, audience: row.get(2)? })
    }
}

//! Counts what the cases of an import lack, so that whoever made it can look for a better export.

use serde::Serialize;

use super::{Store, rows::ThreadRow};
use crate::error::Result;

/// How many cases lack each thing. An article needs neither a date nor a link, and is not counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Gaps {
    pub empty_problems: usize,
    pub undated: usize,
    pub unlinked: usize,
    /// These are not empty, because a reply quotes the question that the archive has lost.
    pub recovered_problems: usize,
}

impl Store {
    pub fn gaps_in(&self, threads: impl IntoIterator<Item = ThreadRow>) -> Result<Gaps> {
        const QUERY: &str = "SELECT data ->> '$.problem.text' = '', created IS NULL, data ->> '$.url' IS NULL,
            data ->> '$.problem.recovered' IS 1 FROM cases WHERE thread = ? AND view != 'public' AND data ->> '$.article' IS NULL";
        let connection = self.read()?;
        let db = connection.unchecked_transaction()?;
        let mut query = db.prepare(QUERY)?;
        let mut gaps = Gaps::default();
        for thread in threads {
            let mut cases = query.query([thread])?;
            while let Some(case) = cases.next()? {
                let counts =
                    [&mut gaps.empty_problems, &mut gaps.undated, &mut gaps.unlinked, &mut gaps.recovered_problems];
                for (column, count) in counts.into_iter().enumerate() {
                    *count += usize::from(case.get::<_, bool>(column)?);
                }
            }
        }
        Ok(gaps)
    }
}

//! "This fixed it" and "Not this".

use rusqlite::Connection;
use serde::Serialize;
use utoipa::ToSchema;

use super::{QuestionId, Store};
use crate::{
    error::Result,
    id::{CaseId, digest},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Vote {
    Helped,
    DidNotHelp,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, ToSchema)]
pub struct Votes {
    pub helped: u32,
    pub did_not_help: u32,
}

impl Store {
    /// A person has one vote on a case, and the latest counts. Only a hash of `voter` is stored.
    pub fn vote(&self, case: &CaseId, voter: &str, vote: Vote, question: Option<QuestionId>) -> Result<()> {
        self.execute(
            "REPLACE INTO votes VALUES (?, ?, ?, unixepoch(), ?)",
            (case, digest(&[voter]), vote == Vote::Helped, question),
        )
    }

    /// Also those that were cast under the case's former ids.
    pub fn votes(&self, case: &CaseId) -> Result<Votes> {
        let db = self.read();
        let mut query = db.prepare_cached(
            "SELECT count(DISTINCT voter) FILTER (WHERE helped), count(DISTINCT voter) FILTER (WHERE NOT helped)
             FROM votes WHERE case_id IN (SELECT ?1 UNION SELECT old FROM case_aliases WHERE new = ?1)",
        )?;
        Ok(query.query_one([case], |row| Ok(Votes { helped: row.get(0)?, did_not_help: row.get(1)? }))?)
    }
}

pub(super) fn delete(db: &Connection, case: &CaseId) -> Result<()> {
    let statement = "DELETE FROM votes WHERE case_id IN (SELECT ?1 UNION SELECT old FROM case_aliases WHERE new = ?1)";
    Ok(db.execute(statement, [case]).map(drop)?)
}

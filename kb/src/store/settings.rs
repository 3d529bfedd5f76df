//! Single values that describe the base as a whole.

use rusqlite::{Connection, OptionalExtension};

use super::{ActivityWriter, Store, WriteTurn};
use crate::error::Result;

#[derive(Clone, Copy)]
pub enum Setting {
    /// A random id that ties a search index to the database that it was derived from.
    BaseId,
    /// The `[logs]` table, as JSON, with which every process must read logs for this base.
    SiteRules,
    /// The version of the built-in rules with which every case of this base is to be made.
    RulesVersion,
    /// This is present from an erasure, or the late removal of a secret, until the files have been rewritten.
    NeedsScrub,
    /// This is present from a deletion in chat until the server's next upkeep, which rewrites the files.
    HoldsDeletedText,
    /// This is present from `refine --undo` until the next `refine`. Meanwhile `serve` has no thread read.
    RefiningIsUndone,
    /// How many tokens the reading of threads took on the latest day that any were read.
    TokensOfDay,
    /// How the language model did in its latest trial as a reader of threads.
    ReadingTrial,
    /// The same as a judge of answers.
    JudgingTrial,
}

impl Store {
    pub fn setting(&self, setting: Setting) -> Result<Option<String>> {
        let db = self.read()?;
        let mut query = db.prepare_cached("SELECT value FROM settings WHERE key = ?")?;
        Ok(query.query_one([setting.key()], |row| row.get(0)).optional()?)
    }
}

impl WriteTurn<'_> {
    pub fn set(&self, setting: Setting, value: &str) -> Result<()> {
        self.transaction(|db| set(db, setting, value))
    }
}

impl ActivityWriter<'_> {
    pub fn set(&self, setting: Setting, value: &str) -> Result<()> {
        set(self.db, setting, value)
    }

    pub fn unset(&self, setting: Setting) -> Result<()> {
        remove(self.db, setting)
    }
}

impl Setting {
    fn key(self) -> &'static str {
        match self {
            Self::BaseId => "base_id",
            Self::SiteRules => "site_rules",
            Self::RulesVersion => "rules_version",
            Self::NeedsScrub => "needs_scrub",
            Self::HoldsDeletedText => "holds_deleted_text",
            Self::RefiningIsUndone => "refining_is_undone",
            Self::TokensOfDay => "tokens_of_day",
            Self::ReadingTrial => "reading_trial",
            Self::JudgingTrial => "judging_trial",
        }
    }
}

pub(super) fn set(db: &Connection, setting: Setting, value: &str) -> Result<()> {
    db.execute("REPLACE INTO settings VALUES (?, ?)", [setting.key(), value])?;
    Ok(())
}

pub(super) fn remove(db: &Connection, setting: Setting) -> Result<()> {
    db.execute("DELETE FROM settings WHERE key = ?", [setting.key()])?;
    Ok(())
}

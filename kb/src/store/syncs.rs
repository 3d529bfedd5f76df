//! What a sync keeps between runs.

use jiff::Timestamp;
use rusqlite::OptionalExtension;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{Source, Store, values::Json};
use crate::error::Result;

/// A record that each source has one of.
pub trait SourceState: Default + Serialize + DeserializeOwned {
    const KEY: &'static str;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SyncHealth {
    pub last_success: Option<Timestamp>,
    pub last_error: Option<SyncFailure>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SyncFailure {
    pub time: Timestamp,
    pub message: String,
}

/// A ticket, topic or month of mail, as it was last fetched.
pub struct SyncedItem {
    pub version: String,
    /// The thread that it became, if it is one.
    pub thread: Option<String>,
}

impl SourceState for SyncHealth {
    const KEY: &'static str = "health";
}

impl Store {
    pub fn state<T: SourceState>(&self, source: &Source) -> Result<T> {
        let query = "SELECT value FROM source_state WHERE source = ? AND key = ?";
        let stored = self.read().query_one(query, (source.row, T::KEY), |row| row.get::<_, Json<T>>(0));
        Ok(stored.optional()?.map(|state| state.0).unwrap_or_default())
    }

    pub fn set_state<T: SourceState>(&self, source: &Source, state: &T) -> Result<()> {
        self.execute("REPLACE INTO source_state VALUES (?, ?, ?)", (source.row, T::KEY, serde_json::to_string(state)?))
    }

    pub fn synced_item(&self, source: &Source, id: &str) -> Result<Option<SyncedItem>> {
        let db = self.read();
        let mut query = db.prepare_cached("SELECT version, thread FROM synced_items WHERE source = ? AND id = ?")?;
        let item =
            query.query_one((source.row, id), |row| Ok(SyncedItem { version: row.get(0)?, thread: row.get(1)? }));
        Ok(item.optional()?)
    }

    pub fn synced_ids(&self, source: &Source) -> Result<Vec<String>> {
        let db = self.read();
        let mut query = db.prepare("SELECT id FROM synced_items WHERE source = ?")?;
        Ok(query.query_map([source.row], |row| row.get(0))?.collect::<Result<_, _>>()?)
    }

    /// `None` stands for an item that is gone.
    pub fn set_synced_items(&self, source: &Source, items: &[(String, Option<SyncedItem>)]) -> Result<()> {
        self.write(|db| {
            for (id, item) in items {
                match item {
                    Some(SyncedItem { version, thread }) => {
                        db.execute("REPLACE INTO synced_items VALUES (?, ?, ?, ?)", (source.row, id, version, thread))?
                    }
                    None => db.execute("DELETE FROM synced_items WHERE source = ? AND id = ?", (source.row, id))?,
                };
            }
            Ok(())
        })
    }
}

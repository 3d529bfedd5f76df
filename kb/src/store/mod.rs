//! The SQLite database, which is the truth that the search index is derived from.
//!
//! [`Store`] can only read, and each read takes a connection of its own from a pool. There are two ways to write:
//!
//! - Sources, threads, cases and corrections are changed through a [`WriteTurn`]. That is a lock on the whole base,
//!   which lasts over several transactions and the update of the index.
//! - Questions, votes, notices, the inbox, the state of syncs and a model's replies are changed through an
//!   [`ActivityWriter`]. That is one short transaction under SQLite's own write lock, so a bot's reply never waits for
//!   a whole batch of `index`.
//!
//! Each file below holds the reads and the writes of one kind of record.

mod announcements;
mod backup;
mod cases;
mod changes;
mod columns;
mod connections;
mod conversations;
mod corrections;
mod erasure;
mod gaps;
mod history;
mod inbox;
mod kept_answers;
mod migrations;
mod notices;
mod question_list;
mod questions;
mod redaction;
mod rows;
mod scrub;
mod selections;
mod settings;
mod sources;
mod statistics;
mod syncs;
mod threads;
mod tombstones;
mod turn;
mod votes;

use std::path::{Path, PathBuf};

pub use cases::StoredCase;
pub use changes::Change;
pub use corrections::Corrections;
pub use gaps::Gaps;
pub use history::ThreadChange;
pub use migrations::FORMAT_VERSION;
pub use notices::StoredNotice;
pub use rows::{CaseRow, ChangeNumber, ThreadRow, ThreadingKey};
pub use scrub::ScrubStage;
pub use selections::{CachedReply, RefineQueue, RefinedThread, ThreadVersion};
pub use settings::Setting;
pub use statistics::Attention;
pub use syncs::SyncedItem;
pub use threads::{Distilled, Presence, StoredThread};
pub use tombstones::ErasedAuthors;
pub use turn::{ActivityWriter, WriteTurn};

use self::connections::{Connections, Reader};
use crate::{
    error::{Error, Result},
    filesystem::{self, DATABASE},
};

pub struct Store {
    connections: Connections,
    /// `None` for a store that needs no lock, because it is in memory or never changes.
    folder: Option<PathBuf>,
}

impl Store {
    /// Opens the database in `folder`, and migrates it if it has an older format.
    pub(crate) fn open(folder: &Path) -> Result<Self> {
        let database = folder.join(DATABASE);
        let connections = Connections::to_file(&database)?;
        // A database gets its name only once it has its tables, so one without them has lost them.
        if migrations::has_no_format(&connections.writer())? {
            return Err(Error::Emptied(database));
        }
        let store = Self::migrated(connections, Some(folder.to_owned()))?;
        filesystem::share_like(filesystem::wal_files(&database), &database);
        Ok(store)
    }

    pub(crate) fn open_or_create(folder: &Path) -> Result<Self> {
        if !folder.join(DATABASE).exists() {
            Self::create(folder, |draft| migrations::migrate(&mut Connections::to_file(draft)?.writer()))?;
        }
        Self::open(folder)
    }

    /// Opens a database of today's format that nobody will write to again.
    pub(crate) fn open_immutable(folder: &Path) -> Result<Self> {
        Ok(Self { connections: Connections::to_immutable_file(&folder.join(DATABASE))?, folder: None })
    }

    /// Has `fill` write the database of `folder`, and returns false if another process was there first.
    pub(crate) fn create(folder: &Path, fill: impl FnOnce(&Path) -> Result<()>) -> Result<bool> {
        let _lock = turn::wait_for_lock(folder)?;
        let database = folder.join(DATABASE);
        if database.exists() {
            return Ok(false);
        }
        // SQLite would lay the old pages over the new database. They may also be the only copy of the latest changes.
        if filesystem::has_wal(&database) {
            return Err(Error::StrayWal(folder.to_owned()));
        }
        filesystem::remove_drafts(folder).map_err(Error::file(folder))?;
        filesystem::create_atomically(&database, fill)?;
        Ok(true)
    }

    pub(crate) fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    pub(crate) fn in_memory() -> Result<Self> {
        Self::migrated(Connections::to_memory()?, None)
    }

    fn migrated(connections: Connections, folder: Option<PathBuf>) -> Result<Self> {
        migrations::migrate(&mut connections.writer())?;
        Ok(Self { connections, folder })
    }

    fn read(&self) -> Result<Reader<'_>> {
        self.connections.reader()
    }
}

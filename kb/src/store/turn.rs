//! The two permissions to write. Every statement that changes the database is a method of one of them.

use std::{fs::File, io::ErrorKind, path::Path, time::Instant};

use rusqlite::{Connection, TransactionBehavior};

use super::Store;
use crate::{
    error::{Error, Result},
    filesystem::{DATABASE, LOCK, REFINE_LOCK},
};

/// The right to change sources, threads, cases, corrections and the index.
///
/// It is an exclusive lock on a file in the base's folder, so it keeps out other threads and other processes alike, and
/// the system releases it if the process is killed. It is held for one batch, never for a process's life.
pub struct WriteTurn<'a> {
    store: &'a Store,
    /// A store in memory has no lock file, since only the thread that builds it writes to it.
    _lock: Option<File>,
}

/// The right to record what goes on around the cases: questions, votes, notices, the inbox and the state of syncs.
///
/// It is an open transaction that holds SQLite's write lock. None of these records reach the index.
pub struct ActivityWriter<'a> {
    pub(super) db: &'a Connection,
}

/// The right to have a language model read threads. One process holds it at a time, so that nothing is asked twice.
pub struct RefineLock {
    _lock: Option<File>,
}

impl Store {
    /// Whether this process is allowed to write the base at all.
    pub fn is_writable(&self) -> bool {
        self.folder.as_deref().is_none_or(|folder| open_lock_file(folder, LOCK).is_ok())
    }

    /// Waits until no other thread or process holds the turn.
    pub fn write_turn(&self) -> Result<WriteTurn<'_>> {
        let lock = self.folder.as_deref().map(wait_for_lock).transpose()?;
        Ok(WriteTurn { store: self, _lock: lock })
    }

    /// Returns `None` at once if somebody else holds the turn, or if we may not write.
    pub fn try_write_turn(&self) -> Option<WriteTurn<'_>> {
        let Some(folder) = &self.folder else { return Some(WriteTurn { store: self, _lock: None }) };
        let lock = open_lock_file(folder, LOCK).ok()?;
        lock.try_lock().ok()?;
        Some(WriteTurn { store: self, _lock: Some(lock) })
    }

    /// Returns `None` at once if another process holds the lock.
    pub fn try_refine_lock(&self) -> Result<Option<RefineLock>> {
        let Some(folder) = &self.folder else { return Ok(Some(RefineLock { _lock: None })) };
        let lock = open_lock_file(folder, REFINE_LOCK)?;
        Ok(lock.try_lock().ok().map(|()| RefineLock { _lock: Some(lock) }))
    }

    /// Runs `change` in one transaction, which is rolled back if it fails.
    pub fn write_activity<T>(&self, change: impl FnOnce(&ActivityWriter<'_>) -> Result<T>) -> Result<T> {
        in_transaction(self, |db| change(&ActivityWriter { db }))
    }
}

impl WriteTurn<'_> {
    /// The store to read from. Its threads do not change while the turn is held, except through the turn.
    pub fn store(&self) -> &Store {
        self.store
    }

    /// Runs `change` in one transaction, which is rolled back if it fails.
    pub(super) fn transaction<T>(&self, change: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        in_transaction(self.store, change)
    }
}

pub(super) fn wait_for_lock(folder: &Path) -> Result<File> {
    let file = open_lock_file(folder, LOCK)?;
    if file.try_lock().is_err() {
        let start = Instant::now();
        tracing::debug!("waiting for another writer to finish its batch");
        file.lock().map_err(Error::file(folder))?;
        tracing::debug!(waited = ?start.elapsed(), "got the turn to write");
    }
    Ok(file)
}

fn open_lock_file(folder: &Path, name: &str) -> Result<File> {
    File::options().create(true).append(true).open(folder.join(name)).map_err(|cause| match cause.kind() {
        ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem if folder.join(DATABASE).exists() => {
            Error::ReadOnly
        }
        _ => Error::File { path: folder.to_owned(), cause },
    })
}

fn in_transaction<T>(store: &Store, change: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
    let mut connection = store.connections.writer();
    // An immediate transaction waits for the lock at its start. A deferred one could fail halfway without waiting.
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let result = change(&transaction)?;
    transaction.commit()?;
    Ok(result)
}

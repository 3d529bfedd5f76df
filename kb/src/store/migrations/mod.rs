//! The database's format, and how an older one is brought up to date.
//!
//! A database's `user_version` is the number of migrations that it has had. The missing ones are applied in one
//! transaction, so a failure or a kill leaves the database as it was. A newer database is refused untouched.

mod absent_cases;
mod chosen_posts;
#[cfg(test)]
mod tests;

use rusqlite::{Connection, TransactionBehavior};

use crate::error::{Error, Result};

/// The format that this build writes.
pub const FORMAT_VERSION: usize = MIGRATIONS.len();

/// This list is only ever appended to.
const MIGRATIONS: &[Migration] = &[
    Migration::sql(include_str!("1_threads_and_cases.sql")),
    Migration::sql(include_str!("2_questions_and_votes.sql")),
    Migration::sql(include_str!("3_syncs_and_inbox.sql")),
    Migration::sql(include_str!("4_curation_and_erasure.sql")),
    Migration { sql: include_str!("5_typed_questions.sql"), afterwards: Some(chosen_posts::name_each_exactly) },
    Migration::sql(include_str!("6_conversations.sql")),
    Migration { sql: include_str!("7_history.sql"), afterwards: Some(absent_cases::derive_their_ids) },
    Migration::sql(include_str!("8_selections.sql")),
];

struct Migration {
    sql: &'static str,
    /// Does what SQL cannot, in the same transaction.
    afterwards: Option<fn(&Connection) -> Result<()>>,
}

impl Migration {
    const fn sql(sql: &'static str) -> Self {
        Self { sql, afterwards: None }
    }
}

pub fn migrate(connection: &mut Connection) -> Result<()> {
    apply(connection, MIGRATIONS)?;
    // A restored backup needs no migration, and is not in WAL mode yet.
    if !connection.is_readonly(rusqlite::MAIN_DB)? {
        connection.pragma_update(None, "journal_mode", "wal")?;
    }
    Ok(())
}

pub fn has_no_format(connection: &Connection) -> Result<bool> {
    Ok(pending(connection, MIGRATIONS)?.len() == FORMAT_VERSION)
}

/// Whether this is a database of seenit's at all.
pub fn is_ours(connection: &Connection) -> Result<bool> {
    Ok(!has_no_format(connection)? && connection.table_exists(None, "tombstones")?)
}

fn apply(connection: &mut Connection, migrations: &[Migration]) -> Result<()> {
    if pending(connection, migrations)?.is_empty() {
        return Ok(());
    }
    if connection.is_readonly(rusqlite::MAIN_DB)? {
        return Err(Error::NeedsUpgrade);
    }
    connection.pragma_update(None, "journal_mode", "wal")?;
    // Text that a migration moves must not linger in free pages, where expiring the question would not reach it.
    connection.pragma_update(None, "secure_delete", true)?;
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    // The format is read again, because another process may have migrated while we waited for the lock.
    for migration in pending(&transaction, migrations)? {
        transaction.execute_batch(migration.sql)?;
        if let Some(afterwards) = migration.afterwards {
            afterwards(&transaction)?;
        }
    }
    transaction.pragma_update(None, "user_version", migrations.len() as i64)?;
    transaction.commit()?;
    connection.pragma_update(None, "secure_delete", false)?;
    Ok(())
}

/// The migrations that the database has not had.
fn pending<'a>(connection: &Connection, migrations: &'a [Migration]) -> Result<&'a [Migration]> {
    let found = connection.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0))? as usize;
    migrations.get(found..).ok_or(Error::NewerBase { found, supported: migrations.len() })
}

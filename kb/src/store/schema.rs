//! The database's format, and how an older one is brought up to date.

use rusqlite::{Connection, TransactionBehavior};

use crate::error::{Error, Result};

/// Only ever appended to. A database's `user_version` is the number of these that it has had.
const MIGRATIONS: &[&str] = &[
    include_str!("migrations/1_threads_and_cases.sql"),
    include_str!("migrations/2_questions_and_votes.sql"),
    include_str!("migrations/3_syncs_and_inbox.sql"),
    include_str!("migrations/4_curation_and_erasure.sql"),
];

pub const VERSION: usize = MIGRATIONS.len();

pub fn migrate(connection: &mut Connection) -> Result<()> {
    apply(connection, MIGRATIONS)?;
    // A restored backup is not in this mode yet.
    if !connection.is_readonly(rusqlite::MAIN_DB)? {
        connection.pragma_update(None, "journal_mode", "wal")?;
    }
    Ok(())
}

/// Whether it is a database of seenit's at all.
pub fn is_ours(connection: &Connection) -> Result<bool> {
    Ok(pending(connection, MIGRATIONS)?.len() < VERSION && connection.table_exists(None, "tombstones")?)
}

fn apply(connection: &mut Connection, migrations: &[&str]) -> Result<()> {
    if pending(connection, migrations)?.is_empty() {
        return Ok(());
    }
    connection.pragma_update(None, "journal_mode", "wal")?;
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    // Another process may have got here first.
    for migration in pending(&transaction, migrations)? {
        transaction.execute_batch(migration)?;
    }
    transaction.pragma_update(None, "user_version", migrations.len() as i64)?;
    Ok(transaction.commit()?)
}

fn pending<'a>(connection: &Connection, migrations: &'a [&'a str]) -> Result<&'a [&'a str]> {
    let found = connection.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0))? as usize;
    migrations.get(found..).ok_or(Error::NewerBase { found, supported: migrations.len() })
}

#[cfg(test)]
mod tests {
    use super::*;

    const STEPS: [&str; 2] = ["CREATE TABLE t (a); INSERT INTO t VALUES (7)", "ALTER TABLE t ADD b DEFAULT 8"];

    #[test]
    fn an_older_database_gets_only_the_steps_that_it_lacks() {
        let mut connection = Connection::open_in_memory().unwrap();
        apply(&mut connection, &STEPS[..1]).unwrap();
        apply(&mut connection, &STEPS).unwrap();
        assert_eq!(connection.query_one("SELECT a + b FROM t", [], |row| row.get::<_, i64>(0)).unwrap(), 15);
    }

    #[test]
    fn a_newer_database_is_refused() {
        let mut connection = Connection::open_in_memory().unwrap();
        apply(&mut connection, &STEPS).unwrap();
        assert!(matches!(apply(&mut connection, &STEPS[..1]), Err(Error::NewerBase { found: 2, supported: 1 })));
    }

    #[test]
    fn a_failed_step_leaves_the_database_as_it_was() {
        let mut connection = Connection::open_in_memory().unwrap();
        assert!(apply(&mut connection, &[STEPS[0], "not SQL"]).is_err());
        assert_eq!(pending(&connection, &STEPS).unwrap().len(), 2);
        apply(&mut connection, &STEPS).unwrap();
    }
}

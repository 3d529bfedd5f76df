//! What can go wrong with a knowledge base.

use std::{io, path::PathBuf};

use crate::audience::SourceName;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("there is no knowledge base in {0}. Check --kb, or create one there with `seenit index`")]
    NoBase(PathBuf),
    #[error(
        "this knowledge base was written by a newer seenit (format {found}; this one reads up to {supported}). \
         Upgrade seenit; the base was not touched"
    )]
    NewerBase { found: usize, supported: usize },
    #[error("there is no source named {0}. `seenit status` lists the sources")]
    NoSource(SourceName),
    #[error("cannot use {path}: {cause}")]
    File { path: PathBuf, cause: io::Error },
    #[error("the knowledge base's database failed: {0}")]
    Database(rusqlite::Error),
    #[error("a stored record cannot be read: {0}")]
    Record(serde_json::Error),
    #[error("the search index failed: {0}")]
    Index(tantivy::TantivyError),
}

impl Error {
    pub(crate) fn file(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        |cause| Self::File { path: path.into(), cause }
    }
}

// Written out because `#[from]` would also make each cause a `source`, and so print it twice.
impl From<rusqlite::Error> for Error {
    fn from(cause: rusqlite::Error) -> Self {
        Self::Database(cause)
    }
}

impl From<serde_json::Error> for Error {
    fn from(cause: serde_json::Error) -> Self {
        Self::Record(cause)
    }
}

impl From<tantivy::TantivyError> for Error {
    fn from(cause: tantivy::TantivyError) -> Self {
        Self::Index(cause)
    }
}

//! One module for each group of commands.

pub mod add_source;
pub mod ask;
pub mod backup;
pub mod cases;
pub mod check;
pub mod curate;
pub mod forget;
pub mod index;
pub mod manual;
pub mod replay;
pub mod report;
pub mod serve;
pub mod setup;
pub mod signatures;
pub mod sources;
pub mod sync;

/// The exit status.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Done = 0,
    NothingFound = 1,
    Failed = 2,
}

//! Answers questions on every surface. Shared between seenit's own crates; it offers no stable API.
#![doc(hidden)]

pub mod library;

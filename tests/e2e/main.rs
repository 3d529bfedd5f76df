//! The real binary, end to end. One test program, since linking takes most of a rebuild.
#![allow(clippy::unwrap_used)]

mod asking;
mod bad_input;
mod chat;
mod indexing;
mod mail;
mod privacy;
mod processes;
mod sandbox;

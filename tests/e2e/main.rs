//! The real binary, end to end. One test program, since linking takes most of a rebuild.
#![allow(clippy::unwrap_used)]

mod asking;
mod bad_input;
mod chat;
mod formats;
mod forums;
mod helpdesk;
mod indexing;
mod mail;
mod mock;
mod privacy;
mod processes;
mod sandbox;
mod server;
mod web;

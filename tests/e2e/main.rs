//! The real binary, end to end. One test program, since linking takes most of a rebuild.
#![allow(clippy::unwrap_used)]

mod answers;
mod architecture;
mod asking;
mod bad_input;
mod chat;
mod curation;
mod erasure;
mod failures;
mod formats;
mod forums;
mod guides;
mod help;
mod helpdesk;
mod imports;
mod indexing;
mod kills;
mod mail;
mod matching;
mod mock;
mod model;
mod privacy;
mod quality;
mod releases;
mod report;
mod sandbox;
mod schedule;
mod screenshots;
mod server;
mod starter;
mod survival;
mod trackers;
mod trouble;
mod versions;
mod web;

//! Answers questions on every surface. Shared between seenit's own crates; it offers no stable API.
#![doc(hidden)]

pub mod chat;
pub mod curation;
pub mod discord;
pub mod doctor;
pub mod library;
pub mod replay;
pub mod report;
pub mod serve;
pub mod settings;
pub mod slack;
pub mod sources;
pub mod web;

mod download;
mod helpdesk;
mod reply;
mod responder;

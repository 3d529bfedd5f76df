//! Tests syncing with helpdesks and posting private notes, against stand-ins and against a real Request Tracker.
//!
//! `desk` holds the tickets and the fixture, and a module for each product shows those tickets through its
//! API. The tests are in `stories`, and those of syncs that go wrong are in `syncs`.

pub mod desk;
mod gitlab;
mod jira;
mod request_tracker;
mod servicenow;
mod stories;
mod syncs;
pub mod zammad;
mod zendesk;

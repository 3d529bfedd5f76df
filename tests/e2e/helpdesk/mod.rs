//! Syncs and notes, against stand-ins and against a real Request Tracker.

pub mod desk;
mod jira;
mod request_tracker;
mod stories;
pub mod zammad;
mod zendesk;

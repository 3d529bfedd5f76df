//! Connectors to services that are only read: forums, issue trackers, list archives, mailboxes, feeds, chat and user guides.
//!
//! Where a service also has an export, its JSON is parsed by the same code in `formats`, so that a thread comes out the
//! same either way. The modules here add the requests, the paging and the versions.

pub mod discord;
pub mod discourse;
pub mod feed;
pub mod gitea;
pub mod github;
pub mod guide;
pub mod hyperkitty;
pub mod imap;
mod mail_archive;
pub mod pipermail;
pub mod slack;

//! Everything that can be done with a knowledge base: ask, ingest, sync, refine, curate, forget, report and replay.
//!
//! The command line, the bots and the web server all work through one [`Engine`], and never reach the store or the
//! index themselves. So the rules about audiences, the turn to write and versions are enforced in one place. Each module
//! adds one group of operations to the engine. The crate is shared between seenit's own crates and has no stable API.
#![doc(hidden)]

pub mod check;
pub mod curation;
pub mod excerpt;
pub mod ingest;
pub mod listing;
pub mod liveness;
pub mod model;
pub mod presentation;
pub mod replay;
pub mod report;
pub mod sync;
pub mod volunteer;

mod ask;
mod cases;
mod chat_threads;
mod conversations;
mod engine;
mod erasure;
mod error;
mod inbox;
mod kept_answers;
mod log_excerpt;
mod questions;
mod rules;
mod site_articles;
mod site_model;
mod sources;
mod starter;
mod threads;
mod version;
mod versioned_base;

pub use cases::case_url;
pub use chat_threads::{ChatThread, ThreadKey};
pub use engine::{Engine, EngineSettings, Starter};
pub use error::{Error, Result};
pub use rules::Rules;
pub use seenit_kb::store::FORMAT_VERSION;
pub use site_articles::ArticleSettings;
pub use threads::PutThread;

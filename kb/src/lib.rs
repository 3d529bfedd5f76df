//! seenit's knowledge base: threads, cases and answers, the store that keeps them, and the search that finds them.
//!
//! The supported Rust API is the log reader. Everything else is shared between seenit's own crates and may change.
//!
//! ```
//! let reader = seenit_kb::LogReader::default();
//! let first = reader.read_text("[n01:4711] ./app: error while loading shared libraries: libmpi.so.40");
//! let second = reader.read_text("/opt/bin/solver: error while loading shared libraries: libmpi.so.40");
//! assert_eq!(first.signatures[0].fingerprint, second.signatures[0].fingerprint);
//! ```

pub use seenit_logs::{Fingerprint, LogReader, Reading, Signature, SignatureKind};

// Plain types, which every other crate may use.
#[doc(hidden)]
pub mod answer;
#[doc(hidden)]
pub mod audience;
#[doc(hidden)]
pub mod case;
#[doc(hidden)]
pub mod correction;
#[doc(hidden)]
pub mod erasure;
#[doc(hidden)]
pub mod error;
#[doc(hidden)]
pub mod exit_hint;
#[doc(hidden)]
pub mod filesystem;
#[doc(hidden)]
pub mod filter;
mod hang_hint;
#[doc(hidden)]
pub mod history;
#[doc(hidden)]
pub mod id;
#[doc(hidden)]
pub mod inbox;
#[doc(hidden)]
pub mod kept_answer;
#[doc(hidden)]
pub mod notice;
#[doc(hidden)]
pub mod options;
#[doc(hidden)]
pub mod page;
#[doc(hidden)]
pub mod post_id;
#[doc(hidden)]
pub mod question;
#[doc(hidden)]
pub mod question_list;
#[doc(hidden)]
pub mod ranking_model;
#[doc(hidden)]
pub mod rating;
#[doc(hidden)]
pub mod review;
#[doc(hidden)]
pub mod secret;
#[doc(hidden)]
pub mod selection;
#[doc(hidden)]
pub mod site_article;
#[doc(hidden)]
pub mod source;
#[doc(hidden)]
pub mod stop;
#[doc(hidden)]
pub mod thread;
#[doc(hidden)]
pub mod tokenizer;
#[doc(hidden)]
pub mod vote;

mod advice;

// The data itself, which only the engine may reach. Each of these builds on the one before.
#[doc(hidden)]
pub mod store;

mod index;

#[doc(hidden)]
pub mod base;
#[doc(hidden)]
pub mod seal;
#[doc(hidden)]
pub mod search;

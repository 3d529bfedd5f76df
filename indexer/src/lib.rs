//! Reads support history and turns it into cases. This crate never touches the store.
//!
//! [`files`] finds and unpacks local files and [`remote`] fetches from live services. Both produce threads through
//! [`formats`], which uses [`markup`] to turn HTML and the like into plain text. [`distill`] then finds the problem
//! and the fix in each thread. [`guide`] reads user guides, and [`llm`] talks to a site's own language model, if it has one.
//!
//! The crate is shared between seenit's own crates and offers no stable API.
#![doc(hidden)]

pub mod attachment;
pub mod distill;
pub mod files;
pub mod formats;
pub mod guide;
pub mod llm;
pub mod markup;
pub mod remote;
pub mod screenshot;
pub mod scrubbed;

mod dates;
mod loose;
mod tracker;

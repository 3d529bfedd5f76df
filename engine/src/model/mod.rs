//! Puts a site's own language model to work, if it has configured one.
//!
//! [`refine`] has it read stored threads, and `judge` has it rate the cases of a doubtful answer. Neither uses a model that
//! has not passed its `trial`. This is also where it is decided whose text may be sent.

mod judge;
pub mod refine;
mod trial;

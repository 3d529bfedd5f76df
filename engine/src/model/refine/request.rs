//! What a run of `refine` is to do.

use seenit_kb::audience::SourceName;

pub struct RefineRequest<'a> {
    pub mode: RefineMode,
    /// Without this, all sources that the model may see are read.
    pub source: Option<&'a SourceName>,
    /// At most this many threads are sent.
    pub limit: Option<usize>,
    /// At most this many tokens are spent.
    pub budget: Option<u64>,
    /// Is told how many threads of the queue are done, and how many it has.
    pub progress: &'a dyn Fn(usize, usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RefineMode {
    Read,
    /// Threads whose reply could not be used are asked about again.
    Retry,
    /// Tokens are counted, and nothing is sent or stored.
    DryRun,
    /// One round of `serve`, which leaves half of the calls to askers.
    Background,
}

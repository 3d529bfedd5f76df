//! What became of the threads of one run.

use std::collections::BTreeMap;

use seenit_indexer::llm::Unusable;
use serde::Serialize;

/// The counts of one run, which are also the output of `refine --json`. Each but `tokens` counts threads.
#[derive(Debug, Default, Serialize)]
pub struct Refined {
    /// These were waiting when the run began.
    pub queued: usize,
    /// These were sent, and their replies are in use. In a dry run, they would be sent.
    pub read: usize,
    /// These had a reply in the cache.
    pub cached: usize,
    /// These were sent, and keep the choice of the rules because the reply could not be used.
    pub unusable: usize,
    /// These have nothing for a model to choose.
    pub skipped: usize,
    /// These got no reply, and stay in the queue.
    pub failed: usize,
    /// These are still in the queue.
    pub left: usize,
    /// These have another outcome than before, or their fix from another post.
    pub changed: usize,
    /// These are in sources for staff, which the model may not see.
    pub withheld: usize,
    /// In a dry run, these are the tokens of the prompts alone.
    pub tokens: u64,
    /// How often each cause made a reply unusable or kept it from coming.
    pub causes: BTreeMap<String, usize>,
    /// Why the run ended before the queue was empty.
    #[serde(rename = "stopped")]
    pub halt: Option<Halt>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Halt {
    #[error("it has reached its limit of threads")]
    Limit,
    #[error("the next thread may exceed the budget")]
    Budget,
    #[error("the next thread may exceed `tokens_per_day`")]
    DailyBudget,
    #[error("the model is too weak to help: it {0}")]
    TooWeak(String),
    #[error("the model cannot be used: {0}")]
    Failing(String),
    #[error("another process, such as `seenit serve`, is having the threads read")]
    OtherProcess,
    #[error("`seenit refine --undo` was run meanwhile")]
    Undone,
}

/// What became of one thread.
pub enum ThreadOutcome {
    Read,
    Cached,
    Unusable(Unusable),
    Skipped,
    /// There was no reply, for this reason.
    Failed(String),
    /// The run has halted, or the thread is about to change.
    Postponed,
}

impl Refined {
    pub(super) fn of_queue(threads: usize) -> Self {
        Self { queued: threads, left: threads, ..Self::default() }
    }

    pub(super) fn count(&mut self, outcome: &ThreadOutcome, tokens: u64) {
        self.tokens = self.tokens.saturating_add(tokens);
        let cause = match outcome {
            ThreadOutcome::Unusable(Unusable::NoSuchNumber(_)) => {
                Some("its reply names a sentence that does not exist".to_owned())
            }
            ThreadOutcome::Unusable(cause) => Some(cause.to_string()),
            ThreadOutcome::Failed(cause) => Some(cause.clone()),
            _ => None,
        };
        if let Some(cause) = cause {
            *self.causes.entry(cause).or_default() += 1;
        }
        match outcome {
            ThreadOutcome::Read => self.read += 1,
            ThreadOutcome::Cached => self.cached += 1,
            ThreadOutcome::Unusable(_) => self.unusable += 1,
            ThreadOutcome::Skipped => self.skipped += 1,
            ThreadOutcome::Failed(_) => self.failed += 1,
            ThreadOutcome::Postponed => {}
        }
        self.left = self.queued - self.read - self.cached - self.unusable - self.skipped;
    }

    /// Whether something went wrong that somebody should look into. Reaching a limit is not that.
    pub fn has_failed(&self) -> bool {
        self.failed > 0 || !matches!(self.halt, None | Some(Halt::Limit | Halt::Budget | Halt::DailyBudget))
    }
}

impl Serialize for Halt {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

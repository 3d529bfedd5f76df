//! The configured model, with what this process has learned about it.

mod memo;

use std::{
    sync::{Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use foldhash::HashMap;
use seenit_indexer::llm::{
    LanguageModel, ModelError, ModelSettings,
    trial::{Task, TrialResult},
};
use seenit_kb::{rating::Rating, store::ChangeNumber};

use self::memo::Memo;

/// After this many failures in a row, askers are not kept waiting for the model until it has had a rest.
const FAILURES_BEFORE_REST: u32 = 3;
const REST: Duration = Duration::from_secs(30);

pub struct SiteModel {
    pub client: LanguageModel,
    pub ratings: Memo<Vec<Rating>>,
    pub searches: Memo<Vec<String>>,
    state: Mutex<ModelState>,
}

#[derive(Default)]
pub struct ModelState {
    /// The results of trials, for a process that has no base to record them in, or may not write to it.
    pub trials: HashMap<Task, TrialResult>,
    /// The base's latest change when the queue of threads was last found empty.
    pub idle_at: Option<ChangeNumber>,
    failures_in_a_row: u32,
    rests_until: Option<Instant>,
}

impl SiteModel {
    pub fn new(settings: ModelSettings) -> Self {
        Self {
            client: LanguageModel::new(settings),
            ratings: Memo::default(),
            searches: Memo::default(),
            state: Mutex::default(),
        }
    }

    pub fn settings(&self) -> &ModelSettings {
        &self.client.settings
    }

    /// Drops the replies that this process remembers.
    pub fn forget(&self) {
        self.ratings.clear();
        self.searches.clear();
    }

    pub fn state(&self) -> MutexGuard<'_, ModelState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn is_resting(&self) -> bool {
        self.state().rests_until.is_some_and(|end| Instant::now() < end)
    }

    /// Notes how a call for an asker ended. This is a circuit breaker: one more failure after a rest starts the next.
    pub fn noting<T>(&self, result: Result<T, ModelError>) -> Result<T, ModelError> {
        let mut state = self.state();
        match &result {
            Ok(_) => state.failures_in_a_row = 0,
            // Neither says anything about the next call.
            Err(ModelError::Busy | ModelError::TooLong(_)) => {}
            Err(_) => {
                state.failures_in_a_row += 1;
                if state.failures_in_a_row >= FAILURES_BEFORE_REST {
                    state.rests_until = Some(Instant::now() + REST);
                }
            }
        }
        result
    }
}

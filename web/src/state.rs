//! The state that all handlers share, and the worker pools on which they call the engine.

use std::{num::NonZeroUsize, sync::Arc};

use axum::{body::Bytes, extract::FromRequestParts, http::request::Parts};
use seenit_engine::Engine;
use seenit_indexer::screenshot;
use seenit_logs::input::{read_head, unpacked};

use crate::{
    auth::Authenticator, caller::Caller, error::HttpError, metrics::Metrics, question_recorder::QuestionRecorder,
    worker_pool::WorkerPool,
};

/// Reads are short, so a queue of this length absorbs a burst and is soon worked off.
const MAX_WAITING_READS_PER_CORE: usize = 48;
/// A large log holds its body while it waits, so few may queue.
const MAX_WAITING_LARGE_LOGS: usize = 32;
/// A log that unpacks to this size counts as large.
const LARGE_LOG_BYTES: usize = 256 << 10;
/// The base takes one writer at a time, so more workers would only wait for each other.
const WRITE_WORKERS: usize = 1;
/// A write can wait for long and holds its body meanwhile, so few may queue.
const MAX_WAITING_WRITES: usize = 16;
const MAX_WAITING_STAFF_READS: usize = 32;
const MAX_WAITING_ACTIVITY: usize = 256;

pub struct AppState {
    pub engine: Arc<Engine>,
    pub auth: Authenticator,
    pub metrics: Arc<Metrics>,
    pub recorder: QuestionRecorder,
    pub keep_answers_days: u16,
    read_pool: WorkerPool,
    /// A large log or a screenshot can take seconds. These get half of the cores, so that small questions never wait behind them.
    large_log_pool: WorkerPool,
    /// A write may wait long for an `index` in another process. With a pool of its own, it does not hold up reads.
    write_pool: WorkerPool,
    /// Keeping an answer and voting need no turn to write, so they do not queue behind a write that waits for one.
    activity_pool: WorkerPool,
    /// The lists for staff neither hold up questions nor wait behind the uploads of visitors.
    staff_pool: WorkerPool,
}

impl AppState {
    pub fn new(engine: Arc<Engine>, auth: Authenticator, keep_answers_days: u16) -> Self {
        let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let metrics = Arc::new(Metrics::default());
        // A job that waits for the language model takes no core, and must not keep the others from one.
        let waiting_for_model = engine.max_waiting_for_model();
        Self {
            recorder: QuestionRecorder::start(Arc::clone(&engine), Arc::clone(&metrics)),
            engine,
            auth,
            metrics,
            keep_answers_days,
            staff_pool: WorkerPool::new(cores.div_ceil(2), MAX_WAITING_STAFF_READS),
            activity_pool: WorkerPool::new(WRITE_WORKERS, MAX_WAITING_ACTIVITY),
            read_pool: WorkerPool::new(cores + waiting_for_model, cores * MAX_WAITING_READS_PER_CORE),
            large_log_pool: WorkerPool::new(cores.div_ceil(2) + waiting_for_model, MAX_WAITING_LARGE_LOGS),
            write_pool: WorkerPool::new(WRITE_WORKERS, MAX_WAITING_WRITES),
        }
    }

    /// Runs a blocking job that only reads the base.
    pub async fn run_read<T: Send + 'static>(
        self: &Arc<Self>,
        job: impl FnOnce(&Self) -> Result<T, HttpError> + Send + 'static,
    ) -> Result<T, HttpError> {
        self.run_on(&self.read_pool, job).await
    }

    /// Runs a blocking job that answers the log in `body`.
    pub async fn run_question<T: Send + 'static>(
        self: &Arc<Self>,
        body: Bytes,
        job: impl FnOnce(&Self, &Bytes) -> Result<T, HttpError> + Send + 'static,
    ) -> Result<T, HttpError> {
        let head = unpacked(&body[..]).and_then(|mut log| read_head(&mut log, LARGE_LOG_BYTES));
        let is_large = screenshot::is_picture(&body) || head.is_ok_and(|head| head.len() == LARGE_LOG_BYTES);
        let pool = if is_large { &self.large_log_pool } else { &self.read_pool };
        self.run_on(pool, move |state| job(state, &body)).await
    }

    /// Runs a blocking job that reads files or a large log.
    pub async fn run_upload<T: Send + 'static>(
        self: &Arc<Self>,
        job: impl FnOnce(&Self) -> Result<T, HttpError> + Send + 'static,
    ) -> Result<T, HttpError> {
        self.run_on(&self.large_log_pool, job).await
    }

    /// Runs a blocking job for staff that may take seconds, such as counting over the whole base.
    pub async fn run_slow_read<T: Send + 'static>(
        self: &Arc<Self>,
        job: impl FnOnce(&Self) -> Result<T, HttpError> + Send + 'static,
    ) -> Result<T, HttpError> {
        self.run_on(&self.staff_pool, job).await
    }

    /// Runs a blocking job that records an answer or a vote.
    pub async fn run_activity<T: Send + 'static>(
        self: &Arc<Self>,
        job: impl FnOnce(&Self) -> Result<T, HttpError> + Send + 'static,
    ) -> Result<T, HttpError> {
        self.run_on(&self.activity_pool, job).await
    }

    /// Runs a blocking job that changes the base.
    pub async fn run_write<T: Send + 'static>(
        self: &Arc<Self>,
        job: impl FnOnce(&Self) -> Result<T, HttpError> + Send + 'static,
    ) -> Result<T, HttpError> {
        self.run_on(&self.write_pool, job).await
    }

    async fn run_on<T: Send + 'static>(
        self: &Arc<Self>,
        pool: &WorkerPool,
        job: impl FnOnce(&Self) -> Result<T, HttpError> + Send + 'static,
    ) -> Result<T, HttpError> {
        let state = Arc::clone(self);
        pool.run(move || job(&state)).await?
    }
}

impl FromRequestParts<Arc<AppState>> for Caller {
    type Rejection = HttpError;

    async fn from_request_parts(request: &mut Parts, state: &Arc<AppState>) -> Result<Self, HttpError> {
        state.auth.authenticate(&request.headers)
    }
}

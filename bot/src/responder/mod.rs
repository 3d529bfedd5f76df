//! Decides when to speak and to whom, the same way on every platform.
//!
//! An adapter calls [`Responder::on_message`], [`Responder::on_interaction`] or [`Responder::on_change`]. Platforms
//! deliver events twice, calls time out and processes are killed, yet a question must get exactly one reply. That rests
//! on this order of steps:
//!
//! 1. **Claim.** The question is recorded under a key that is the same for every delivery, and only the first claim
//!    succeeds. A question that was claimed and never decided is resumed at the next start.
//! 2. **Lock.** The events of one thread are handled one at a time, so that two cannot both find it unanswered.
//! 3. **Post.** If an earlier attempt may have got through, the thread is searched for our reply first.
//! 4. **Record.** The reply's location is stored, and then the decision with its reason.
//!
//! Each submodule adds one group of methods to the [`Responder`]. Helpdesk tickets are handled in [`notes`].

pub mod notes;
pub mod reply_policy;

mod answering;
mod buttons;
mod calling;
mod catching_up;
mod changes;
mod context;
mod follow_ups;
mod interactions;
mod messages;
mod posting;
mod privacy;
mod reading;
mod saved_cases;
mod saving;
mod secret_warning;
mod subject;
mod talk;
mod thread_building;
mod throttle;
mod voting;

use std::{
    fmt,
    hash::{BuildHasher, RandomState},
    sync::Arc,
};

use seenit_engine::Engine;
use seenit_kb::{
    answer::Answer,
    options::AskOptions,
    question::{Action, Decision, NewQuestion, Origin, Place, Question, QuestionId, ReasonCode},
};
use seenit_logs::{Reading, text::short_line};
use tokio::sync::{Mutex, MutexGuard, Semaphore};
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use self::{secret_warning::SecretWarnings, throttle::Throttle};
use crate::{
    channel_rules::ChannelRules,
    chat::ChatUser,
    paste::PasteReader,
    platform::{Platform, PlatformError, with_retries},
    reply::CARDS_PER_PAGE,
    runtime::{Fatal, Runtime},
    settings::LimitSettings,
};

/// How many questions are worked on at once.
const WORKERS: usize = 4;
/// Overheard messages may take only half of the workers, so that a direct question does not wait behind them.
const OVERHEARD_WORKERS: usize = WORKERS / 2;
/// Threads share a fixed number of locks by hash (lock striping), so the locks need no cleaning up.
const THREAD_LOCKS: usize = 64;
/// A search returns enough cases for the first reply and three presses of "More cases".
const MAX_CASES: usize = 3 * CARDS_PER_PAGE;
const MAX_NAME_CHARS: usize = 60;
const EXPIRED_TEXT: &str = "This button has expired. Please ask again.";
/// What the asker is told when the failure is ours. The cause goes to the log.
const INTERNAL_ERROR_TEXT: &str = "Something went wrong on my side.";

pub struct Responder<P> {
    pub platform: P,
    rules: ChannelRules,
    engine: Arc<Engine>,
    pastes: PasteReader,
    tasks: TaskTracker,
    stop: CancellationToken,
    throttle: Throttle,
    workers: Semaphore,
    /// An overheard message needs a permit from here as well as one from `workers`.
    overheard_workers: Semaphore,
    secret_warnings: SecretWarnings,
    thread_locks: [Mutex<()>; THREAD_LOCKS],
    /// One person's messages outside threads may be one question. Such a lock is taken before that of a thread.
    person_locks: [Mutex<()>; THREAD_LOCKS],
    /// It is held from reading a thread until it is stored, so that an edit or a deletion cannot slip in between.
    saving_lock: Mutex<()>,
    thread_hasher: RandomState,
}

#[derive(Debug, thiserror::Error)]
enum ResponderError {
    #[error(transparent)]
    Platform(#[from] PlatformError),
    #[error(transparent)]
    Engine(#[from] seenit_engine::Error),
    #[error("an internal error: {0}")]
    Panic(#[from] tokio::task::JoinError),
    #[error("the question was erased while it waited")]
    QuestionErased,
}

type Result<T, E = ResponderError> = std::result::Result<T, E>;

impl<P: Platform> Responder<P> {
    pub fn new(platform: P, rules: ChannelRules, limits: LimitSettings, runtime: &Runtime) -> Result<Arc<Self>, Fatal> {
        Ok(Arc::new(Self {
            platform,
            pastes: PasteReader::new(&rules.paste_hosts)?,
            rules,
            engine: Arc::clone(&runtime.engine),
            tasks: runtime.tasks.clone(),
            stop: runtime.stop.clone(),
            throttle: Throttle::new(limits),
            workers: Semaphore::new(WORKERS + runtime.engine.max_waiting_for_model()),
            overheard_workers: Semaphore::new(OVERHEARD_WORKERS + runtime.engine.max_waiting_for_model()),
            secret_warnings: SecretWarnings::default(),
            thread_locks: std::array::from_fn(|_| Mutex::new(())),
            person_locks: std::array::from_fn(|_| Mutex::new(())),
            saving_lock: Mutex::new(()),
            thread_hasher: RandomState::new(),
        }))
    }

    /// Runs `operation` on a thread of its own, because the engine's operations block.
    async fn with_engine<T: Send + 'static>(
        &self,
        operation: impl FnOnce(&Engine) -> seenit_engine::Result<T> + Send + 'static,
    ) -> Result<T> {
        let engine = Arc::clone(&self.engine);
        Ok(tokio::task::spawn_blocking(move || operation(&engine)).await??)
    }

    /// Records that a question is being worked on. Returns `None` if it was claimed before, as for a redelivery.
    async fn claim(&self, key: String, version: i64, origin: Origin) -> Result<Option<Question>> {
        let surface = self.rules.surface;
        let new = NewQuestion { surface, key: key.clone(), version, origin };
        let claimed = self.with_engine(move |engine| engine.claim_question(&new)).await?;
        match &claimed {
            Some(question) => tracing::debug!(%surface, key, version, question = question.id.0, "claimed a question"),
            None => tracing::debug!(%surface, key, version, "ignored a redelivery of a question"),
        }
        Ok(claimed)
    }

    /// Waits until no other event of the question's thread is being handled.
    async fn lock_thread(&self, origin: &Origin) -> MutexGuard<'_, ()> {
        let stripe = self.thread_hasher.hash_one(origin.thread_id()) as usize % THREAD_LOCKS;
        self.thread_locks[stripe].lock().await
    }

    /// Waits until no other message that this person wrote outside a thread is being handled.
    async fn lock_person(&self, origin: &Origin) -> MutexGuard<'_, ()> {
        let stripe = self.thread_hasher.hash_one((&origin.place.channel, &origin.person)) as usize % THREAD_LOCKS;
        self.person_locks[stripe].lock().await
    }

    async fn load_question(&self, id: QuestionId) -> Result<Option<Question>> {
        let surface = self.rules.surface;
        self.with_engine(move |engine| engine.question(surface, id)).await
    }

    /// Returns whether an event comes from the site's own community. Strangers can add a bot to their servers too.
    async fn is_from_site(&self, place: &Place, server: Option<&str>, user: &ChatUser) -> Result<bool> {
        if self.rules.channel(place).is_some() {
            return Ok(true);
        }
        Ok(with_retries(|| self.platform.belongs_to_site(server, user)).await?)
    }

    /// Returns whether `user` is among the solvers of the channel that `place` is in.
    async fn is_solver(&self, place: &Place, user: &ChatUser) -> bool {
        for solver in self.rules.channel(place).into_iter().flat_map(|channel| &channel.solvers) {
            if *solver == user.id || self.platform.is_in_group(place, user, solver).await {
                return true;
            }
        }
        false
    }

    /// Returns what to call a user in a reply.
    async fn name_of(&self, user: &ChatUser) -> String {
        let name = self.platform.display_name(user).await;
        name.map_or_else(|| "the asker".to_owned(), |name| short_line(&name, MAX_NAME_CHARS))
    }

    /// Searches the cases that the question's place may see at present, except the case made from its own thread.
    async fn search(&self, origin: &Origin, reading: Arc<Reading>) -> Result<Answer> {
        let options = AskOptions { consultation: Some(self.rules.consultation(origin)), ..self.ask_options(origin) };
        self.with_engine(move |engine| engine.ask(&reading, &options)).await
    }

    /// Returns the options for a search that no language model has a part in.
    fn ask_options(&self, origin: &Origin) -> AskOptions {
        let scope = self.rules.scope(&origin.place, &origin.person);
        let asked_in = self.rules.learning_source_of(&origin.place).map(|source| (source, origin.thread_id()));
        AskOptions { asked_in, ..AskOptions::new(scope, MAX_CASES) }
    }

    /// Searches with the question's stored text. Returns `None` if the text has expired.
    async fn search_again(&self, question: &Question) -> Result<Option<Answer>> {
        let Some(text) = self.question_text(question.id).await? else { return Ok(None) };
        let reading = self.with_engine(move |engine| engine.read_text(&text)).await?;
        Ok(Some(self.search(&question.origin, Arc::new(reading)).await?))
    }

    async fn question_text(&self, id: QuestionId) -> Result<Option<String>> {
        self.with_engine(move |engine| engine.question_text(id)).await
    }

    /// Records what was done about a question, or the error that prevented it.
    async fn record_decision(&self, question: QuestionId, result: Result<Decision>) {
        let decision = match result {
            Ok(decision) => decision.showing_one_case(),
            Err(error) => {
                self.log_warning(&error);
                Decision::new(Action::Failed, ReasonCode::Error.with_detail(error))
            }
        };
        if let Err(error) = self.with_engine(move |engine| engine.record_decision(question, &decision)).await {
            self.log_warning(&error);
        }
    }

    fn log_warning(&self, problem: impl fmt::Display) {
        tracing::warn!("{}: {problem}", self.rules.surface);
    }
}

//! The work that `serve` does on a schedule: syncing sources, having threads read, and keeping the base in order.

use std::time::Duration;

use seenit_bot::{runtime::Runtime, settings::SourceSettings};
use seenit_engine::{
    Engine,
    model::refine::{Halt, Refined},
    sync::{Extent, Removals, SyncRequest, Synced},
};
use seenit_indexer::llm::ModelSettings;
use seenit_kb::{source::Source, stop::Stop};

const UPKEEP_INTERVAL: Duration = Duration::from_secs(3600);
/// How soon the language model gets a thread that is new.
const REFINE_INTERVAL: Duration = Duration::from_secs(10);
/// How long a model is left alone that has failed, or whose budget is spent.
const REFINE_RETRY_INTERVAL: Duration = Duration::from_secs(300);
/// A model that has failed its trial will hardly do better until somebody replaces it.
const WEAK_MODEL_INTERVAL: Duration = Duration::from_secs(6 * 3600);

pub fn start_sync(source: &Source, settings: &SourceSettings, runtime: &Runtime) {
    // Zero leaves the source to `seenit sync`.
    if settings.every_minutes == 0 {
        return;
    }
    let interval = Duration::from_secs(60 * u64::from(settings.every_minutes));
    let source = source.clone();
    let connection = settings.connection.clone();
    repeat(interval, runtime, move |engine, stop| {
        let request = SyncRequest {
            source: &source,
            connection: &connection,
            extent: Extent::Changes,
            removals: Removals::Doubted,
            stop,
            progress: &|| (),
        };
        let (Synced { tally, removed }, result) = engine.sync(&request);
        let name = &source.name;
        match result {
            Ok(()) if tally.new + tally.updated + removed == 0 => tracing::debug!("{name}: nothing has changed"),
            Ok(()) => tracing::info!("{name}: {} new, {} updated, {removed} removed", tally.new, tally.updated),
            Err(error) if error.is_stop() => {}
            Err(error) => tracing::warn!("{name}: the sync failed: {error}"),
        }
    });
}

/// Deletes old questions, finishes any conversion of cases that a killed command left half done, and rewrites the files
/// after deletions in a chat.
pub fn start_upkeep(keep_questions_days: u16, runtime: &Runtime) {
    repeat(UPKEEP_INTERVAL, runtime, move |engine, _| {
        if let Err(error) = engine.expire_questions(keep_questions_days).and_then(|()| engine.expire_question_texts()) {
            tracing::warn!("old questions were not deleted: {error}");
        }
        if let Err(error) = engine.bring_up_to_date() {
            tracing::warn!("the stored cases were not brought up to date: {error}");
        }
        if let Err(error) = engine.scrub_if_due() {
            tracing::warn!("the files still hold text that was deleted in a chat: {error}");
        }
    });
}

/// Tries the language model as a judge, and then has it read threads for as long as the process runs.
///
/// Nobody waits for this thread at the end. A call can take minutes, and whatever is cut short is done at the next start.
pub fn start_model(settings: &ModelSettings, runtime: &Runtime) {
    let Runtime { engine, stop_threads, .. } = runtime.clone();
    let refines = settings.refine;
    std::thread::spawn(move || {
        match engine.prepare_judge() {
            Some(Ok(trial)) if !trial.has_passed => {
                tracing::warn!("the language model is too weak to judge answers: it {}", trial.summary);
            }
            Some(Err(error)) => tracing::warn!("the language model could not be tried as a judge: {error}"),
            _ => {}
        }
        if refines && engine.is_refining_undone().unwrap_or(false) {
            tracing::info!(
                "the language model reads no threads, because its reading was undone. `seenit refine` starts it again"
            );
        }
        while refines && stop_threads.sleep(refine_once(&engine)).is_ok() {}
    });
}

/// Does one round of reading, and returns how long to wait before the next.
fn refine_once(engine: &Engine) -> Duration {
    let Refined { read, unusable, changed, left, tokens, causes, failed, halt, .. } =
        match engine.refine_in_background() {
            Ok(Some(refined)) => refined,
            Ok(None) => return REFINE_INTERVAL,
            Err(error) => {
                tracing::warn!("the language model reads no threads: {error}");
                return REFINE_RETRY_INTERVAL;
            }
        };
    if read + unusable + changed > 0 {
        tracing::info!(
            "the language model has read {} threads in {tokens} tokens: {changed} changed, {left} left",
            read + unusable
        );
    }
    for (cause, count) in causes {
        tracing::warn!("the language model was of no use for {count} threads: {cause}");
    }
    match halt {
        Some(Halt::Limit) => Duration::ZERO,
        None if failed > 0 => REFINE_RETRY_INTERVAL,
        None | Some(Halt::OtherProcess | Halt::Undone) => REFINE_INTERVAL,
        Some(halt) => {
            tracing::warn!("no more threads are read for now, because {halt}");
            if matches!(halt, Halt::TooWeak(_)) { WEAK_MODEL_INTERVAL } else { REFINE_RETRY_INTERVAL }
        }
    }
}

/// Runs `work` on a thread of its own, now and then after each `interval`, until the process stops.
fn repeat(interval: Duration, runtime: &Runtime, work: impl Fn(&Engine, &Stop) + Send + 'static) {
    let Runtime { engine, stop_threads, .. } = runtime.clone();
    runtime.tasks.spawn_blocking(move || {
        loop {
            work(&engine, &stop_threads);
            if stop_threads.sleep(interval).is_err() {
                return;
            }
        }
    });
}

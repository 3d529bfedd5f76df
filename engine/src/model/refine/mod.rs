//! `refine`: has the model read the stored threads, and makes their cases from what it picks.
//!
//! Several workers take threads from a queue and wait for the model, without the turn to write. Each reply is cached at
//! once. The thread that started the run puts the replies to use in batches, so other writers wait only for those.

mod allowance;
mod reader;
mod request;
mod tally;

use std::{
    sync::{Mutex, PoisonError, mpsc},
    time::{Duration, Instant},
};

use seenit_indexer::llm::{reading, trial::Task};
use seenit_kb::{
    case::Case,
    store::{RefineQueue, RefinedThread, Setting, ThreadRow},
};

use self::{
    allowance::Allowance,
    reader::{ThreadReader, Visit},
};
pub use self::{
    request::{RefineMode, RefineRequest},
    tally::{Halt, Refined},
};
use crate::{
    engine::Engine,
    error::{Result, refuse},
    ingest,
    site_model::SiteModel,
};

/// A batch of replies is put to use when it has this many threads, or is this old.
const MAX_BATCH_THREADS: usize = 500;
const MAX_BATCH_AGE: Duration = Duration::from_secs(5);
/// After this many threads, `serve` orders its queue anew, so that a case that was shown meanwhile does not wait long.
const THREADS_PER_ROUND: usize = 200;

impl Engine {
    /// Has the model read the threads that it has not read as they are now.
    pub fn refine(&self, request: &RefineRequest<'_>) -> Result<Refined> {
        let model = self.site_model()?;
        if let Some(name) = request.source {
            let source = self.store()?.existing_source(name)?;
            if !model.settings().may_see(source.audience) {
                return refuse(format!(
                    "the source {name} is for staff, and the model may see only public text. If it is fit for staff's, \
                     set audience = \"staff\" under [model]"
                ));
            }
        }
        let reader = self.reader_hash(model)?;
        let queue = self.store()?.threads_to_refine(&RefineQueue {
            reader: &reader,
            audience: model.settings().audience,
            source: request.source,
            with_unusable: request.mode == RefineMode::Retry,
        })?;
        let mut refined = Refined::of_queue(queue.len());
        let sources = self.summaries()?.into_iter().filter(|_| request.source.is_none());
        let withheld = sources.filter(|summary| !model.settings().may_see(summary.source.audience));
        refined.withheld = withheld.map(|summary| summary.threads).sum();
        if request.mode == RefineMode::DryRun {
            return self.work_through(queue, &reader, request, refined);
        }
        if request.mode != RefineMode::Background {
            self.own_base()?.write_activity(|activity| activity.unset(Setting::RefiningIsUndone))?;
        }
        if queue.is_empty() {
            return Ok(refined);
        }
        let Some(_lock) = self.store()?.try_refine_lock()? else {
            return Ok(Refined { halt: Some(Halt::OtherProcess), ..refined });
        };
        self.work_through(queue, &reader, request, refined)
    }

    /// Does one round of reading for `serve`. Returns `None` if there is nothing to do.
    pub fn refine_in_background(&self) -> Result<Option<Refined>> {
        let model = self.site_model()?;
        let last_change = self.store()?.last_change()?;
        // Ordering the queue reads a row of each thread, which is not worth it while none changes.
        if model.state().idle_at == Some(last_change) || self.is_refining_undone()? {
            return Ok(None);
        }
        let limit = Some(THREADS_PER_ROUND);
        let request =
            RefineRequest { mode: RefineMode::Background, source: None, limit, budget: None, progress: &|_, _| () };
        let refined = self.refine(&request)?;
        if refined.queued > 0 {
            return Ok(Some(refined));
        }
        model.state().idle_at = Some(last_change);
        Ok(None)
    }

    /// Makes all cases by the rules again, and keeps `serve` from reading until the next [`Engine::refine`]. Returns how
    /// many threads a model had shaped. It needs no `[model]` table.
    pub fn undo_refining(&self) -> Result<usize> {
        let base = self.own_base()?;
        let threads = base.write(|turn, _| Ok(turn.undo_selections()?))?;
        ingest::redistill(base)?;
        Ok(threads)
    }

    pub fn is_refining_undone(&self) -> Result<bool> {
        Ok(self.store()?.setting(Setting::RefiningIsUndone)?.is_some())
    }

    fn site_model(&self) -> Result<&SiteModel> {
        match &self.model {
            Some(model) => Ok(model),
            None => refuse("no language model is configured. Add a [model] table with its `url` and `name`"),
        }
    }

    /// Returns a hash of all that decides the prompts besides the threads. When it changes, each thread is looked at
    /// again, but is sent only if its own prompt has changed.
    fn reader_hash(&self, model: &SiteModel) -> Result<String> {
        let settings = model.settings();
        let room = settings.prompt_tokens().to_string();
        Ok(settings.hash_with(&[reading::INSTRUCTIONS, &room, settings.audience.as_str(), self.rules()?.version()]))
    }

    fn work_through(
        &self,
        queue: Vec<ThreadRow>,
        reader: &str,
        request: &RefineRequest<'_>,
        mut refined: Refined,
    ) -> Result<Refined> {
        let model = self.site_model()?;
        let calls = usize::from(model.settings().calls_at_once.get());
        let workers = if request.mode == RefineMode::Background { (calls / 2).max(1) } else { calls };
        let allowance = Allowance::new(self.own_base()?, model.settings(), request.limit, request.budget)?;
        let trial = || self.passed_or_new_trial(model, Task::Reading);
        let thread_reader = ThreadReader::new(self.own_base()?, &model.client, &allowance, request.mode, &trial);
        let queue = Mutex::new(queue.into_iter());
        let next_thread = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();

        std::thread::scope(|scope| {
            let (sender, visits) = mpsc::sync_channel(MAX_BATCH_THREADS);
            for sender in vec![sender; workers] {
                let (thread_reader, allowance) = (&thread_reader, &allowance);
                scope.spawn(move || {
                    // Sending fails once the receiver has met an error.
                    while allowance.halt().is_none()
                        && let Some(row) = next_thread()
                        && sender.send(thread_reader.visit(row)).is_ok()
                    {}
                });
            }
            self.collect(visits, reader, request, &allowance, &mut refined)
        })?;
        Ok(Refined { halt: allowance.halt(), ..refined })
    }

    /// Counts what the workers send, and puts it to use in batches, until they have all ended.
    fn collect(
        &self,
        visits: mpsc::Receiver<Result<Visit>>,
        reader: &str,
        request: &RefineRequest<'_>,
        allowance: &Allowance<'_>,
        refined: &mut Refined,
    ) -> Result<()> {
        let mut batch = Vec::new();
        let mut batch_start = Instant::now();
        loop {
            (request.progress)(refined.queued - refined.left + refined.failed, refined.queued);
            let received = visits.recv_timeout(MAX_BATCH_AGE);
            let has_ended = matches!(received, Err(mpsc::RecvTimeoutError::Disconnected));
            if let Ok(visit) = received {
                let visit = visit?;
                refined.count(&visit.outcome, visit.tokens);
                batch.extend(visit.done.filter(|_| request.mode != RefineMode::DryRun));
            }
            let is_due = has_ended || batch.len() >= MAX_BATCH_THREADS || batch_start.elapsed() >= MAX_BATCH_AGE;
            if is_due && !batch.is_empty() {
                match self.use_batch(&std::mem::take(&mut batch), reader)? {
                    Some(changed) => refined.changed += changed,
                    None => allowance.fail(Halt::Undone),
                }
                batch_start = Instant::now();
            }
            if has_ended {
                return Ok(());
            }
        }
    }

    /// Makes the cases of `batch` from the cached replies, and counts the threads that then have another outcome or
    /// quote their fix from another post. Returns `None`, and does nothing, if `refine --undo` has run meanwhile.
    fn use_batch(&self, batch: &[RefinedThread], reader: &str) -> Result<Option<usize>> {
        let base = self.own_base()?;
        let gist = |case: &Case| (case.outcome, case.fix.as_ref().map(|fix| fix.post));
        let gists = || -> Result<Vec<Vec<_>>> {
            let of_thread = |thread: &RefinedThread| base.store().cases_of_thread(thread.version.row);
            batch.iter().map(|thread| Ok(of_thread(thread)?.iter().map(gist).collect())).collect()
        };
        let before = gists()?;
        let is_used = base.write(|turn, _| {
            if self.is_refining_undone()? {
                return Ok(false);
            }
            turn.use_selections(batch, reader)?;
            Ok(true)
        })?;
        if !is_used {
            return Ok(None);
        }
        ingest::redistill(base)?;
        Ok(Some(gists()?.iter().zip(&before).filter(|(after, before)| after != before).count()))
    }
}

//! Gets the model's replies about one thread into the cache.
//!
//! A thread with internal notes has two views, and each is a prompt of its own. So the model has not seen a note when it
//! chooses for the public, and one that may see only public text is sent that view alone.

use std::sync::OnceLock;

use seenit_indexer::{
    distill::Transcript,
    llm::{LanguageModel, ModelError, Patience, Prompt, reading, trial::TrialResult},
};
use seenit_kb::{
    audience::Audience,
    store::{CachedReply, RefinedThread, StoredThread, ThreadRow, ThreadVersion},
};

use super::{
    allowance::{Allowance, CallResult},
    request::RefineMode,
    tally::{Halt, ThreadOutcome},
};
use crate::{error::Result, versioned_base::VersionedBase};

/// Runs the model's trial, unless it has passed before.
pub type Trial<'a> = &'a (dyn Fn() -> Result<TrialResult, ModelError> + Sync);

pub struct ThreadReader<'a> {
    base: &'a VersionedBase,
    model: &'a LanguageModel,
    allowance: &'a Allowance<'a>,
    mode: RefineMode,
    trial: Trial<'a>,
    /// The trial waits until there is something to ask, so a run that the cache can serve needs no server.
    has_passed_trial: OnceLock<bool>,
}

pub struct Visit {
    pub outcome: ThreadOutcome,
    pub tokens: u64,
    /// This is present if the thread can be taken off the queue.
    pub done: Option<RefinedThread>,
}

/// One view of a thread, as it is put to the model.
struct ViewPrompt {
    transcript: Transcript,
    prompt: Prompt,
    /// A hash of the model's name and the prompt, under which the reply is cached.
    key: String,
}

impl<'a> ThreadReader<'a> {
    pub fn new(
        base: &'a VersionedBase,
        model: &'a LanguageModel,
        allowance: &'a Allowance<'a>,
        mode: RefineMode,
        trial: Trial<'a>,
    ) -> Self {
        Self { base, model, allowance, mode, trial, has_passed_trial: OnceLock::new() }
    }

    pub fn visit(&self, row: ThreadRow) -> Result<Visit> {
        let Some((stored, version)) = self.load(row)? else { return Ok(Visit::postponed()) };
        let (transcripts, mut views) = self.views_of(&stored);
        let done = RefinedThread { version, transcripts, prompts: views.iter().map(|view| view.key.clone()).collect() };
        let mut cached_keys = Vec::new();
        for view in &views {
            match self.base.store().cached_reply(row, &view.key)? {
                Some(CachedReply::Unusable) if self.mode == RefineMode::Retry => {}
                Some(_) => cached_keys.push(view.key.clone()),
                None => {}
            }
        }
        views.retain(|view| !cached_keys.contains(&view.key));
        if views.is_empty() {
            let outcome = if cached_keys.is_empty() { ThreadOutcome::Skipped } else { ThreadOutcome::Cached };
            return Ok(Visit { outcome, tokens: 0, done: Some(done) });
        }

        let prompt_tokens: usize = views.iter().map(|view| view.prompt.tokens()).sum();
        let reserved = (prompt_tokens + views.len() * self.model.settings.reply_tokens) as u64;
        if !self.allowance.reserve(reserved) {
            return Ok(Visit::postponed());
        }
        let mut visit = Visit { outcome: ThreadOutcome::Read, tokens: 0, done: Some(done) };
        if self.mode == RefineMode::DryRun {
            self.allowance.pay(reserved, prompt_tokens as u64);
            return Ok(Visit { tokens: prompt_tokens as u64, ..visit });
        }
        let asked = self.ask_about(&views, &stored, version, &mut visit);
        self.allowance.pay(reserved, visit.tokens);
        asked?;
        self.allowance.save()?;
        Ok(visit)
    }

    fn load(&self, row: ThreadRow) -> Result<Option<(StoredThread, ThreadVersion)>> {
        Ok(self.base.store().thread_to_refine(row, self.base.rules()?.version())?)
    }

    /// Returns the hashes of all views of a thread, and the prompts for those that the model is to read.
    fn views_of(&self, stored: &StoredThread) -> (Vec<String>, Vec<ViewPrompt>) {
        let StoredThread { source, thread, .. } = stored;
        // An article names its own fix. In a thread saved from chat, people have marked it, and may have approved the case.
        if thread.article.is_some() || thread.saved.is_some() {
            return (Vec::new(), Vec::new());
        }
        let mut transcripts = Vec::new();
        if thread.has_internal_posts() {
            transcripts.push((Audience::Staff, Transcript::of(thread)));
        }
        // A source for staff has no public cases to choose for.
        if !thread.has_internal_posts() || source.audience == Audience::Public {
            transcripts.extend(thread.public_view().map(|view| (source.audience, Transcript::of(&view))));
        }
        let hashes = transcripts.iter().map(|(_, transcript)| transcript.hash()).collect();

        let settings = &self.model.settings;
        let mut views: Vec<ViewPrompt> = Vec::new();
        for (audience, transcript) in transcripts {
            if settings.may_see(audience) && transcript.posts.len() > 1 {
                let prompt = reading::prompt(&transcript, settings.prompt_tokens());
                views.push(ViewPrompt {
                    key: settings.hash_with(&[&prompt.text, &transcript.hash()]),
                    transcript,
                    prompt,
                });
            }
        }
        views.dedup_by(|view, previous| view.key == previous.key);
        (hashes, views)
    }

    /// Sends each of the `views` and caches its reply. What that took and gave is written into `visit`.
    fn ask_about(
        &self,
        views: &[ViewPrompt],
        stored: &StoredThread,
        version: ThreadVersion,
        visit: &mut Visit,
    ) -> Result<()> {
        for view in views {
            // The trial and an earlier call take time, in which the thread may be erased or its source made private.
            let is_unchanged = |(now, _): (StoredThread, _)| {
                now.thread == stored.thread && now.source.audience == stored.source.audience
            };
            if !self.has_passed_trial() || !self.load(stored.row)?.is_some_and(is_unchanged) {
                *visit = Visit { tokens: visit.tokens, ..Visit::postponed() };
                return Ok(());
            }
            let completion = match reading::ask(self.model, &view.transcript, &view.prompt, Patience::Queued) {
                Ok(completion) => completion,
                Err(error) => {
                    self.allowance.note(CallResult::Failed(error.to_string()));
                    // A server that is late has read the prompt, and one that is down has not.
                    let spent = if matches!(error, ModelError::Late(_)) { view.prompt.tokens() as u64 } else { 0 };
                    let tokens = visit.tokens.saturating_add(spent);
                    *visit = Visit { outcome: ThreadOutcome::Failed(error.to_string()), tokens, done: None };
                    return self.base.write_activity(|activity| activity.put_last_in_queue(version));
                }
            };
            visit.tokens = visit.tokens.saturating_add(completion.tokens);
            let selection = completion.answer.as_ref().ok();
            self.base.write_activity(|activity| {
                activity.cache_reply(version, &view.key, &view.transcript.hash(), selection)
            })?;
            match completion.answer {
                Ok(_) => self.allowance.note(CallResult::Usable),
                Err(cause) => {
                    tracing::debug!(source = %stored.source.name, thread = stored.thread.id, "a reply is not used, because {cause}");
                    self.allowance.note(CallResult::Unusable(cause.to_string()));
                    visit.outcome = ThreadOutcome::Unusable(cause);
                }
            }
        }
        Ok(())
    }

    /// The first worker runs the trial, and the others wait for it.
    fn has_passed_trial(&self) -> bool {
        *self.has_passed_trial.get_or_init(|| {
            let halt = match (self.trial)() {
                Ok(result) if result.has_passed => return true,
                Ok(result) => Halt::TooWeak(result.summary),
                Err(error) => Halt::Failing(error.to_string()),
            };
            self.allowance.fail(halt);
            false
        })
    }
}

impl Visit {
    fn postponed() -> Self {
        Self { outcome: ThreadOutcome::Postponed, tokens: 0, done: None }
    }
}

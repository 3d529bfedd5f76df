//! Runs the model's [trials](seenit_indexer::llm::trial), and records their results in the base for all processes.

use seenit_indexer::llm::{
    ModelError, Patience,
    trial::{self, Task, TrialResult},
};
use seenit_kb::store::Setting;
use serde::{Deserialize, Serialize};

use crate::{engine::Engine, site_model::SiteModel};

#[derive(Serialize, Deserialize)]
struct TrialRecord {
    /// The result holds only for the settings and the instructions that have this hash.
    hash: String,
    result: TrialResult,
}

impl Engine {
    /// Tries the configured model at `task`, whatever an earlier trial gave. Returns `None` if there is no model.
    pub fn try_model(&self, task: Task) -> Option<Result<TrialResult, ModelError>> {
        Some(self.run_trial(self.model.as_ref()?, task, Patience::Queued))
    }

    /// Tries the model as a judge unless it has passed already, so that no asker has to wait for that.
    pub fn prepare_judge(&self) -> Option<Result<TrialResult, ModelError>> {
        let model = self.model.as_ref().filter(|model| model.settings().judge)?;
        Some(self.passed_or_new_trial(model, Task::Judging))
    }

    /// Returns the result of an earlier trial that the model passed, and else tries it again.
    pub(super) fn passed_or_new_trial(&self, model: &SiteModel, task: Task) -> Result<TrialResult, ModelError> {
        match self.known_trial(model, task) {
            Some(result) if result.has_passed => Ok(result),
            _ => self.run_trial(model, task, Patience::Queued),
        }
    }

    /// Returns the result of the latest trial with the present settings.
    pub(super) fn known_trial(&self, model: &SiteModel, task: Task) -> Option<TrialResult> {
        if !model.settings().trial {
            return Some(TrialResult { has_passed: true, summary: "is used without a trial".to_owned() });
        }
        let stored = self.store().ok().and_then(|store| store.setting(setting_of(task)).ok()?);
        match stored.and_then(|json| serde_json::from_str::<TrialRecord>(&json).ok()) {
            Some(record) if record.hash == task.trial_hash(model.settings()) => Some(record.result),
            _ => model.state().trials.get(&task).cloned(),
        }
    }

    pub(super) fn run_trial(
        &self,
        model: &SiteModel,
        task: Task,
        patience: Patience,
    ) -> Result<TrialResult, ModelError> {
        let result = trial::run(&model.client, task, patience)?;
        model.state().trials.insert(task, result.clone());
        let record = TrialRecord { hash: task.trial_hash(model.settings()), result: result.clone() };
        let stored = self.own_base().and_then(|base| {
            base.write_activity(|activity| activity.set(setting_of(task), &serde_json::to_string(&record)?))
        });
        if let Err(error) = stored {
            tracing::debug!("the result of the model's trial is not recorded: {error}");
        }
        Ok(result)
    }
}

fn setting_of(task: Task) -> Setting {
    match task {
        Task::Reading => Setting::ReadingTrial,
        Task::Judging => Setting::JudgingTrial,
    }
}

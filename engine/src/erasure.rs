//! `forget`: erasing an author, a thread or a source so that no file or sync brings it back.

use std::time::Duration;

use seenit_kb::{
    audience::SourceName,
    erasure::{Erasure, ErasureTarget},
    source::Source,
    store::Setting,
    thread::Thread,
};

use crate::{engine::Engine, error::Result, ingest};

/// How long a scrub waits for readers. Other writers wait behind it, so this is short.
const WAIT_FOR_READERS: Duration = Duration::from_secs(15);

impl Engine {
    /// Counts what [`Engine::forget`] would remove.
    pub fn preview_erasure(&self, target: &ErasureTarget) -> Result<Erasure> {
        Ok(self.store()?.preview_erasure(target)?)
    }

    /// Erases `target`, and rewrites the base's files without it.
    pub fn forget(&self, target: &ErasureTarget) -> Result<Erasure> {
        let erasure = self.erase(target)?;
        self.scrub()?;
        Ok(erasure)
    }

    /// Erases what the chat user with this id has written so far. The files are rewritten at the server's next upkeep.
    pub fn forget_member(&self, id: &str) -> Result<Erasure> {
        self.erase(&ErasureTarget::Member(id.to_owned()))
    }

    /// Keeps out whatever the chat user with this id writes, until they opt in again.
    pub fn opt_out(&self, id: &str) -> Result<()> {
        self.own_base()?.write_activity(|activity| activity.opt_out(id))
    }

    pub fn opt_in(&self, id: &str) -> Result<()> {
        self.own_base()?.write_activity(|activity| activity.opt_in(id))
    }

    pub fn has_opted_out(&self, id: &str) -> Result<bool> {
        Ok(self.store()?.has_opted_out(id)?)
    }

    /// Rewrites the base's files if they may still hold something that was edited, deleted or erased in a chat.
    pub fn scrub_if_due(&self) -> Result<()> {
        if self.store()?.setting(Setting::HoldsDeletedText)?.is_none() {
            return Ok(());
        }
        self.scrub()
    }

    /// Rewrites the base's files, so that they keep nothing of what was deleted or replaced earlier.
    pub fn scrub(&self) -> Result<()> {
        let base = self.own_base()?;
        base.write(|turn, _| {
            turn.request_scrub()?;
            Ok(base.base().scrub(turn, WAIT_FOR_READERS)?)
        })
    }

    /// The sources that hold a thread with this id.
    pub fn sources_with_thread(&self, id: &str) -> Result<Vec<SourceName>> {
        let mut names = Vec::new();
        for source in self.sources()? {
            if self.store()?.thread(&source.name, id)?.is_some() {
                names.push(source.name);
            }
        }
        Ok(names)
    }

    /// Whether this thread, or the author who opened it, was erased.
    pub fn is_thread_erased(&self, source: &Source, thread: &Thread) -> Result<bool> {
        Ok(self.store()?.is_thread_erased(source, thread)?)
    }

    fn erase(&self, target: &ErasureTarget) -> Result<Erasure> {
        let base = self.own_base()?;
        let erasure = base.write(|turn, _| Ok(turn.erase(target)?))?;
        if let Some(model) = &self.model {
            model.forget();
        }
        ingest::redistill(base)?;
        Ok(erasure)
    }
}

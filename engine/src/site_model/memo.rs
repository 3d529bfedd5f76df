//! Remembers the model's latest replies to questions, in memory only.
//!
//! A button on a reply asks its question again, and should get the same cases without another wait.

use std::{
    collections::VecDeque,
    sync::{Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use seenit_indexer::llm::Prompt;
use seenit_kb::id::digest;

const MAX_REPLIES: usize = 1000;
const LIFETIME: Duration = Duration::from_secs(7 * 24 * 3600);

/// The replies, oldest first.
pub struct Memo<T>(Mutex<VecDeque<Remembered<T>>>);

struct Remembered<T> {
    /// A hash, so that no word of the question is kept.
    prompt: [u8; 32],
    time: Instant,
    reply: T,
}

impl<T: Clone> Memo<T> {
    /// Returns the reply to `prompt`, and calls `ask` for it if there is none yet.
    pub fn get_or_ask<E>(&self, prompt: &Prompt, ask: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        let prompt = digest(&[&prompt.text]);
        if let Some(remembered) = self.unexpired().iter().find(|remembered| remembered.prompt == prompt) {
            return Ok(remembered.reply.clone());
        }
        let reply = ask()?;
        self.unexpired().push_back(Remembered { prompt, time: Instant::now(), reply: reply.clone() });
        Ok(reply)
    }

    pub fn clear(&self) {
        self.unexpired().clear();
    }

    fn unexpired(&self) -> MutexGuard<'_, VecDeque<Remembered<T>>> {
        let mut replies = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        while replies.len() > MAX_REPLIES || replies.front().is_some_and(|oldest| oldest.time.elapsed() > LIFETIME) {
            replies.pop_front();
        }
        replies
    }
}

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

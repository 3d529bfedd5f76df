//! Lets a waiting thread be told to stop.

use std::{
    sync::{Arc, Condvar, Mutex, PoisonError},
    time::Duration,
};

use super::{RemoteError, Result};

#[derive(Clone, Default)]
pub struct Stop(Arc<(Mutex<bool>, Condvar)>);

impl Stop {
    pub fn request(&self) {
        *self.0.0.lock().unwrap_or_else(PoisonError::into_inner) = true;
        self.0.1.notify_all();
    }

    /// Ends early, with [`RemoteError::Stopped`], if a stop is requested.
    pub fn sleep(&self, time: Duration) -> Result<()> {
        let stopped = self.0.0.lock().unwrap_or_else(PoisonError::into_inner);
        let waited = self.0.1.wait_timeout_while(stopped, time, |stopped| !*stopped);
        if *waited.unwrap_or_else(PoisonError::into_inner).0 { Err(RemoteError::Stopped) } else { Ok(()) }
    }
}

//! Runs the configured bots in one process until it is told to stop.

use std::{io, net::SocketAddr, sync::Arc, time::Duration};

use tokio::task::JoinSet;
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use crate::{
    discord,
    library::Library,
    settings::{DiscordSettings, SlackSettings},
    slack,
};

/// How long the work in flight gets after a signal. What is left is finished at the next start.
const GRACE: Duration = Duration::from_secs(25);

pub struct Bots {
    pub discord: Option<DiscordSettings>,
    pub slack: Option<SlackSettings>,
    pub listen: SocketAddr,
}

/// What the bots of one process share.
#[derive(Clone)]
pub(crate) struct Shared {
    pub library: Arc<Library>,
    pub tasks: TaskTracker,
    pub stop: CancellationToken,
}

/// Why a bot cannot go on, and what to do about it.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct Fatal(pub String);

#[derive(Debug, thiserror::Error)]
pub enum ServeError {
    #[error("no bot is configured. `seenit init` writes a configuration to start from")]
    NothingToDo,
    #[error("every bot has stopped")]
    AllStopped,
    #[error(transparent)]
    Io(#[from] io::Error),
}

pub fn run(library: Library, bots: Bots) -> Result<(), ServeError> {
    let runtime = tokio::runtime::Runtime::new()?;
    let result = runtime.block_on(serve(library, bots));
    runtime.shutdown_background();
    result
}

async fn serve(library: Library, bots: Bots) -> Result<(), ServeError> {
    let shared = Shared { library: Arc::new(library), tasks: TaskTracker::new(), stop: CancellationToken::new() };
    let signal = stop_signal()?;
    let mut running = JoinSet::new();
    if let Some(settings) = bots.discord {
        running.spawn(until_fatal("discord", discord::run(settings, shared.clone())));
    }
    if let Some(settings) = bots.slack {
        running.spawn(until_fatal("slack", slack::run(settings, bots.listen, shared.clone())));
    }
    if running.is_empty() {
        return Err(ServeError::NothingToDo);
    }
    let result = tokio::select! {
        () = signal => Ok(()),
        () = async { while running.join_next().await.is_some() {} } => Err(ServeError::AllStopped),
    };
    tracing::info!("stopping; finishing what is in flight");
    shared.stop.cancel();
    let finished = async {
        running.join_all().await;
        shared.tasks.close();
        shared.tasks.wait().await;
    };
    if tokio::time::timeout(GRACE, finished).await.is_err() {
        tracing::warn!("some questions are unfinished, and will be taken up at the next start");
    }
    result
}

async fn until_fatal(name: &str, bot: impl Future<Output = Result<(), Fatal>>) {
    if let Err(fatal) = bot.await {
        tracing::error!("{name} has stopped: {fatal}");
    }
}

#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! { _ = terminate.recv() => {}, _ = interrupt.recv() => {} }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}

impl Shared {
    /// Runs one connection after another until told to stop. The waits grow while connections are short-lived.
    ///
    /// `session` gives the reason that the connection ended, or `None` if it should be replaced at once.
    pub async fn stay_connected<F>(&self, name: &str, mut session: impl FnMut() -> F) -> Result<(), Fatal>
    where
        F: Future<Output = Result<Option<String>, Fatal>>,
    {
        use backon::{BackoffBuilder, ExponentialBuilder};
        const LONGEST_WAIT: Duration = Duration::from_secs(300);
        let fresh = ExponentialBuilder::new().with_max_delay(LONGEST_WAIT).without_max_times();
        let mut waits = fresh.build();
        while !self.stop.is_cancelled() {
            let start = tokio::time::Instant::now();
            let ended = session().await?;
            if start.elapsed() > 2 * LONGEST_WAIT {
                waits = fresh.build();
                if ended.is_none() {
                    continue;
                }
            }
            let wait = waits.next().unwrap_or(LONGEST_WAIT);
            if let Some(reason) = ended.filter(|_| !self.stop.is_cancelled()) {
                tracing::warn!("{name}: {reason}; connecting again in {} s", wait.as_secs());
            }
            self.stop.run_until_cancelled(tokio::time::sleep(wait)).await;
        }
        Ok(())
    }
}

impl From<String> for Fatal {
    fn from(message: String) -> Self {
        Self(message)
    }
}

//! Runs the API, the pages, and the configured bots, helpdesks and syncs in one process, until it is told to stop.
//!
//! This is the only place where the bots and the web server meet. They share the engine and one HTTP listener.

mod background;

use std::{io, net::SocketAddr, sync::Arc, time::Duration};

use anyhow::{Context, anyhow, bail};
use seenit_bot::{
    discord, helpdesk,
    runtime::{Fatal, Runtime, Webhook},
    slack,
};
use seenit_engine::{Engine, liveness::BotState};
use seenit_kb::{question::Surface, stop::Stop};
use seenit_web::{Web, WebSettings};
use tokio::{net::TcpListener, task::JoinSet};
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use crate::config::Config;

/// How long the work in flight gets after a signal. What is left is finished at the next start.
const SHUTDOWN_GRACE: Duration = Duration::from_secs(25);

pub struct ServeOptions<'a> {
    pub config: &'a Config,
    /// The `[web]` table, with what the command line adds to it.
    pub web: WebSettings,
    pub listen: SocketAddr,
}

/// `announce` is given the sign-in link, which must stay out of the log.
pub fn run(engine: Engine, options: &ServeOptions<'_>, announce: impl FnOnce(&str)) -> anyhow::Result<()> {
    let ServeOptions { web, listen, .. } = options;
    if !listen.ip().to_canonical().is_loopback() && !web.public && web.tokens.is_empty() && web.sign_on.is_none() {
        bail!(
            "{listen} can be reached from other machines, and no token is configured. Add one under [web.tokens], or \
             let anybody read the public cases with --public"
        );
    }
    let executor = tokio::runtime::Runtime::new()?;
    let result = executor.block_on(serve(engine, options, announce));
    // A thread that outlasted the grace must not keep the process alive.
    executor.shutdown_background();
    result
}

async fn serve(engine: Engine, options: &ServeOptions<'_>, announce: impl FnOnce(&str)) -> anyhow::Result<()> {
    let ServeOptions { config, listen, .. } = *options;
    let stop_signal = stop_signal()?;
    let socket = TcpListener::bind(listen)
        .await
        .map_err(|cause| anyhow!("cannot listen on {listen}: {cause}. Choose another address with --listen"))?;
    let runtime = Runtime {
        engine: Arc::new(engine),
        tasks: TaskTracker::new(),
        stop: CancellationToken::new(),
        stop_threads: Stop::default(),
        address: socket.local_addr().context("cannot find out which port was opened")?,
    };

    let web = Web::new(&runtime.engine, &options.web, runtime.address).map_err(|advice| anyhow!(advice))?;
    tracing::info!("the pages and the API are at http://{}", runtime.address);
    if let Some(link) = web.sign_in_link(runtime.address) {
        announce(&link);
    }
    let mut webhooks = start_sources(config, &runtime)?;
    background::start_upkeep(config.keep_questions_days(), &runtime);
    if let Some(settings) = &config.model {
        background::start_model(settings, &runtime);
    }
    let mut bots = JoinSet::new();
    webhooks.extend(start_bots(config, &runtime, &mut bots));
    let mut routes = web.routes();
    for Webhook { route, max_body_bytes } in webhooks {
        routes = routes.merge(seenit_web::with_body_limit(route, max_body_bytes));
    }
    runtime.tasks.spawn(seenit_web::listen(socket, routes, runtime.tasks.clone(), runtime.stop.clone()));

    // A process that is there for its bots ends when they all have, so that a supervisor notices.
    let has_only_bots = config.sources.is_empty() && (config.discord.is_some() || config.slack.is_some());
    let result = tokio::select! {
        () = stop_signal => Ok(()),
        () = wait_for_all(&mut bots), if has_only_bots => Err(anyhow!("every bot has stopped")),
    };
    shut_down(&runtime, bots).await;
    result
}

/// Starts each source's sync and, for a helpdesk, its notes. Returns the helpdesks' webhooks.
fn start_sources(config: &Config, runtime: &Runtime) -> anyhow::Result<Vec<Webhook>> {
    let mut webhooks = Vec::new();
    for (name, settings) in &config.sources {
        let Some(source) = runtime.engine.configured_source(name, settings.audience)? else { continue };
        background::start_sync(&source, settings, runtime);
        webhooks.extend(helpdesk::start(&source, settings, runtime));
    }
    Ok(webhooks)
}

/// Starts the configured chat bots. Returns Slack's webhook, if it gets its events over HTTP.
fn start_bots(config: &Config, runtime: &Runtime, bots: &mut JoinSet<()>) -> Option<Webhook> {
    if let Some(settings) = &config.discord {
        bots.spawn(supervise(Surface::Discord, runtime, discord::run(settings.clone(), runtime.clone())));
    }
    match slack::start(config.slack.as_ref()?, runtime.clone()) {
        Ok((webhook, bot)) => {
            bots.spawn(supervise(Surface::Slack, runtime, bot));
            webhook
        }
        Err(fatal) => {
            report_stopped(Surface::Slack, &runtime.engine, &fatal);
            None
        }
    }
}

/// Runs a bot and reports its end. One bot's failure does not stop the others, or the pages.
fn supervise<Bot>(surface: Surface, runtime: &Runtime, bot: Bot) -> impl Future<Output = ()> + use<Bot>
where
    Bot: Future<Output = Result<(), Fatal>> + Send + 'static,
{
    let engine = Arc::clone(&runtime.engine);
    engine.bots.set(surface, BotState::Running);
    async move {
        // In a task of its own, a panic becomes an error too.
        if let Err(fatal) = tokio::spawn(bot).await.unwrap_or_else(|panic| Err(panic.to_string().into())) {
            report_stopped(surface, &engine, &fatal);
        }
    }
}

fn report_stopped(surface: Surface, engine: &Engine, fatal: &Fatal) {
    engine.bots.set(surface, BotState::Stopped);
    tracing::error!("{surface} has stopped: {fatal}");
}

async fn wait_for_all(bots: &mut JoinSet<()>) {
    while bots.join_next().await.is_some() {}
}

async fn shut_down(runtime: &Runtime, mut bots: JoinSet<()>) {
    tracing::info!("stopping; finishing what is in flight");
    runtime.stop.cancel();
    runtime.stop_threads.request();
    let finished = async {
        // The bots go first, because they may still add tasks.
        wait_for_all(&mut bots).await;
        runtime.tasks.close();
        runtime.tasks.wait().await;
    };
    if tokio::time::timeout(SHUTDOWN_GRACE, finished).await.is_err() {
        tracing::warn!("some questions are unfinished, and will be taken up at the next start");
    }
}

/// The handlers are installed at once, so a signal that arrives during start-up is not lost.
#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    Ok(async move {
        tokio::select! { _ = terminate.recv() => {}, _ = interrupt.recv() => {} }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    Ok(async {
        let _ = tokio::signal::ctrl_c().await;
    })
}

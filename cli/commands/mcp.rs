//! `mcp`: serves an assistant on standard input and output, from the local base or through a server.

use std::{num::NonZeroUsize, sync::Arc};

use anyhow::anyhow;
use seenit_kb::{
    answer::Answer,
    audience::Scope,
    case::Case,
    id::CaseId,
    options::{AskOptions, Purpose},
};
use seenit_web::mcp::{self, LISTED_CASES, Library};

use crate::{
    answerer::{Answerer, ask_options},
    args::{asking::AnswerArgs, failures::McpArgs, shared::OutputArgs},
    installation::Installation,
    status::CommandStatus,
};

struct LocalLibrary {
    answerer: Arc<Answerer>,
    options: AskOptions,
}

pub fn run(installation: &Installation, args: &McpArgs) -> anyhow::Result<CommandStatus> {
    let answer_args = AnswerArgs::plain(args.server.url.clone(), OutputArgs { json: true }, NonZeroUsize::MIN);
    // A client for a server blocks, so it must be dropped here and not within the runtime.
    let answerer = Arc::new(Answerer::open(installation, &answer_args)?);
    let scope = if args.public { Scope::PUBLIC } else { Scope::EVERYTHING };
    let options = AskOptions { scope, limit: LISTED_CASES, ..ask_options(&answer_args, Purpose::Ask) };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let served = runtime.block_on(mcp::serve_standard_input(LocalLibrary { answerer: Arc::clone(&answerer), options }));
    // A read of standard input may still be waiting.
    runtime.shutdown_background();
    served.map_err(|cause| anyhow!("{cause}. This command is meant to be started by an assistant"))?;
    Ok(CommandStatus::Done)
}

impl LocalLibrary {
    async fn blocking<T: Send + 'static>(
        &self,
        job: impl FnOnce(&Answerer) -> anyhow::Result<T> + Send + 'static,
    ) -> Result<T, String> {
        let answerer = Arc::clone(&self.answerer);
        let result = tokio::task::spawn_blocking(move || job(&answerer)).await.map_err(|error| error.to_string())?;
        result.map_err(|error| format!("{error:#}"))
    }
}

impl Library for LocalLibrary {
    async fn ask(&self, text: String, purpose: Purpose) -> Result<Answer, String> {
        let options = AskOptions { purpose, ..self.options.clone() };
        self.blocking(move |answerer| answerer.ask(&answerer.engine.read_text(&text)?, &options)).await
    }

    async fn case(&self, id: CaseId) -> Result<Option<Case>, String> {
        let scope = self.options.scope.clone();
        self.blocking(move |answerer| answerer.case(&id, &scope)).await
    }
}

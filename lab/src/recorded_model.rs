//! A server with the chat API that answers from files, so that any model can be measured on seenit's exact prompts.
//!
//! Each prompt is written to `TASK-ID.prompt`. If there is a `TASK-ID.reply` beside it, that is the answer. So a first run
//! records the prompts, a model that knows no labels writes the replies, and a second run on a new base replays them.

use std::{
    fs,
    net::SocketAddr,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::Context;
use axum::{Json, Router, extract::State, http::StatusCode, routing::post};
use clap::Args;
use seenit_kb::id::short_id;
use serde_json::{Value, json};

/// The answer to a prompt without a reply. It leaves a thread to the rules and an answer as it is, and stops no run.
const NO_OPINION: &str = r#"{"problems": [{"start": 1, "outcome": "unresolved"}]}"#;

#[derive(Args)]
pub struct RecordedModelArguments {
    /// The folder of prompts and replies
    folder: PathBuf,
    /// The address to listen on
    #[arg(long, default_value = "127.0.0.1:8000")]
    listen: SocketAddr,
}

pub fn run(arguments: RecordedModelArguments) -> anyhow::Result<()> {
    fs::create_dir_all(&arguments.folder)?;
    let routes = Router::new().route("/v1/chat/completions", post(complete)).with_state(Arc::new(arguments.folder));
    tokio::runtime::Runtime::new()?.block_on(async {
        let listener = tokio::net::TcpListener::bind(arguments.listen).await?;
        Ok(axum::serve(listener, routes).await?)
    })
}

async fn complete(
    State(folder): State<Arc<PathBuf>>,
    Json(request): Json<Value>,
) -> Result<Json<Value>, (StatusCode, String)> {
    let content =
        reply_to(&request, &folder).map_err(|error| (StatusCode::INTERNAL_SERVER_ERROR, format!("{error:#}")))?;
    Ok(Json(json!({"choices": [{"message": {"role": "assistant", "content": content}, "finish_reason": "stop"}]})))
}

fn reply_to(request: &Value, folder: &Path) -> anyhow::Result<String> {
    let prompt = request["messages"][0]["content"].as_str().context("the request has no message")?;
    let task = request["response_format"]["json_schema"]["name"].as_str().context("the request has no schema")?;
    let name = format!("{}-{}", task.replace(|c: char| !c.is_ascii_alphabetic(), ""), short_id(&[prompt]));
    fs::write(folder.join(format!("{name}.prompt")), prompt)?;
    let reply = folder.join(format!("{name}.reply"));
    if !reply.exists() {
        eprintln!("{name} has no reply yet");
        return Ok(NO_OPINION.to_owned());
    }
    Ok(fs::read_to_string(reply)?)
}

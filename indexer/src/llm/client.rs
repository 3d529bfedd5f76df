//! Sends a prompt to the model's server, within the limits on time and on calls at once.

use std::{
    sync::{
        OnceLock,
        atomic::{AtomicBool, AtomicU8, Ordering},
    },
    time::{Duration, Instant},
};

use reqwest::StatusCode;
use seenit_kb::stop::Stop;
use seenit_logs::patterns;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

use super::{
    error::{ModelError, Unusable},
    prompt::{Prompt, estimate_tokens},
    reply::Reply,
    schema::Schema,
    settings::ModelSettings,
};
use crate::remote::{
    RemoteError,
    http::{Credentials, Http, ResponseLimits},
};

/// A stream spends some hundred bytes on each token.
const MAX_RESPONSE_BYTES: u64 = 16 << 20;
/// How often a call from the queue looks whether an asker's call has ended.
const WAIT_FOR_FREE_CALL: Duration = Duration::from_millis(50);

patterns! {
    /// How vLLM, llama.cpp and Ollama refuse a prompt that exceeds their context.
    TOO_LONG = r"(?i-u:context[ _](?:length|size|window)|max_model_len|too long)";
}

/// A site's language model. Its methods block, so they must not be called on an async thread.
pub struct LanguageModel {
    pub settings: ModelSettings,
    /// This is built for the first call, so that a command that makes none pays nothing.
    http: OnceLock<Http>,
    /// The server has refused a request with a schema, and taken the same one without.
    refuses_schemas: AtomicBool,
    calls_in_flight: AtomicU8,
}

/// How long a caller will wait.
#[derive(Clone, Copy)]
pub enum Patience {
    /// Nobody is waiting, so failures are retried and rate limits are waited out.
    Queued,
    /// An asker is waiting. There is one attempt, and only if a call is free.
    Until(Instant),
}

/// What a model made of a prompt.
pub struct Completion<T> {
    pub answer: Result<T, Unusable>,
    /// The tokens of the prompt and the reply together, by the server's count or else by our estimate.
    pub tokens: u64,
}

#[derive(Serialize)]
struct Request<'a> {
    #[serde(flatten)]
    fields: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    response_format: Option<ResponseFormat<'a>>,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum ResponseFormat<'a> {
    JsonSchema { json_schema: NamedSchema<'a> },
}

#[derive(Serialize)]
struct NamedSchema<'a> {
    name: &'a str,
    strict: bool,
    schema: &'a Schema,
}

/// One of the calls that may be in flight at once. Dropping it frees it.
struct CallPermit<'a>(&'a AtomicU8);

impl LanguageModel {
    pub fn new(settings: ModelSettings) -> Self {
        Self {
            settings,
            http: OnceLock::new(),
            refuses_schemas: AtomicBool::new(false),
            calls_in_flight: AtomicU8::new(0),
        }
    }

    /// Sends `prompt`, and reads the JSON of the reply.
    pub(super) fn complete<T: DeserializeOwned>(
        &self,
        prompt: &Prompt,
        patience: Patience,
    ) -> Result<Completion<T>, ModelError> {
        let _permit = self.permit(patience)?;
        let reply = self.reply_to(prompt, patience)?;
        let estimate = || (prompt.tokens() + estimate_tokens(&reply.content)) as u64;
        Ok(Completion { answer: reply.json(), tokens: reply.tokens.unwrap_or_else(estimate) })
    }

    fn permit(&self, patience: Patience) -> Result<CallPermit<'_>, ModelError> {
        let take_one = |calls: u8| if calls < self.settings.calls_at_once.get() { Some(calls + 1) } else { None };
        while self.calls_in_flight.fetch_update(Ordering::SeqCst, Ordering::SeqCst, take_one).is_err() {
            if let Patience::Until(_) = patience {
                return Err(ModelError::Busy);
            }
            std::thread::sleep(WAIT_FOR_FREE_CALL);
        }
        Ok(CallPermit(&self.calls_in_flight))
    }

    /// Asks with the schema, and without it if the server does not know schemas.
    fn reply_to(&self, prompt: &Prompt, patience: Patience) -> Result<Reply, ModelError> {
        if self.refuses_schemas.load(Ordering::Relaxed) {
            return self.post(self.request(prompt, None)?, patience);
        }
        match self.post(self.request(prompt, Some(&prompt.schema))?, patience) {
            Err(ModelError::Remote(RemoteError::Status {
                status: StatusCode::BAD_REQUEST | StatusCode::UNPROCESSABLE_ENTITY,
                ..
            })) => {
                let reply = self.post(self.request(prompt, None)?, patience)?;
                self.refuses_schemas.store(true, Ordering::Relaxed);
                Ok(reply)
            }
            result => result,
        }
    }

    /// Returns the body of a request.
    fn request(&self, prompt: &Prompt, schema: Option<&Schema>) -> Result<String, RemoteError> {
        let mut fields = json!({
            "model": self.settings.name,
            "messages": [{"role": "user", "content": prompt.text}],
            "max_tokens": self.settings.reply_tokens,
            "temperature": 0,
            "stream": false,
        });
        for (name, value) in &self.settings.request {
            fields[name] = value.clone();
        }
        let response_format = schema.map(|schema| ResponseFormat::JsonSchema {
            json_schema: NamedSchema { name: prompt.task, strict: true, schema },
        });
        serde_json::to_string(&Request { fields, response_format }).map_err(|error| error.to_string().into())
    }

    fn post(&self, request: String, patience: Patience) -> Result<Reply, ModelError> {
        let http = self.http()?;
        let started = Instant::now();
        let (time, may_retry) = match patience {
            Patience::Queued => (self.timeout(), true),
            Patience::Until(deadline) => (deadline.saturating_duration_since(started), false),
        };
        let limits = ResponseLimits { time, max_bytes: MAX_RESPONSE_BYTES, may_retry };
        match http.post_within(&http.url("chat/completions", &[]), request, limits) {
            Ok(response) => Ok(Reply::parse(&response.body)?),
            Err(RemoteError::Status { status: StatusCode::NOT_FOUND, detail, .. }) => Err(ModelError::NotFound(detail)),
            Err(RemoteError::Status { status, detail, .. })
                if status == StatusCode::PAYLOAD_TOO_LARGE || TOO_LONG.is_match(&detail) =>
            {
                Err(ModelError::TooLong(detail))
            }
            Err(RemoteError::Unreachable(_)) if started.elapsed() >= time && !may_retry => Err(ModelError::Late(time)),
            Err(RemoteError::Unreachable(cause)) if cause.contains("timed out") => Err(ModelError::Late(time)),
            Err(RemoteError::Unreachable(cause)) => {
                Err(RemoteError::Unreachable(format!("{}: {cause}", http.base().authority())).into())
            }
            Err(error) => Err(error.into()),
        }
    }

    fn http(&self) -> Result<&Http, RemoteError> {
        if let Some(http) = self.http.get() {
            return Ok(http);
        }
        let credentials = match &self.settings.token {
            Some(token) => Credentials::bearer(&token.read()?)?,
            None => Credentials::None,
        };
        let http = Http::new(self.settings.url.clone(), self.timeout(), Stop::default())?.with_credentials(credentials);
        Ok(self.http.get_or_init(|| http))
    }

    fn timeout(&self) -> Duration {
        Duration::from_secs(self.settings.timeout_seconds.get().into())
    }
}

impl<T> Completion<T> {
    /// Passes a usable answer through a check of its own.
    pub(super) fn checked<U>(self, check: impl FnOnce(T) -> Result<U, Unusable>) -> Completion<U> {
        Completion { answer: self.answer.and_then(check), tokens: self.tokens }
    }
}

impl Drop for CallPermit<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Ordering::SeqCst);
    }
}

//! The client behind `--server`, which asks a running `seenit serve` over its HTTP API.
//!
//! It is for hosts that must not open the knowledge base themselves, such as a cluster's login nodes.

use std::{env, thread, time::Duration};

use anyhow::{Context, anyhow, bail};
use backon::{BlockingRetryable, ConstantBuilder};
use reqwest::{
    Method, StatusCode,
    blocking::{Client, RequestBuilder, Response},
    redirect,
};
use seenit_engine::Starter;
use seenit_kb::{
    answer::Answer,
    case::Case,
    id::CaseId,
    options::{AskOptions, Listing, Purpose},
};
use seenit_logs::Reading;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use url::Url;

const TIMEOUT: Duration = Duration::from_secs(60);
/// A server is busy for moments only, so a request that it turns away is retried a few times at a fixed interval.
const MAX_RETRIES: usize = 4;
const RETRY_DELAY: Duration = Duration::from_secs(1);
/// The API takes `limit` as one byte.
const MAX_LIMIT: usize = u8::MAX as usize;

pub struct ServerClient {
    url: Url,
    http: Client,
    token: Option<String>,
}

/// Why one attempt at a request has no usable response.
enum AttemptError {
    /// The server is too busy, which is worth a retry.
    Busy(Box<Response>),
    Unreachable(reqwest::Error),
}

impl ServerClient {
    pub fn new(url: &Url) -> anyhow::Result<Self> {
        if !matches!(url.scheme(), "http" | "https") {
            bail!("the address of the server must start with http:// or https://. Check --server and SEENIT_SERVER");
        }
        let http = Client::builder().timeout(TIMEOUT).redirect(redirect::Policy::none()).build()?;
        Ok(Self { url: url.clone(), http, token: token_from_environment() })
    }

    pub fn url(&self) -> &Url {
        &self.url
    }

    /// Asks about a log. Only the excerpt that the reader kept is sent, so a log of any size fits and its secrets stay
    /// on this host.
    pub fn ask(&self, reading: &Reading, options: &AskOptions, starter: Starter) -> anyhow::Result<Answer> {
        let question = json!({
            "text": reading.text,
            "limit": options.limit.min(MAX_LIMIT),
            "all": options.listing == Listing::All,
            "search": options.purpose == Purpose::Search,
            "explain": options.explain,
            "no_starter": starter == Starter::Off,
            "no_model": options.consultation.is_none(),
        });
        let mut answer = self.fetch_json(|| self.request(Method::POST, "ask").json(&question))?;
        restore_lines_and_counts(&mut answer, reading);
        Ok(answer)
    }

    pub fn case(&self, id: &CaseId) -> anyhow::Result<Case> {
        self.fetch_json(|| self.request(Method::GET, &format!("cases/{id}")))
    }

    fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let base_url = self.url.as_str().trim_end_matches('/');
        let request = self.http.request(method, format!("{base_url}/v1/{path}"));
        match &self.token {
            Some(token) => request.bearer_auth(token),
            None => request,
        }
    }

    /// Sends a request, retries it while the server is busy, and parses the response.
    fn fetch_json<T: DeserializeOwned>(&self, build_request: impl Fn() -> RequestBuilder) -> anyhow::Result<T> {
        // Messages name only the origin, because the rest of the address may hold a password.
        let server = self.url.origin().ascii_serialization();
        tracing::debug!(%server, authenticated = self.token.is_some(), "asking a server");
        let attempt = || send(build_request());
        let result = attempt
            .retry(ConstantBuilder::new().with_delay(RETRY_DELAY).with_max_times(MAX_RETRIES))
            .sleep(thread::sleep)
            .when(|error| matches!(error, AttemptError::Busy(_)))
            .notify(|_, delay| tracing::debug!("the server is busy; retrying in {} ms", delay.as_millis()))
            .call();
        let response = match result {
            Ok(response) => response,
            Err(AttemptError::Busy(response)) => *response,
            Err(AttemptError::Unreachable(error)) => {
                bail!("cannot reach {server}: {}", anyhow!(error).root_cause())
            }
        };
        if !response.status().is_success() {
            bail!("the request to {server} failed: {}", error_message(response));
        }
        response.json().ok().with_context(|| {
            format!("the response of {server} cannot be read. Check that this is the address of `seenit serve`")
        })
    }
}

fn token_from_environment() -> Option<String> {
    let value = env::var("SEENIT_TOKEN").ok()?;
    let token = value.trim();
    if token.is_empty() { None } else { Some(token.to_owned()) }
}

fn send(request: RequestBuilder) -> Result<Response, AttemptError> {
    let response = request.send().map_err(AttemptError::Unreachable)?;
    if response.status() == StatusCode::SERVICE_UNAVAILABLE {
        return Err(AttemptError::Busy(Box::new(response)));
    }
    Ok(response)
}

/// Returns the message in the body of an error response, or else its status.
fn error_message(response: Response) -> String {
    let status = response.status();
    let body: Value = response.json().unwrap_or_default();
    match body["error"].as_str() {
        Some(message) => message.to_owned(),
        None => status.to_string(),
    }
}

/// The server saw only an excerpt, so its line numbers and counts are replaced by those of the whole log.
fn restore_lines_and_counts(answer: &mut Answer, reading: &Reading) {
    for signature in &mut answer.signatures {
        if let Some(local) = reading.signatures.iter().find(|local| local.fingerprint == signature.fingerprint) {
            signature.line = local.line;
            signature.count = local.count;
        }
    }
}

//! The blocking HTTP client that every connector uses.
//!
//! It retries failures and waits out rate limits, limits the size of a response, and sends the credentials to the
//! configured host only. Redirects are followed here and not by `reqwest`, so that this last rule is checked for each.

mod credentials;
mod response;
mod retry;

use std::{
    borrow::Cow,
    error::Error,
    net::Ipv4Addr,
    time::{Duration, Instant},
};

use reqwest::{
    Method,
    blocking::{Client, RequestBuilder},
    header::{ACCEPT, CONTENT_TYPE, HeaderMap},
    redirect,
};
use seenit_kb::stop::Stop;
use seenit_logs::redact::remove_secrets;
use serde::de::DeserializeOwned;
use serde_json::Value;
use url::{Host, Url};

pub use self::{
    credentials::{Credentials, sensitive_header},
    response::HttpResponse,
    retry::{MAX_RATE_LIMIT_RETRIES, MAX_WAIT, RetrySchedule},
};
use super::{RemoteError, Result};

/// A response is held in memory. The largest are the monthly archives of mailing lists.
const MAX_RESPONSE_BYTES: u64 = 256 << 20;
const MAX_REDIRECTS: usize = 5;
/// A wait of this length is logged for everyone to see, or the sync would seem to hang.
const NOTICEABLE_WAIT: Duration = Duration::from_secs(5);

/// A client for one service.
pub struct Http {
    client: Client,
    base: Url,
    credentials: Credentials,
    stop: Stop,
    follows_to_other_hosts: bool,
}

/// The names and values of a query string.
pub type QueryPairs<'a> = &'a [(&'a str, &'a str)];

/// What a response may take.
#[derive(Clone, Copy)]
pub struct ResponseLimits {
    pub time: Duration,
    pub max_bytes: u64,
    /// Whether a failure is retried and a rate limit waited out. Each attempt then has the whole time.
    pub may_retry: bool,
}

struct HttpRequest<'a> {
    method: Method,
    url: &'a Url,
    /// The JSON to send.
    body: Option<String>,
    purpose: RequestPurpose,
    max_bytes: u64,
    /// A limit on the whole exchange. The client's own limit starts anew with each part of the response.
    time_limit: Option<Duration>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum RequestPurpose {
    Read,
    /// The request reads an attachment. Its path is not logged, because it may hold an access token or a file's name.
    Download,
    /// The request changes something. One that seemed to fail may have been carried out, so it is not retried.
    Write,
    /// The request obtains an access token, and so carries none.
    SignIn,
}

impl Http {
    /// Builds a client without credentials. `timeout` applies to each request, and `stop` ends any wait early.
    pub fn new(base: Url, timeout: Duration, stop: Stop) -> Result<Self> {
        let has_login = !base.username().is_empty() || base.password().is_some();
        if !matches!(base.scheme(), "http" | "https") || has_login {
            return Err(RemoteError::settings(
                "`url` must start with https:// or http://, and must not contain a user name or a password",
            ));
        }
        // On a cluster, `http_proxy` is often set for everything. What is meant for this host must not go there.
        let builder = if is_loopback(&base) { Client::builder().no_proxy() } else { Client::builder() };
        let client = builder
            .redirect(redirect::Policy::none())
            .timeout(timeout)
            .user_agent(concat!("seenit/", env!("CARGO_PKG_VERSION")))
            .build()
            .map_err(connection_error)?;
        Ok(Self { client, base, credentials: Credentials::None, stop, follows_to_other_hosts: true })
    }

    pub fn with_credentials(self, credentials: Credentials) -> Self {
        Self { credentials, ..self }
    }

    /// Returns a client for another host of the same service. It has no credentials until it is given some.
    pub fn for_other_host(&self, base: Url) -> Self {
        Self {
            client: self.client.clone(),
            base,
            credentials: Credentials::None,
            stop: self.stop.clone(),
            follows_to_other_hosts: true,
        }
    }

    /// Returns a client without credentials, for which a redirect to another host is an error.
    pub fn staying_on_host(&self) -> Self {
        Self { follows_to_other_hosts: false, ..self.for_other_host(self.base.clone()) }
    }

    /// Returns the configured address.
    pub fn base(&self) -> &Url {
        &self.base
    }

    /// Returns whether `url` has the scheme, host and port of the configured address.
    pub fn is_same_origin(&self, url: &Url) -> bool {
        url.origin() == self.base.origin()
    }

    /// Returns the URL of `path` under the configured address, which may have a path of its own.
    pub fn url(&self, path: &str, query: QueryPairs<'_>) -> Url {
        let mut url = self.base.clone();
        url.set_path(&format!("{}/{path}", self.base.path().trim_end_matches('/')));
        url.set_fragment(None);
        url.set_query(None);
        if !query.is_empty() {
            url.query_pairs_mut().extend_pairs(query);
        }
        url
    }

    /// Returns the path and query of a link from the service, on the configured host. The link's own host may be wrong,
    /// because a server behind a proxy does not know its address.
    pub fn on_configured_host(&self, link: &str) -> Result<Url> {
        let linked =
            self.base.join(link).map_err(|_| RemoteError::unexpected("it contains a link that is not a valid URL"))?;
        let mut url = self.base.clone();
        url.set_path(linked.path());
        url.set_query(linked.query());
        Ok(url)
    }

    /// Sends a GET for a path under the configured address, and parses the response as JSON.
    pub fn get_json<T: DeserializeOwned>(&self, path: &str, query: QueryPairs<'_>) -> Result<T> {
        self.get(&self.url(path, query))?.json()
    }

    pub fn get(&self, url: &Url) -> Result<HttpResponse> {
        self.execute(&HttpRequest::new(RequestPurpose::Read, Method::GET, url, None))
    }

    /// Sends a GET for an attachment, which may be no larger than `max_bytes`.
    pub fn download(&self, url: &Url, max_bytes: u64) -> Result<HttpResponse> {
        self.execute(&HttpRequest { max_bytes, ..HttpRequest::new(RequestPurpose::Download, Method::GET, url, None) })
    }

    /// Sends a POST that only reads, such as a GraphQL query. It is retried like a GET.
    pub fn post_query(&self, url: &Url, body: &Value) -> Result<HttpResponse> {
        self.execute(&HttpRequest::new(RequestPurpose::Read, Method::POST, url, Some(body)))
    }

    /// Sends a POST that only reads, and whose whole response must keep within `limits`.
    pub fn post_within(&self, url: &Url, json: String, limits: ResponseLimits) -> Result<HttpResponse> {
        let request = HttpRequest {
            body: Some(json),
            max_bytes: limits.max_bytes,
            time_limit: Some(limits.time),
            ..HttpRequest::new(RequestPurpose::Read, Method::POST, url, None)
        };
        if limits.may_retry { self.execute(&request) } else { self.send(&request, url)?.error_for_status() }
    }

    /// Sends a request that changes something, and parses the response as JSON. It is not retried after a failure.
    pub fn write<T: DeserializeOwned>(&self, method: Method, path: &str, body: &Value) -> Result<T> {
        let url = self.url(path, &[]);
        self.execute(&HttpRequest::new(RequestPurpose::Write, method, &url, Some(body)))?.json()
    }

    /// Waits for `duration`. This ends early with [`RemoteError::Stopped`] if the process is asked to stop.
    pub fn sleep(&self, duration: Duration) -> Result<()> {
        Ok(self.stop.sleep(duration)?)
    }

    /// Sends a request until it succeeds, or until a retry is of no use.
    fn execute(&self, request: &HttpRequest<'_>) -> Result<HttpResponse> {
        let mut schedule = RetrySchedule::new();
        let mut may_renew_token = request.purpose != RequestPurpose::SignIn;
        let mut wait = Duration::ZERO;
        loop {
            // Even a wait of zero notices that the process was asked to stop.
            self.sleep(wait)?;
            let error = match self.follow_redirects(request).and_then(HttpResponse::error_for_status) {
                Ok(response) => return Ok(response),
                Err(RemoteError::Status { status, detail, .. }) if request.purpose == RequestPurpose::Download => {
                    RemoteError::Status { status, path: "the file".to_owned(), detail }
                }
                Err(error) => error,
            };
            // A refused token may merely have expired. The service did nothing, so even a write can be sent again.
            if matches!(error, RemoteError::Unauthorized) && may_renew_token && self.credentials.discard_token() {
                may_renew_token = false;
                wait = Duration::ZERO;
            } else if request.purpose == RequestPurpose::Write {
                return Err(error);
            } else {
                wait = schedule.next_wait(&error).ok_or(error)?;
            }
            self.log_retry(request, wait);
        }
    }

    fn follow_redirects(&self, request: &HttpRequest<'_>) -> Result<HttpResponse> {
        let mut response = self.send(request, request.url)?;
        if request.method != Method::GET {
            return Ok(response);
        }
        for _ in 0..MAX_REDIRECTS {
            let Some(target) = response.redirect_target() else { break };
            let is_upgrade = target.host() == self.base.host() && target.scheme() != self.base.scheme();
            if !self.follows_to_other_hosts && !self.is_same_origin(&target) && !is_upgrade {
                break;
            }
            response = self.send(request, &target)?;
        }
        Ok(response)
    }

    /// Sends the request once to `url`, which is its own URL or the target of a redirect.
    fn send(&self, request: &HttpRequest<'_>, url: &Url) -> Result<HttpResponse> {
        let builder = self.prepare(request, url)?;
        let started = Instant::now();
        let result = match builder.send() {
            Ok(response) => HttpResponse::read(response, url, request.max_bytes),
            Err(error) => Err(connection_error(error)),
        };
        let elapsed_ms = started.elapsed().as_millis();
        match &result {
            Ok(response) => {
                tracing::debug!("{} returned {} in {elapsed_ms} ms", request.describe(url), response.status)
            }
            Err(error) => tracing::debug!("{} failed after {elapsed_ms} ms: {error}", request.describe(url)),
        }
        result
    }

    fn prepare(&self, request: &HttpRequest<'_>, url: &Url) -> Result<RequestBuilder> {
        let mut builder =
            self.client.request(request.method.clone(), url.clone()).header(ACCEPT, "application/json, */*;q=0.5");
        if self.is_same_origin(url) && request.purpose != RequestPurpose::SignIn {
            builder = builder.headers(self.credential_headers(request.max_bytes)?);
        }
        if let Some(body) = &request.body {
            builder = builder.header(CONTENT_TYPE, "application/json").body(body.clone());
        }
        if let Some(time_limit) = request.time_limit {
            builder = builder.timeout(time_limit);
        }
        Ok(builder)
    }

    /// Returns the headers that authenticate a request. This signs in first if an access token is needed.
    fn credential_headers(&self, max_bytes: u64) -> Result<HeaderMap> {
        self.credentials.headers(|token_url, grant| {
            let sign_in = HttpRequest::new(RequestPurpose::SignIn, Method::POST, token_url, Some(grant));
            self.execute(&HttpRequest { max_bytes, ..sign_in })?.json()
        })
    }

    fn log_retry(&self, request: &HttpRequest<'_>, wait: Duration) {
        tracing::debug!("retrying {} in {} ms", request.describe(request.url), wait.as_millis());
        if wait >= NOTICEABLE_WAIT {
            tracing::info!(
                "{} is limiting requests; waiting {} s before trying again",
                self.base.authority(),
                wait.as_secs()
            );
        }
    }
}

impl<'a> HttpRequest<'a> {
    fn new(purpose: RequestPurpose, method: Method, url: &'a Url, body: Option<&Value>) -> Self {
        Self { method, url, body: body.map(Value::to_string), purpose, max_bytes: MAX_RESPONSE_BYTES, time_limit: None }
    }

    /// Returns the method, host and path for the log. The query is left out, because it may hold a token.
    fn describe(&self, url: &Url) -> String {
        let path = if self.purpose == RequestPurpose::Download {
            Cow::Borrowed(" (an attachment)")
        } else {
            remove_secrets(url.path())
        };
        format!("{} {}{path}", self.method, url.host_str().unwrap_or_default())
    }
}

pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        // In a URL that is not for the web, an address counts as a name.
        Some(Host::Domain(name)) => {
            name == "localhost" || name.parse().is_ok_and(|address: Ipv4Addr| address.is_loopback())
        }
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

/// Keeps only the innermost cause of an error, and drops its URL, whose query may hold a token.
fn connection_error(error: reqwest::Error) -> RemoteError {
    let error = error.without_url();
    let mut innermost: &dyn Error = &error;
    while let Some(source) = innermost.source() {
        innermost = source;
    }
    RemoteError::Unreachable(innermost.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_log_shows_neither_a_query_nor_the_path_of_an_attachment() {
        let url = "https://desk.example/attachments/abc/?name=job.log".parse().unwrap();
        let describe = |purpose| HttpRequest::new(purpose, Method::GET, &url, None).describe(&url);
        assert_eq!(describe(RequestPurpose::Read), "GET desk.example/attachments/abc/");
        assert_eq!(describe(RequestPurpose::Download), "GET desk.example (an attachment)");
    }
}

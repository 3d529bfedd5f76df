//! The HTTP API and the web pages.
//!
//! [`Web::routes`] builds the router, and [`listen`] serves it. A request passes through these layers in turn:
//!
//! 1. `listener` limits the connections, and logs the request.
//! 2. `metrics` counts and times it.
//! 3. `security` refuses unknown host names and posts from other sites.
//! 4. A handler in `api` or `pages` learns from `auth` who is calling, and gets the body from `body`.
//! 5. The handler calls the engine on a `worker_pool`, because the engine's operations block.
//!
//! The crate is shared between seenit's own crates and has no stable API.
#![doc(hidden)]

mod api;
mod auth;
mod body;
mod caller;
mod cookies;
mod error;
mod fields;
mod list_params;
mod listener;
pub mod mcp;
mod metrics;
mod operations;
mod pages;
mod params;
mod question_recorder;
mod random;
mod security;
mod sessions;
mod settings;
mod sign_on;
mod state;
mod upload;
mod worker_pool;

use std::{net::SocketAddr, sync::Arc};

use axum::{Router, middleware::from_fn_with_state, routing::post};
pub use body::with_body_limit;
pub use listener::listen;
use seenit_engine::Engine;
pub use settings::WebSettings;

use self::{auth::Authenticator, security::ServedHostNames, state::AppState};

/// The API and the pages of one server, ready to be served.
pub struct Web {
    state: Arc<AppState>,
    allowed_hosts: Arc<ServedHostNames>,
}

impl Web {
    /// Reads the configured tokens for a server that listens on `address`.
    ///
    /// The error is a sentence for the administrator that says what is wrong.
    pub fn new(engine: &Arc<Engine>, settings: &WebSettings, address: SocketAddr) -> Result<Self, String> {
        let auth = Authenticator::new(settings, address.port()).map_err(|error| error.to_string())?;
        Ok(Self {
            state: Arc::new(AppState::new(Arc::clone(engine), auth, settings.keep_answers_days())),
            allowed_hosts: Arc::new(ServedHostNames::new(settings)),
        })
    }

    /// Returns a link that signs in whoever started the server. A server that is declared public has none.
    pub fn sign_in_link(&self, address: SocketAddr) -> Option<String> {
        let token = self.state.auth.owner_token()?;
        // A browser cannot open `0.0.0.0` or `::`, which only mean "every interface".
        let host =
            if address.ip().is_unspecified() { format!("localhost:{}", address.port()) } else { address.to_string() };
        Some(format!("http://{host}/signin?token={token}"))
    }

    /// Builds the router. Routes that are merged into it later, such as webhooks, pass none of its checks.
    pub fn routes(self) -> Router {
        let Self { state, allowed_hosts } = self;
        // The layer that is added last sees a request first, so refused requests are counted too.
        api::routes()
            .route("/mcp", post(mcp::serve_request))
            .merge(pages::routes(&state))
            .layer(from_fn_with_state(allowed_hosts, security::protect))
            .layer(from_fn_with_state(Arc::clone(&state.metrics), metrics::measure_request))
            .with_state(state)
    }
}

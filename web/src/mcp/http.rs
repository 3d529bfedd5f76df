//! Serves the tools at `/mcp`. No session is kept, so each request is answered for the token that it carries.

use std::sync::Arc;

use axum::{
    body::Body,
    extract::State,
    http::{Request, request::Parts},
    response::{IntoResponse, Response},
};
use rmcp::transport::streamable_http_server::{
    StreamableHttpServerConfig, StreamableHttpService, session::never::NeverSessionManager,
};
use seenit_kb::{answer::Answer, case::Case, id::CaseId, options::Purpose};

use super::{Library, Tools};
use crate::{
    body::{LimitedBody, MAX_UPLOAD_BYTES},
    caller::Caller,
    operations,
    params::AskParams,
    state::AppState,
};

#[derive(Clone)]
struct CallersView {
    state: Arc<AppState>,
    caller: Caller,
}

pub async fn serve_request(
    State(state): State<Arc<AppState>>,
    caller: Caller,
    parts: Parts,
    LimitedBody(body): LimitedBody<MAX_UPLOAD_BYTES>,
) -> Response {
    let view = CallersView { state, caller };
    // The server has checked the host's name already, by the site's configuration.
    let config =
        StreamableHttpServerConfig::default().disable_allowed_hosts().with_max_request_body_bytes(MAX_UPLOAD_BYTES);
    let config = config.with_legacy_session_mode(false).with_json_response(true);
    let service =
        StreamableHttpService::new(move || Ok(Tools(view.clone())), Arc::new(NeverSessionManager::default()), config);
    service.handle(Request::from_parts(parts, Body::from(body))).await.into_response()
}

impl Library for CallersView {
    async fn ask(&self, text: String, purpose: Purpose) -> Result<Answer, String> {
        let caller = self.caller.clone();
        let answer = self.state.run_question(text.into(), move |state, text| {
            let reading = state.engine.read_text(&String::from_utf8_lossy(text))?;
            match purpose {
                Purpose::Ask => operations::ask(state, &caller, &reading, &AskParams::default()),
                Purpose::Search => operations::search(
                    state,
                    &caller,
                    &reading,
                    &AskParams { search: Some(true), ..AskParams::default() },
                ),
            }
        });
        answer.await.map_err(|error| error.to_string())
    }

    async fn case(&self, id: CaseId) -> Result<Option<Case>, String> {
        let scope = self.caller.scope.clone();
        self.state.run_read(move |state| Ok(state.engine.case(&id, &scope)?)).await.map_err(|error| error.to_string())
    }
}

//! A web service on loopback, played by a function.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex},
};

use axum::{
    Router,
    body::Bytes,
    http::{HeaderMap, Method, StatusCode, Uri},
    response::{IntoResponse, Response},
};
use serde_json::Value;

pub struct Mock {
    pub url: String,
    calls: Arc<Mutex<Vec<Call>>>,
    runtime: Option<tokio::runtime::Runtime>,
}

#[derive(Clone, Debug)]
pub struct Call {
    pub method: Method,
    pub path: String,
    pub query: BTreeMap<String, String>,
    pub headers: HeaderMap,
    pub body: Value,
}

impl Mock {
    /// `play` may block.
    pub fn start(play: impl Fn(&Call) -> Response + Send + Sync + 'static) -> Self {
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let (play, calls) = (Arc::new(play), Arc::<Mutex<Vec<_>>>::default());
        let record = Arc::clone(&calls);
        let handle = move |method, uri: Uri, headers, body: Bytes| async move {
            let query = serde_urlencoded::from_str(uri.query().unwrap_or_default()).unwrap();
            let body = serde_json::from_slice(&body).unwrap_or_default();
            let call = Call { method, path: uri.path().to_owned(), query, headers, body };
            record.lock().unwrap().push(call.clone());
            tokio::task::spawn_blocking(move || play(&call)).await.unwrap()
        };
        runtime.spawn(async { axum::serve(listener, Router::new().fallback(handle)).await });
        Self { url, calls, runtime: Some(runtime) }
    }

    /// The calls since this was last asked.
    pub fn take_calls(&self) -> Vec<Call> {
        std::mem::take(&mut self.calls.lock().unwrap())
    }
}

impl Drop for Mock {
    fn drop(&mut self) {
        self.runtime.take().unwrap().shutdown_background();
    }
}

impl Call {
    pub fn segments(&self) -> Vec<&str> {
        self.path.split('/').skip(1).collect()
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }

    pub fn argument(&self, name: &str) -> &str {
        self.query.get(name).map_or("", String::as_str)
    }

    pub fn number(&self, name: &str) -> Option<usize> {
        self.argument(name).parse().ok()
    }

    /// The mock's own address.
    pub fn origin(&self) -> String {
        format!("http://{}", self.header("host"))
    }
}

pub fn json(value: Value) -> Response {
    axum::Json(value).into_response()
}

pub fn status(code: u16) -> Response {
    StatusCode::from_u16(code).unwrap().into_response()
}

pub fn slow_down() -> Response {
    (StatusCode::TOO_MANY_REQUESTS, [("retry-after", "1")]).into_response()
}

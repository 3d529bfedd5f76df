//! A request's body, within its route's limit and within a time.

use std::time::Duration;

use axum::{
    body::Bytes,
    extract::{FromRequest, Request},
    http::StatusCode,
};

const PATIENCE: Duration = Duration::from_secs(30);

pub struct Body(pub Bytes);

impl<S: Sync + Send> FromRequest<S> for Body {
    type Rejection = StatusCode;

    async fn from_request(request: Request, state: &S) -> Result<Self, StatusCode> {
        let read = tokio::time::timeout(PATIENCE, Bytes::from_request(request, state)).await;
        read.map_err(|_| StatusCode::REQUEST_TIMEOUT)?.map(Self).map_err(|refusal| refusal.status())
    }
}

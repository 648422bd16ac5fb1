//! Responses in JSON.

use axum::http::header::{CONTENT_TYPE, RETRY_AFTER, WWW_AUTHENTICATE};
use axum::http::{HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use pgr::ErrorKind;
use serde_json::{Value, json};

use crate::render::json;

pub(super) struct Reply(pub(super) StatusCode, pub(super) Value);

impl Reply {
    pub(super) fn ok(body: Value) -> Self {
        Self(StatusCode::OK, body)
    }

    pub(super) fn problem(status: StatusCode, message: impl ToString) -> Self {
        Self(status, json!({ "error": message.to_string() }))
    }

    pub(super) fn bad_request(message: impl ToString) -> Self {
        Self::problem(StatusCode::BAD_REQUEST, message)
    }
}

pub(super) fn status(kind: ErrorKind) -> StatusCode {
    match kind {
        ErrorKind::Input | ErrorKind::Program | ErrorKind::Limit => StatusCode::UNPROCESSABLE_ENTITY,
        ErrorKind::Graph | ErrorKind::Model => StatusCode::BAD_GATEWAY,
        _ => StatusCode::INTERNAL_SERVER_ERROR,
    }
}

impl From<pgr::Error> for Reply {
    fn from(error: pgr::Error) -> Self {
        Self::problem(status(error.kind()), error)
    }
}

impl IntoResponse for Reply {
    fn into_response(self) -> Response {
        let Ok(body) = json::line(&self.1) else { return StatusCode::INTERNAL_SERVER_ERROR.into_response() };
        let mut response = (self.0, [(CONTENT_TYPE, "application/json")], body).into_response();
        let (name, value) = match self.0 {
            StatusCode::UNAUTHORIZED => (WWW_AUTHENTICATE, "Bearer"),
            StatusCode::SERVICE_UNAVAILABLE => (RETRY_AFTER, "1"),
            _ => return response,
        };
        response.headers_mut().insert(name, HeaderValue::from_static(value));
        response
    }
}

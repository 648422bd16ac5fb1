//! Responses in JSON.

use std::io;

use axum::http::header::{CONTENT_TYPE, RETRY_AFTER, WWW_AUTHENTICATE};
use axum::http::{HeaderName, HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use pgr::ErrorKind;
use schemars::JsonSchema;
use serde::Serialize;

use crate::render::json;
use crate::service::Versioned;

pub(super) const DATA_VERSION: HeaderName = HeaderName::from_static("pgr-data-version");

pub(super) struct Reply {
    status: StatusCode,
    body: io::Result<String>,
    data_version: Option<HeaderValue>,
}

/// Why a request failed.
#[derive(Serialize, JsonSchema)]
pub(super) struct Problem {
    pub(super) error: String,
}

impl Reply {
    pub(super) fn new(status: StatusCode, body: &impl Serialize) -> Self {
        Self { status, body: json::line(body), data_version: None }
    }

    pub(super) fn versioned<T: Serialize>(status: StatusCode, body: &Versioned<T>) -> Self {
        Self { data_version: body.data_version.parse().ok(), ..Self::new(status, body) }
    }

    pub(super) fn problem(status: StatusCode, message: impl ToString) -> Self {
        Self::new(status, &Problem { error: message.to_string() })
    }

    /// For a reply whose status has already been sent.
    pub(super) fn into_line(self) -> io::Result<String> {
        self.body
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
        let Ok(body) = self.body else { return StatusCode::INTERNAL_SERVER_ERROR.into_response() };
        let mut response = (self.status, [(CONTENT_TYPE, "application/json")], body).into_response();
        response.headers_mut().extend(self.data_version.map(|version| (DATA_VERSION, version)));
        let (name, value) = match self.status {
            StatusCode::UNAUTHORIZED => (WWW_AUTHENTICATE, "Bearer"),
            StatusCode::SERVICE_UNAVAILABLE => (RETRY_AFTER, "1"),
            _ => return response,
        };
        response.headers_mut().insert(name, HeaderValue::from_static(value));
        response
    }
}

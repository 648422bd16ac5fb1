//! What the server says of itself: its health, and texts to try on it.

use std::sync::{Arc, PoisonError};

use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use schemars::JsonSchema;
use serde::Serialize;
use tokio::time::Instant;

use super::Server;
use super::dispatch::{REPLY_BYTES, on_worker};
use super::examples::{self, Example};
use super::reply::Reply;
use crate::service::DOCUMENT_UNITS;

const PROBLEM_WITHHELD: &str = "its files have changed and cannot be used; send the token to see why";

#[derive(Serialize, JsonSchema)]
pub(super) struct Health {
    #[schemars(extend("const" = "ok"))]
    status: &'static str,
    /// The version of pgr.
    version: &'static str,
    /// Requests that are running or waiting.
    requests: usize,
    /// The data in use. It is null if each request must bring its own.
    data: Option<InUse>,
    limits: Limits,
}

#[derive(Serialize, JsonSchema)]
#[schemars(inline)]
struct InUse {
    /// The name of its files or its database, or its endpoint's host.
    name: String,
    /// It changes with what the files hold. An endpoint or a database is "live".
    version: String,
    /// Why newer files are not in use.
    #[serde(skip_serializing_if = "Option::is_none")]
    problem: Option<String>,
}

/// The most that one request may take.
#[derive(Serialize, JsonSchema)]
#[schemars(inline)]
struct Limits {
    body_bytes: usize,
    /// Of its own data, which is part of its body.
    data_bytes: usize,
    /// Sentences, items, rows and headings in a document.
    document_units: usize,
    reply_bytes: usize,
    seconds: u64,
}

pub(super) async fn health(State(server): State<Arc<Server>>, headers: HeaderMap) -> Reply {
    let (edition, problem) = server.data.condition();
    // The cause may quote the file.
    let may_read = server.access.check_caller(&headers).is_ok();
    let problem = problem.map(|problem| if may_read { problem } else { PROBLEM_WITHHELD.to_owned() });
    let health = Health {
        status: "ok",
        version: env!("CARGO_PKG_VERSION"),
        requests: server.workers.requests(),
        data: edition.has_data().then(|| InUse {
            name: edition.name.clone(),
            version: edition.version.clone(),
            problem,
        }),
        limits: Limits {
            body_bytes: server.uploads.max_body,
            data_bytes: server.uploads.max_body.min(pgr::limits::DATA_BYTES),
            document_units: DOCUMENT_UNITS,
            reply_bytes: REPLY_BYTES,
            seconds: server.timeout.as_secs(),
        },
    };
    Reply::new(StatusCode::OK, &health)
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Examples {
    examples: Vec<Example>,
}

pub(super) async fn examples(State(server): State<Arc<Server>>, headers: HeaderMap) -> Result<Reply, Reply> {
    server.access.check_caller(&headers)?;
    let deadline = Instant::now() + server.timeout;
    on_worker(server, deadline, |server, _| {
        let (edition, kept) =
            (server.data.edition(), || server.examples.lock().unwrap_or_else(PoisonError::into_inner));
        let current = kept().clone().filter(|(version, _)| *version == edition.version);
        let examples = match current {
            Some((_, examples)) => examples,
            None => examples::draw(&edition.verifier, server.is_free).map_err(pgr::Error::from)?,
        };
        *kept() = Some((edition.version.clone(), examples.clone()));
        Ok(Reply::versioned(StatusCode::OK, &edition.versioned(Examples { examples })))
    })
    .await
}

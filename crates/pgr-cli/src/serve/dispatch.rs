//! Holds a request to the bounds on its size, queue and time, and runs its operation on a worker.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{StatusCode, Uri};
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::time::{Instant, timeout_at};

use super::Server;
use super::reply::{Problem, Reply, status};
use crate::service::{self, Call, Edition, Operation, ReplySize, arguments};

/// The JSON of one reply's records.
pub(super) const REPLY_BYTES: usize = 64 << 20;

#[derive(Deserialize, JsonSchema)]
pub(super) struct Options {
    /// Adds a drawing to each record.
    #[schemars(with = "Option<bool>")]
    drawing: Option<String>,
}

impl Options {
    pub(super) fn is_drawn(&self) -> bool {
        self.drawing.as_deref() == Some("true")
    }
}

pub(super) async fn by_body<O: Operation>(
    State(server): State<Arc<Server>>,
    request: Request,
) -> Result<Reply, Reply> {
    server.access.check_caller(request.headers())?;
    let (options, deadline) = (query::<Options>(request.uri())?, Instant::now() + server.timeout);
    let body = server.uploads.begin(request.into_body(), deadline).whole().await?;
    on_worker(server, deadline, move |server, is_wanted| {
        let (operation, data) = service::request::<O>(object(&body)?).map_err(Reply::bad_request)?;
        Ok(perform(operation, &*server.data.edition_for(data)?, options.is_drawn(), is_wanted))
    })
    .await
}

pub(super) async fn by_query<O: Operation>(
    State(server): State<Arc<Server>>,
    request: Request,
) -> Result<Reply, Reply> {
    server.access.check_caller(request.headers())?;
    let (uri, deadline) = (request.uri().clone(), Instant::now() + server.timeout);
    on_worker(server, deadline, move |server, is_wanted| {
        Ok(perform(query::<O>(&uri)?, &*server.data.edition_for(None)?, false, is_wanted))
    })
    .await
}

fn perform<O: Operation>(
    operation: O,
    edition: &Edition,
    is_drawn: bool,
    is_wanted: &dyn Fn() -> bool,
) -> Reply {
    match operation.perform(&Call { edition, is_drawn, size: ReplySize::at_most(REPLY_BYTES), is_wanted }) {
        Ok(reply) => {
            Reply::versioned(O::failure(&reply).map_or(StatusCode::OK, status), &edition.versioned(reply))
        }
        Err(error) => {
            Reply::versioned(status(error.kind()), &edition.versioned(Problem { error: error.to_string() }))
        }
    }
}

pub(super) async fn on_worker<T: Send + 'static>(
    server: Arc<Server>,
    deadline: Instant,
    work: impl FnOnce(&Server, &dyn Fn() -> bool) -> Result<T, Reply> + Send + 'static,
) -> Result<T, Reply> {
    let (ticket, shared) = (server.workers.admit()?, Arc::clone(&server));
    let work = server.workers.run(ticket, move |is_wanted| work(&shared, is_wanted));
    timeout_at(deadline, work).await.map_err(|_| late(&server))?
}

pub(super) fn late(server: &Server) -> Reply {
    let seconds = server.timeout.as_secs();
    let problem = format!("the request was not done in {seconds} s; send less, or raise --timeout");
    Reply::problem(StatusCode::GATEWAY_TIMEOUT, problem)
}

pub(super) fn query<T: DeserializeOwned>(uri: &Uri) -> Result<T, Reply> {
    let pairs = form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes());
    arguments(serde_urlencoded::Deserializer::new(pairs)).map_err(Reply::bad_request)
}

pub(super) fn object(body: &[u8]) -> Result<Value, Reply> {
    match serde_json::from_slice(body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body)) {
        Ok(object @ Value::Object(_)) => Ok(object),
        Ok(_) => Err(Reply::bad_request("the body must be a JSON object")),
        Err(error) => Err(Reply::bad_request(format!("the body is not JSON in UTF-8: {error}"))),
    }
}

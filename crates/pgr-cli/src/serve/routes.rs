//! The routes of `openapi.json`, and the page.

use std::collections::HashMap;
use std::sync::Arc;

use axum::Router;
use axum::body::{Body, HttpBody};
use axum::extract::{Request, State};
use axum::http::header::{
    CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, REFERRER_POLICY, X_CONTENT_TYPE_OPTIONS,
};
use axum::http::{HeaderValue, Method, StatusCode};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use http_body_util::{BodyExt, LengthLimitError, Limited};
use pgr::{Record, Row};
use serde_json::{Value, json};
use tokio::time::{Instant, timeout_at};

use super::reply::{Reply, status};
use super::{Server, examples};
use crate::service;

const OPENAPI: &str = include_str!("openapi.json");
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
    base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
const BATCH_ROWS: usize = 10_000;
/// What a search gives unless it is asked for more.
const ENTITIES: usize = 10;
const FACTS: usize = 20;

type Route = fn(Call<'_>) -> Result<Reply, Reply>;

pub(super) fn router(server: Arc<Server>) -> Router {
    let work = |route: Route| {
        move |State(server): State<Arc<Server>>, request: Request| dispatch(server, request, route)
    };
    let mut router = Router::new()
        .route("/v1/verify", post(work(verify)))
        .route("/v1/ask", post(work(ask)))
        .route("/v1/run", post(work(run)))
        .route("/v1/check", post(work(check)))
        .route("/v1/batch", post(work(batch)))
        .route("/v1/entities", get(work(entities)))
        .route("/v1/examples", get(work(examples)))
        .route("/v1/health", get(health))
        .route("/v1/openapi.json", get(([(CONTENT_TYPE, "application/json")], OPENAPI)));
    for file in pgr_page::FILES {
        router = router.route(file.path, get(([(CONTENT_TYPE, file.media_type)], file.content)));
    }
    router
        .fallback(async || {
            Reply::problem(StatusCode::NOT_FOUND, "there is no such route; see /v1/openapi.json")
        })
        .method_not_allowed_fallback(async || {
            Reply::problem(
                StatusCode::METHOD_NOT_ALLOWED,
                "the route takes another method; see /v1/openapi.json",
            )
        })
        .layer(from_fn_with_state(Arc::clone(&server), guard))
        .with_state(server)
}

async fn guard(State(server): State<Arc<Server>>, request: Request, next: Next) -> Response {
    let mut response = match server.access.check_host(request.headers()) {
        Ok(()) => next.run(request).await,
        Err(refusal) => refusal.into_response(),
    };
    for (name, value) in [
        (CONTENT_SECURITY_POLICY, POLICY),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (REFERRER_POLICY, "same-origin"),
        (CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

async fn health(State(server): State<Arc<Server>>) -> Reply {
    Reply::ok(
        json!({ "status": "ok", "version": env!("CARGO_PKG_VERSION"), "requests": server.workers.requests() }),
    )
}

/// Holds a request to the bounds on its queue, size and time, and runs its route on a worker.
async fn dispatch(server: Arc<Server>, request: Request, route: Route) -> Result<Reply, Reply> {
    server.access.check_caller(request.headers())?;
    let (deadline, seconds) = (Instant::now() + server.timeout, server.timeout.as_secs());
    let ticket = server.workers.admit()?;
    let (head, body) = request.into_parts();
    let slow =
        |_| Reply::problem(StatusCode::REQUEST_TIMEOUT, format!("the body did not arrive in {seconds} s"));
    let body = timeout_at(deadline, read(body, server.max_body)).await.map_err(slow)??;

    let shared = Arc::clone(&server);
    let work = server.workers.run(ticket, move |is_wanted| {
        let query =
            form_urlencoded::parse(head.uri.query().unwrap_or_default().as_bytes()).into_owned().collect();
        let body = if head.method == Method::POST { object(&body) } else { Ok(Value::Null) };
        body.and_then(|body| route(Call { server: &shared, query, body, is_wanted }))
            .unwrap_or_else(|reply| reply)
    });
    let late = format!("the request was not done in {seconds} s; send less, or raise --timeout");
    timeout_at(deadline, work).await.map_err(|_| Reply::problem(StatusCode::GATEWAY_TIMEOUT, late))
}

async fn read(body: Body, limit: usize) -> Result<Vec<u8>, Reply> {
    let too_large = || {
        let message = format!("the body is past the limit of {limit} bytes; send less, or raise --max-body");
        Reply::problem(StatusCode::PAYLOAD_TOO_LARGE, message)
    };
    let is_too_large = body.size_hint().lower() > limit as u64;
    if is_too_large {
        // A client that is still sending would meet a reset, and never read why.
        tokio::spawn(tokio::time::timeout(std::time::Duration::from_secs(5), drain(body)));
        return Err(too_large());
    }
    match Limited::new(body, limit).collect().await {
        Ok(body) => Ok(body.to_bytes().into()),
        Err(error) if error.is::<LengthLimitError>() => Err(too_large()),
        Err(_) => Err(Reply::bad_request("the body is cut short")),
    }
}

async fn drain(mut body: Body) {
    while let Some(Ok(_)) = body.frame().await {}
}

fn object(body: &[u8]) -> Result<Value, Reply> {
    match serde_json::from_slice(body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body)) {
        Ok(object @ Value::Object(_)) => Ok(object),
        Ok(_) => Err(Reply::bad_request("the body must be a JSON object")),
        Err(error) => Err(Reply::bad_request(format!("the body is not JSON in UTF-8: {error}"))),
    }
}

struct Call<'a> {
    server: &'a Server,
    query: HashMap<String, String>,
    body: Value,
    is_wanted: &'a dyn Fn() -> bool,
}

impl Call<'_> {
    fn text(&self, name: &str) -> Result<&str, Reply> {
        service::text(&self.body, name).map_err(Reply::bad_request)
    }

    fn amount(&self, name: &str, default: usize) -> Result<usize, Reply> {
        let given = self.query.get(name).map_or(Ok(default), |amount| amount.parse());
        given.map_err(|_| Reply::bad_request(format!("\"{name}\" must be a whole number")))
    }

    fn json(&self, record: &Record) -> Value {
        if self.query.get("drawing").is_some_and(|value| value == "true") {
            pgr_page::drawn(record)
        } else {
            json!(record)
        }
    }

    fn reply(&self, record: &Record) -> Reply {
        Reply(record.error_kind().map_or(StatusCode::OK, status), self.json(record))
    }

    fn row(&mut self, field: &str) -> Result<Row, Reply> {
        self.text(field)?;
        Ok(Row::new(1, self.body.take()))
    }
}

fn verify(mut call: Call<'_>) -> Result<Reply, Reply> {
    let row = call.row("claim")?;
    Ok(call.reply(&call.server.verifier.verify_row(&row)))
}

fn ask(mut call: Call<'_>) -> Result<Reply, Reply> {
    let row = call.row("question")?;
    Ok(call.reply(&call.server.verifier.ask_row(&row)))
}

fn run(call: Call<'_>) -> Result<Reply, Reply> {
    Ok(call.reply(&service::run(&call.server.verifier, call.text("program")?)))
}

fn check(call: Call<'_>) -> Result<Reply, Reply> {
    let answer = service::answer(&call.body).map_err(Reply::bad_request)?;
    let (summary, records) = service::check(&call.server.verifier, answer, call.is_wanted)?;
    let records: Value = records.iter().map(|record| call.json(record)).collect();
    Ok(Reply::ok(json!({ "summary": summary, "records": records })))
}

fn batch(mut call: Call<'_>) -> Result<Reply, Reply> {
    let Value::Array(rows) = call.body["rows"].take() else {
        return Err(Reply::bad_request("give \"rows\", as a list"));
    };
    if rows.len() > BATCH_ROWS {
        return Err(pgr::Error::Limit { what: "rows in one request", limit: BATCH_ROWS }.into());
    }
    let rows = (1..).zip(rows).map(|(number, row)| Row::new(number, row)).take_while(|_| (call.is_wanted)());
    let records: Value = rows.map(|row| call.json(&service::row(&call.server.verifier, &row))).collect();
    Ok(Reply::ok(json!({ "records": records })))
}

fn entities(call: Call<'_>) -> Result<Reply, Reply> {
    let name = call.query.get("name").ok_or_else(|| Reply::bad_request("give \"name\" in the query"))?;
    let (limit, facts) = (call.amount("limit", ENTITIES)?, call.amount("facts", FACTS)?);
    Ok(Reply::ok(json!({ "entities": call.server.verifier.find_entities(name, limit, facts)? })))
}

fn examples(call: Call<'_>) -> Result<Reply, Reply> {
    let server = call.server;
    let examples = match server.examples.get() {
        Some(examples) => examples,
        None => {
            let drawn = examples::draw(&server.verifier, server.is_free).map_err(pgr::Error::from)?;
            server.examples.get_or_init(|| drawn)
        }
    };
    Ok(Reply::ok(json!({ "examples": examples })))
}

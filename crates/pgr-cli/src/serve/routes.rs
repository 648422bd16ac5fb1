//! The routes and the page. One table gives the router and the OpenAPI document.

use std::sync::{Arc, OnceLock};

use axum::Router;
use axum::extract::{Request, State};
use axum::http::header::{
    CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, REFERRER_POLICY, X_CONTENT_TYPE_OPTIONS,
};
use axum::http::{HeaderValue, StatusCode};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, get, post};
use serde_json::{Map, Value};

use super::Server;
use super::dispatch::{self, Options};
use super::openapi::{self, Entry};
use super::reply::Reply;
use super::status::{self, Examples, Health};
use super::stream::{self, JSON_LINES, Line, Piece};
use crate::service::{
    Batch, Claim, Describe, Document, Operation, Program, Question, Search, Versioned, WithData,
};

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
    base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

type Route = (Entry, MethodRouter<Arc<Server>>);
type Entities = Search<10, 20>;

fn routes() -> Vec<Route> {
    vec![
        by_body::<Claim>("/v1/verify", "verify", "Verify a claim"),
        by_body::<Question>("/v1/ask", "ask", "Answer a question"),
        by_body::<Program>("/v1/run", "run", "Run a program"),
        by_body::<Document>("/v1/check", "check", "Verify each sentence, list item and table row of a text"),
        (
            Entry::new::<Line>("/v1/check/stream", "checkStream", "Check a text while it arrives")
                .query::<Options>()
                .body::<WithData<Piece>>()
                .media_type(JSON_LINES),
            post(stream::check),
        ),
        by_body::<Batch>("/v1/batch", "batch", "Verify claims and answer questions"),
        by_query::<Entities>("/v1/entities", "findEntities", "Find entities by name, with their facts"),
        by_body::<Entities>("/v1/entities", "findEntitiesIn", "Find entities in the request's own data"),
        by_body::<Describe>("/v1/schema", "schemaOf", "List the schema of the request's own data"),
        by_query::<Describe>("/v1/schema", "schema", "List the tables, columns and relations"),
        (
            Entry::new::<Versioned<Examples>>("/v1/examples", "examples", "Texts to try, made from the data"),
            get(status::examples),
        ),
        (
            Entry::new::<Health>("/v1/health", "health", "Whether the server is up, its data and its limits")
                .open(),
            get(status::health),
        ),
        (
            Entry::new::<Map<String, Value>>("/v1/openapi.json", "openapi", "This document").open(),
            get(document),
        ),
    ]
}

fn by_body<O: Operation + 'static>(path: &'static str, id: &'static str, summary: &'static str) -> Route {
    let entry = Entry::new::<Versioned<O::Reply>>(path, id, summary).query::<Options>().body::<WithData<O>>();
    (entry, post(dispatch::by_body::<O>))
}

fn by_query<O: Operation + 'static>(path: &'static str, id: &'static str, summary: &'static str) -> Route {
    (Entry::new::<Versioned<O::Reply>>(path, id, summary).query::<O>(), get(dispatch::by_query::<O>))
}

async fn document() -> Reply {
    static DOCUMENT: OnceLock<Value> = OnceLock::new();
    let derive = || openapi::document(routes().into_iter().map(|(entry, _)| entry));
    Reply::new(StatusCode::OK, DOCUMENT.get_or_init(derive))
}

pub(super) fn router(server: Arc<Server>) -> Router {
    let mut router = Router::new();
    for (entry, handler) in routes() {
        router = router.route(entry.path, handler);
    }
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

//! The HTTP server. A request passes the [`Access`] rules, waits for one of the [`Workers`], and runs a route.

mod access;
mod connections;
mod examples;
mod reply;
mod routes;
mod workers;

use std::sync::OnceLock;
use std::time::Duration;

use pgr::Verifier;

pub(crate) use self::access::Access;
pub(crate) use self::connections::listen;
pub(crate) use self::workers::Workers;

/// All that a request can reach. The graph and the models are fixed here, before the first one.
pub(crate) struct Server {
    pub(crate) verifier: Verifier,
    pub(crate) access: Access,
    pub(crate) workers: Workers,
    pub(crate) max_body: usize,
    pub(crate) timeout: Duration,
    /// Whether reading English calls no chat model.
    pub(crate) is_free: bool,
    pub(crate) examples: OnceLock<Vec<examples::Example>>,
}

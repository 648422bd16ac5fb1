//! The HTTP server. A request passes the [`Access`] rules, arrives among the [`Uploads`], waits for one of the
//! [`Workers`], and runs its operation.

mod access;
mod connections;
mod dispatch;
mod examples;
mod openapi;
mod reply;
mod routes;
mod status;
mod stream;
mod uploads;
mod workers;

use std::sync::{Arc, Mutex};
use std::time::Duration;

pub(crate) use self::access::Access;
pub(crate) use self::connections::listen;
pub(crate) use self::uploads::Uploads;
pub(crate) use self::workers::Workers;
use crate::service::Data;

/// All that a request can reach. The files and the models are named here, before the first one.
pub(crate) struct Server {
    pub(crate) data: Arc<Data>,
    pub(crate) access: Access,
    pub(crate) uploads: Arc<Uploads>,
    pub(crate) workers: Workers,
    pub(crate) timeout: Duration,
    /// Whether reading English calls no chat model.
    pub(crate) is_free: bool,
    /// With the version of the data that they were made from.
    pub(crate) examples: Mutex<Option<(String, Vec<examples::Example>)>>,
}

//! Which server to call, and within what limits.

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

/// How a [`Client`](crate::Client) is set up. There is no default server.
#[derive(Clone)]
#[non_exhaustive]
pub struct Settings {
    /// The API's base, such as `http://127.0.0.1:8080/v1`. A bare host gets `/v1`.
    pub url: String,
    /// The model's name on that server.
    pub model: String,
    /// The bearer key. It is never printed or stored.
    pub key: Option<String>,
    /// The most requests in flight at once.
    pub concurrency: usize,
    /// The time for one call, retries included.
    pub deadline: Duration,
    /// How often a request is sent again after a passing failure.
    pub retries: u32,
    /// The wait before the first retry. It doubles with each one.
    pub backoff: Duration,
    /// The database of replies, or `None` to keep none.
    pub cache: Option<PathBuf>,
    /// The most calls to send. Replies from the cache are free.
    pub max_calls: Option<u64>,
    /// Count the calls that the cache cannot answer, and send none.
    pub dry_run: bool,
}

impl Settings {
    /// Settings with no key, no cache and no cap on calls.
    pub fn new(url: impl Into<String>, model: impl Into<String>) -> Self {
        Self {
            url: url.into(),
            model: model.into(),
            key: None,
            concurrency: 4,
            deadline: Duration::from_secs(300),
            retries: 5,
            backoff: Duration::from_millis(500),
            cache: None,
            max_calls: None,
            dry_run: false,
        }
    }
}

/// Leaves out the key, and the URL, which may hold one.
impl fmt::Debug for Settings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Settings").field("model", &self.model).finish_non_exhaustive()
    }
}

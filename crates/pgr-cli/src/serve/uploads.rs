//! Bodies on their way in. They hold no place in the queue, so a stalled one keeps nobody waiting.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use axum::body::{Body, Bytes, HttpBody};
use axum::http::StatusCode;
use http_body_util::BodyExt;
use tokio::time::{Instant, timeout, timeout_at};

use super::reply::Reply;

/// A body this small is taken however much memory the others hold.
const SMALL_BYTES: usize = 64 << 10;
/// With more bodies than this under way, connections are about to run out.
const CROWD: usize = 384;
/// While there is a crowd, a body that sends nothing for this long gives way.
const SILENCE: Duration = Duration::from_secs(2);
/// How long the rest of a refused body is read. A client that met a reset would never learn why.
const DRAINING: Duration = Duration::from_secs(5);

pub(crate) struct Uploads {
    pub(super) max_body: usize,
    /// The bytes that all of them may hold.
    room: usize,
    held: AtomicUsize,
    count: AtomicUsize,
}

impl Uploads {
    /// With room for so many `bodies` of the greatest size.
    pub(crate) fn new(max_body: usize, bodies: usize) -> Self {
        Self { max_body, room: max_body.saturating_mul(bodies), held: 0.into(), count: 0.into() }
    }

    pub(super) fn begin(self: &Arc<Self>, body: Body, deadline: Instant) -> Upload {
        self.count.fetch_add(1, Relaxed);
        let seconds = deadline.duration_since(Instant::now()).as_secs_f64().round();
        Upload { all: Arc::clone(self), body, deadline, seconds, len: 0 }
    }

    fn is_crowded(&self) -> bool {
        self.count.load(Relaxed) > CROWD || self.held.load(Relaxed) > (self.room / 2).max(self.max_body)
    }
}

pub(super) struct Upload {
    all: Arc<Uploads>,
    body: Body,
    deadline: Instant,
    seconds: f64,
    len: usize,
}

impl Upload {
    pub(super) async fn whole(mut self) -> Result<Vec<u8>, Reply> {
        let mut whole = Vec::new();
        while let Some(piece) = self.next().await? {
            whole.extend_from_slice(&piece);
        }
        Ok(whole)
    }

    /// The next piece, or `None` at the end.
    pub(super) async fn next(&mut self) -> Result<Option<Bytes>, Reply> {
        self.check_size()?;
        let frame = loop {
            let problem = match timeout_at(self.deadline.min(Instant::now() + SILENCE), self.body.frame())
                .await
            {
                _ if Instant::now() >= self.deadline => {
                    format!("the body did not arrive in {} s", self.seconds)
                }
                Ok(None) => return Ok(None),
                Ok(Some(frame)) => break frame.map_err(|_| Reply::bad_request("the body is cut short"))?,
                Err(_) if self.all.is_crowded() => {
                    "the body stalled while many others were arriving".to_owned()
                }
                Err(_) => continue,
            };
            return Err(Reply::problem(StatusCode::REQUEST_TIMEOUT, problem));
        };
        let piece = frame.into_data().unwrap_or_default();
        self.len += piece.len();
        let held = self.all.held.fetch_add(piece.len(), Relaxed) + piece.len();
        self.check_size()?;
        if held > self.all.room && self.len > SMALL_BYTES {
            let problem = "too many large bodies are arriving; try again, or raise --queue";
            return Err(Reply::problem(StatusCode::SERVICE_UNAVAILABLE, problem));
        }
        Ok(Some(piece))
    }

    fn check_size(&self) -> Result<(), Reply> {
        let limit = self.all.max_body;
        if self.body.size_hint().lower().saturating_add(self.len as u64) <= limit as u64 {
            return Ok(());
        }
        let problem = format!("the body is past the limit of {limit} bytes; send less, or raise --max-body");
        Err(Reply::problem(StatusCode::PAYLOAD_TOO_LARGE, problem))
    }
}

impl Drop for Upload {
    fn drop(&mut self) {
        self.all.count.fetch_sub(1, Relaxed);
        self.all.held.fetch_sub(self.len, Relaxed);
        let mut rest = std::mem::take(&mut self.body);
        if !rest.is_end_stream() {
            tokio::spawn(timeout(DRAINING, async move { while let Some(Ok(_)) = rest.frame().await {} }));
        }
    }
}

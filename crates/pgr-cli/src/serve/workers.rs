//! A bounded queue in front of a bounded number of threads.

use std::sync::Arc;

use axum::http::StatusCode;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, oneshot};

use super::reply::Reply;

pub(crate) struct Workers {
    /// Two for each of the runtime's blocking threads, so that each finds its next request waiting.
    turns: Arc<Semaphore>,
    /// One for each request that may be running or waiting.
    places: Arc<Semaphore>,
    capacity: usize,
}

/// A place in the queue. It is held until the work ends, even if the request has ended first.
pub(super) struct Ticket(OwnedSemaphorePermit);

impl Workers {
    pub(crate) fn new(threads: usize, queue: usize) -> Self {
        let capacity = threads + queue;
        Self {
            turns: Arc::new(Semaphore::new(2 * threads)),
            places: Arc::new(Semaphore::new(capacity)),
            capacity,
        }
    }

    pub(crate) fn capacity(&self) -> usize {
        self.capacity
    }

    pub(super) fn requests(&self) -> usize {
        self.capacity - self.places.available_permits()
    }

    pub(super) fn admit(&self) -> Result<Ticket, Reply> {
        let full = |_| {
            Reply::problem(StatusCode::SERVICE_UNAVAILABLE, "the queue is full; try again, or raise --queue")
        };
        Arc::clone(&self.places).try_acquire_owned().map(Ticket).map_err(full)
    }

    /// For a request that has been admitted once, and must not be refused halfway.
    pub(super) async fn await_place(&self) -> Result<Ticket, Reply> {
        Arc::clone(&self.places).acquire_owned().await.map(Ticket).map_err(|_| lost())
    }

    /// `work` can ask whether its result is still wanted. It is not once this future is dropped.
    pub(super) async fn run<T: Send + 'static>(
        &self,
        ticket: Ticket,
        work: impl FnOnce(&dyn Fn() -> bool) -> Result<T, Reply> + Send + 'static,
    ) -> Result<T, Reply> {
        let turn = Arc::clone(&self.turns).acquire_owned().await;
        let (sender, receiver) = oneshot::channel();
        tokio::task::spawn_blocking(move || {
            if sender.is_closed() {
                return;
            }
            let reply = work(&|| !sender.is_closed());
            drop((ticket.0, turn));
            _ = sender.send(reply);
        });
        receiver.await.map_err(|_| lost())?
    }
}

fn lost() -> Reply {
    Reply::problem(StatusCode::INTERNAL_SERVER_ERROR, "internal error, please report it")
}

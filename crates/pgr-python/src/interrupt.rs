//! Long work that leaves the GIL free and gives way to Ctrl-C.

use std::sync::Arc;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use pyo3::prelude::*;

use crate::errors::raised_by;

const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

/// Runs `work` on a thread of its own, while this one waits for it or for a signal.
///
/// After a signal the result is dropped. `work` can ask whether it is still wanted, to stop between rows.
pub(crate) fn interruptible<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce(&(dyn Fn() -> bool + Sync)) -> Result<T, pgr::Error> + Send + 'static,
) -> PyResult<T> {
    let (sender, mut receiver) = channel();
    let waiter = Arc::new(());
    let watched = Arc::downgrade(&waiter);
    std::thread::Builder::new().spawn(move || _ = sender.send(work(&|| watched.strong_count() > 0)))?;
    loop {
        // A receiver cannot be shared with a closure that runs without the GIL, only lent.
        let lent = &mut receiver;
        match py.detach(move || lent.recv_timeout(SIGNAL_INTERVAL)) {
            Ok(result) => return result.map_err(|error| raised_by(py, &error)),
            Err(RecvTimeoutError::Timeout) => py.check_signals()?,
            Err(RecvTimeoutError::Disconnected) => {
                return Err(raised_by(py, &pgr::Error::Internal("a panic".to_owned())));
            }
        }
    }
}

//! Notices that a server's files have changed, and has them read once they are whole.

mod listing;
mod snapshot;
mod writers;

use std::path::PathBuf;
use std::thread::sleep;
use std::time::{Duration, Instant};

use self::listing::{Listing, Stamps};
use self::snapshot::Snapshot;
use self::writers::Writers;

/// The files are looked at, not subscribed to, since mounted and networked folders send no events.
const GLANCE: Duration = Duration::from_millis(200);
/// Files are read when they have been still for this long.
const STILLNESS: Duration = Duration::from_millis(400);
/// A database or a log that is never still is read after this long.
const PATIENCE: Duration = Duration::from_secs(1);
/// A failure may pass, as a lock does. Trying again takes at most one part in this many of the time.
const RETRY_SHARE: u32 = 10;

pub(crate) struct Follower {
    listing: Listing,
    writers: Writers,
    /// The files as they were when the data in use was read.
    in_use: Snapshot,
}

impl Follower {
    /// Make it before the first reading, so that a change during that is noticed.
    pub(crate) fn new(paths: Vec<PathBuf>) -> Self {
        let (mut listing, mut writers) = (Listing::new(paths), Writers::new());
        let stamps = listing.stamps();
        writers.watch(stamps.keys());
        Self { listing, writers, in_use: Snapshot::of(stamps) }
    }

    /// After each change, tells what `read` made of the files, or why the data in use must stay.
    /// It tells `None` when they are again as they were.
    pub(crate) fn run<T>(
        mut self,
        read: impl Fn() -> Result<T, String>,
        tell: impl Fn(Result<Option<T>, String>),
    ) -> ! {
        loop {
            sleep(GLANCE);
            let stamps = self.glance();
            if !self.in_use.has(&stamps) {
                let read = self.await_reading(stamps, &read, |problem| tell(Err(problem)));
                tell(Ok(read));
            }
        }
    }

    fn glance(&mut self) -> Stamps {
        self.writers.catch_up();
        self.listing.stamps()
    }

    fn await_reading<T>(
        &mut self,
        mut stamps: Stamps,
        read: impl Fn() -> Result<T, String>,
        complain: impl Fn(String),
    ) -> Option<T> {
        let [mut restless_since, mut changed, mut next_try] = [Instant::now(); 3];
        let mut is_still = false;
        loop {
            sleep(GLANCE);
            let (latest, now) = (self.glance(), Instant::now());
            if self.in_use.has(&latest) {
                return None;
            }
            if latest != stamps {
                restless_since = if is_still { now } else { restless_since };
                (stamps, changed, next_try) = (latest, now, now);
            }
            is_still = now - changed >= STILLNESS;
            if now < next_try || !(is_still || now - restless_since >= PATIENCE) {
                continue;
            }
            match self.read_whole(stamps.clone(), is_still, &read) {
                Ok(read) => return Some(read),
                Err(problem) => complain(problem),
            }
            next_try = Instant::now() + GLANCE.max(now.elapsed() * RETRY_SHARE);
        }
    }

    fn read_whole<T>(
        &mut self,
        stamps: Stamps,
        is_still: bool,
        read: impl Fn() -> Result<T, String>,
    ) -> Result<T, String> {
        self.writers.watch(stamps.keys());
        self.writers.catch_up();
        let snapshot = Snapshot::of(stamps);
        snapshot.check_finished(&self.in_use, &self.writers)?;
        if !is_still {
            self.in_use.check_not_rewritten(snapshot.stamps())?;
        }
        let read = read()?;
        snapshot.check_not_rewritten(&self.listing.stamps())?;
        self.in_use = snapshot;
        Ok(read)
    }
}

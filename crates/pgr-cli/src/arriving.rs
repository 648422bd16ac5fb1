//! Standard input as text, while it is still being written.

use std::io::{self, Read};
use std::path::Path;
use std::sync::mpsc::{Receiver, TryRecvError, channel};

use crate::failure::Failure;
use crate::input;

/// The most that is given at once, so that a failure further on is seen soon.
const PIECE_BYTES: usize = 4 << 10;

/// A thread reads ahead, so a text that is too long is refused as soon as it has been written.
pub(crate) struct Arriving {
    read: Receiver<Result<String, Failure>>,
    text: String,
    given: usize,
    has_ended: bool,
}

impl Arriving {
    /// It takes what [`input::text`] does.
    pub(crate) fn start(limit: usize) -> Self {
        let (sender, read) = channel();
        std::thread::spawn(move || {
            if let Err(failure) =
                input::decode(Path::new("-"), io::stdin().by_ref(), limit, |text| _ = sender.send(Ok(text)))
            {
                _ = sender.send(Err(failure));
            }
        });
        Self { read, text: String::new(), given: 0, has_ended: false }
    }

    /// The whole text, if it has all come.
    pub(crate) fn whole(&mut self) -> Result<Option<String>, Failure> {
        self.take_in()?;
        Ok(self.has_ended.then(|| std::mem::take(&mut self.text)))
    }

    /// Waits for more, and gives nothing at the end.
    pub(crate) fn next_piece(&mut self) -> Result<Option<String>, Failure> {
        if self.given == self.text.len() {
            let Ok(text) = self.read.recv() else { return Ok(None) };
            (self.text, self.given) = (text?, 0);
        }
        self.take_in()?;
        let end = self.text.ceil_char_boundary(self.given + PIECE_BYTES);
        Ok(Some(self.text[std::mem::replace(&mut self.given, end)..end].to_owned()))
    }

    fn take_in(&mut self) -> Result<(), Failure> {
        loop {
            match self.read.try_recv() {
                Ok(text) => self.text += &text?,
                Err(stop) => {
                    self.has_ended = stop == TryRecvError::Disconnected;
                    return Ok(());
                }
            }
        }
    }
}

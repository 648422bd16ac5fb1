//! The bound on a reply, and so on the memory that its records take.

use std::cell::Cell;
use std::io;

use pgr::Error;
use serde::Serialize;

pub(crate) struct ReplySize {
    most: usize,
    bytes: Cell<usize>,
}

impl ReplySize {
    pub(crate) fn at_most(most: usize) -> Self {
        Self { most, bytes: Cell::new(0) }
    }

    /// Counts the JSON of one more part.
    pub(crate) fn add(&self, part: &impl Serialize) -> Result<(), Error> {
        let limit = Error::Limit { what: "bytes in a reply; send less at once", limit: self.most };
        serde_json::to_writer(self, part).map_err(|_| limit)
    }
}

impl io::Write for &ReplySize {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.bytes.set(self.bytes.get() + bytes.len());
        if self.bytes.get() > self.most { Err(io::ErrorKind::FileTooLarge.into()) } else { Ok(bytes.len()) }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_parts_of_a_reply_share_its_limit() {
        let size = ReplySize::at_most(10);
        assert!(size.add(&"abc").and_then(|()| size.add(&"def")).is_ok());
        assert!(size.add(&1).unwrap_err().to_string().contains("10 bytes in a reply"));
    }
}

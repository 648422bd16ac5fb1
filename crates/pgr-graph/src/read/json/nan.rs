//! Python writes a missing number as `NaN`, which is not JSON.

use std::io::{self, Read};

/// Passes JSON on with `"" ` for each `NaN`, so that lines and columns keep their numbers.
pub(super) struct WithoutNan<R> {
    bytes: R,
    place: Place,
}

#[derive(Clone, Copy)]
enum Place {
    Outside,
    InString,
    AfterBackslash,
    AfterN,
    AfterNa,
}

impl<R> WithoutNan<R> {
    pub(super) fn new(bytes: R) -> Self {
        Self { bytes, place: Place::Outside }
    }
}

impl<R: Read> Read for WithoutNan<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        use Place::{AfterBackslash, AfterN, AfterNa, InString, Outside};
        let len = self.bytes.read(buffer)?;
        for byte in &mut buffer[..len] {
            (self.place, *byte) = match (self.place, *byte) {
                (Outside, b'N') => (AfterN, b'"'),
                (AfterN, b'a') => (AfterNa, b'"'),
                (AfterNa, b'N') => (Outside, b' '),
                // A bad line may leave a string open.
                (_, b'\n') => (Outside, b'\n'),
                // Any other word must stay a fault, and no JSON has this byte.
                (AfterN | AfterNa, _) => (Outside, 1),
                (Outside, b'"') | (AfterBackslash, _) => (InString, *byte),
                (InString, b'"') => (Outside, b'"'),
                (InString, b'\\') => (AfterBackslash, b'\\'),
                unchanged => unchanged,
            };
        }
        Ok(len)
    }
}

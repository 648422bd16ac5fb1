//! gzip, bzip2 and zstd, told by their first bytes. Parallel compressors write many streams to one file, and
//! all of them are read.

use std::io::{self, BufRead, BufReader, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, DEFAULT_MAX_WINDOW_SIZE, FrameDecoder};

use super::input::{Stream, counted};
use crate::limits;

#[derive(Clone, Copy)]
pub(super) enum Packing {
    Gzip,
    Bzip2,
    Zstd,
}

impl Packing {
    pub(super) fn of(start: &[u8]) -> Option<Self> {
        match start {
            [0x1f, 0x8b, ..] => Some(Self::Gzip),
            [b'B', b'Z', b'h', b'1'..=b'9', 0x31, 0x41, 0x59, ..] => Some(Self::Bzip2),
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Some(Self::Zstd),
            _ => None,
        }
    }

    pub(super) fn unpack(self, bytes: Stream) -> Stream {
        let taken = Arc::new(AtomicU64::new(0));
        let counter = taken.clone();
        let packed = counted(bytes, move |len| _ = counter.fetch_add(len, Ordering::Relaxed));
        let name = match self {
            Self::Gzip => "gzip",
            Self::Bzip2 => "bzip2",
            Self::Zstd => "zstd",
        };
        Box::new(Unpacked { name, bytes: self.decoder(packed), taken, given: 0 })
    }

    /// The same for a caller that bounds the expansion itself.
    pub(super) fn decoder(self, packed: Stream) -> Stream {
        match self {
            Self::Gzip => Box::new(flate2::read::MultiGzDecoder::new(packed)),
            Self::Bzip2 => Box::new(bzip2::read::MultiBzDecoder::new(packed)),
            Self::Zstd => {
                let (packed, frame) = (BufReader::new(packed), FrameDecoder::new());
                Box::new(Zstd { packed, frame, is_in_frame: false })
            }
        }
    }
}

/// Bounds the expansion, and says in an error what was being unpacked.
struct Unpacked<'a> {
    name: &'static str,
    bytes: Stream<'a>,
    taken: Arc<AtomicU64>,
    given: u64,
}

impl Read for Unpacked<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.bytes.read(buffer).map_err(|cause| match cause.kind() {
            _ if cause.raw_os_error().is_some() => cause,
            io::ErrorKind::FileTooLarge => cause,
            _ => io::Error::other(format!("its {} data is damaged or cut short ({cause})", self.name)),
        })?;
        self.given += len as u64;
        if self.given > limits::ARCHIVE.of(self.taken.load(Ordering::Relaxed)) {
            return Err(too_large(limits::past(limits::ARCHIVE.times, "times its size")));
        }
        Ok(len)
    }
}

fn too_large(limit: String) -> io::Error {
    let problem = format!("unpacking it goes {limit}; unpack it first, or pipe it to \"-\"");
    io::Error::new(io::ErrorKind::FileTooLarge, problem)
}

/// The library reads one frame, and leaves its checksum to the caller.
struct Zstd<R> {
    packed: R,
    frame: FrameDecoder,
    is_in_frame: bool,
}

impl<R: BufRead> Zstd<R> {
    fn start_frame(&mut self) -> io::Result<()> {
        match self.frame.reset(&mut self.packed) {
            Ok(()) => self.is_in_frame = true,
            Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame {
                length, ..
            })) => {
                if io::copy(&mut self.packed.by_ref().take(length.into()), &mut io::sink())? < length.into() {
                    return Err(io::ErrorKind::UnexpectedEof.into());
                }
            }
            Err(FrameDecoderError::WindowSizeTooBig { .. }) => {
                return Err(too_large(limits::past(DEFAULT_MAX_WINDOW_SIZE >> 20, "MiB in a zstd window")));
            }
            Err(error) => return Err(io::Error::other(error)),
        }
        Ok(())
    }
}

impl<R: BufRead> Read for Zstd<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            if !self.is_in_frame {
                if self.packed.fill_buf()?.is_empty() {
                    return Ok(0);
                }
                self.start_frame()?;
            } else if self.frame.can_collect() > 0 {
                return self.frame.read(buffer);
            } else if !self.frame.is_finished() {
                let one_block = BlockDecodingStrategy::UptoBlocks(1);
                self.frame.decode_blocks(&mut self.packed, one_block).map_err(io::Error::other)?;
            } else {
                self.is_in_frame = false;
                let stored = self.frame.get_checksum_from_data();
                if stored.is_some() && stored != self.frame.get_calculated_checksum() {
                    return Err(io::Error::other("a checksum fails"));
                }
            }
        }
    }
}

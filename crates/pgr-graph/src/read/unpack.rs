//! gzip, bzip2 and zstd, told by their first bytes. Parallel compressors write many streams to one file, and
//! all of them are read.

use std::io::{self, BufRead, BufReader, Read};

use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

use super::input::Stream;

pub(super) fn for_start(start: &[u8]) -> Option<fn(Stream) -> Stream> {
    Some(match start {
        [0x1f, 0x8b, ..] => |bytes| named("gzip", flate2::read::MultiGzDecoder::new(bytes)),
        [b'B', b'Z', b'h', b'1'..=b'9', 0x31, 0x41, 0x59, ..] => {
            |bytes| named("bzip2", bzip2::read::MultiBzDecoder::new(bytes))
        }
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => |bytes| {
            named(
                "zstd",
                Zstd { packed: BufReader::new(bytes), frame: FrameDecoder::new(), is_in_frame: false },
            )
        },
        _ => return None,
    })
}

fn named<'a>(name: &'static str, unpacked: impl Read + Send + 'a) -> Stream<'a> {
    Box::new(Named { name, unpacked })
}

/// Says in an error what was being unpacked.
struct Named<R> {
    name: &'static str,
    unpacked: R,
}

impl<R: Read> Read for Named<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.unpacked.read(buffer).map_err(|cause| match cause.raw_os_error() {
            Some(_) => cause,
            None => io::Error::other(format!("its {} data is damaged or cut short ({cause})", self.name)),
        })
    }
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

//! From a file's bytes to UTF-8.

use std::io::Read;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;

const NOT_TEXT: [(&[u8], &str); 8] = [
    (&crate::index::MAGIC, "this is an index already; name the graph files that it was built from"),
    (b"\x1f\x8b", "this is compressed with gzip; unpack it first"),
    (b"BZh91AY", "this is compressed with bzip2; unpack it first"),
    (b"\x28\xb5\x2f\xfd", "this is compressed with zstd; unpack it first"),
    (b"\xfd7zXZ", "this is compressed with xz; unpack it first"),
    (b"PK\x03\x04", "this is a workbook or a zip archive; save the graph as CSV, or unpack it"),
    (b"\xff\xfe\0\0", "this is UTF-32; save it as UTF-8"),
    (b"\0\0\xfe\xff", "this is UTF-32; save it as UTF-8"),
];

/// Decodes a stream that begins with `start`. Invalid UTF-8 is passed on, so that the reader can
/// name its line.
pub(super) fn decode<R: Read>(start: &[u8], bytes: R) -> Result<impl Read + use<R>, &'static str> {
    if let Some((_, problem)) = NOT_TEXT.iter().find(|(magic, _)| start.starts_with(magic)) {
        return Err(problem);
    }
    let encoding = if Encoding::for_bom(start).is_some() { None } else { unmarked_encoding(start)? };
    Ok(DecodeReaderBytesBuilder::new().encoding(encoding).utf8_passthru(true).strip_bom(true).build(bytes))
}

/// UTF-16 without a byte-order mark shows as a zero in every other byte.
fn unmarked_encoding(start: &[u8]) -> Result<Option<&'static Encoding>, &'static str> {
    let zeros = |parity: usize| start.iter().skip(parity).step_by(2).filter(|byte| **byte == 0).count();
    let (even, odd) = (zeros(0), zeros(1));
    match (even > start.len() / 4, odd > start.len() / 4) {
        (false, true) if even <= odd / 16 => Ok(Some(UTF_16LE)),
        (true, false) if odd <= even / 16 => Ok(Some(UTF_16BE)),
        _ if even + odd > start.len() / 256 => {
            Err("it contains NUL bytes, so it is neither text nor a whole index")
        }
        _ => Ok(None),
    }
}

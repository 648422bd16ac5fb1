//! From a file's bytes to UTF-8. `encoding_rs` decodes, and `chardetng` tells what is not Unicode.

use std::io::Read;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
use quick_xml::events::Event;

/// A stream as UTF-8.
pub type Decoded<R> = DecodeReaderBytes<R, Vec<u8>>;

/// The detector is slow, so it sees only this much after the first byte that is not ASCII.
const DETECTED_BYTES: usize = 4 << 10;

const NOT_TEXT: [(&[u8], &str); 10] = [
    (&crate::magic::MAGIC, "this is an index; give it alone and by its path, as --graph"),
    (b"\x1f\x8b", "this is compressed with gzip; unpack it, or pipe it to \"-\""),
    (b"BZh91AY&SY", "this is compressed with bzip2; unpack it, or pipe it to \"-\""),
    (b"\x28\xb5\x2f\xfd", "this is compressed with zstd; unpack it, or pipe it to \"-\""),
    (b"\xfd7zXZ", "this is compressed with xz; unpack it, or pipe it to \"-\""),
    (b"PK\x03\x04", "this is a workbook or a zip archive; save the rows as CSV"),
    (b"\xd0\xcf\x11\xe0", "this is an old or encrypted workbook; save it as CSV"),
    (b"PAR1\x15", "this is Parquet; save it as CSV"),
    (b"\xff\xfe\0\0", "this is UTF-32; save it as UTF-8"),
    (b"\0\0\xfe\xff", "this is UTF-32; save it as UTF-8"),
];

/// The encoding of a text that begins with `start`, where it is neither UTF-8 nor told by a byte-order mark.
/// `named` is the user's word for it.
pub fn of(start: &[u8], named: Option<&str>) -> Result<Option<&'static Encoding>, String> {
    if let Some((_, problem)) = NOT_TEXT.iter().find(|(magic, _)| start.starts_with(magic)) {
        return Err((*problem).to_owned());
    }
    let encoding = match named {
        _ if Encoding::for_bom(start).is_some() => None,
        Some(name) => Some(by_name(name).ok_or_else(|| {
            format!("{name:?} is no encoding that pgr knows; try a name such as windows-1252 or shift_jis")
        })?),
        None => unmarked_utf16(start).or_else(|| declared_in_xml(start)),
    };
    Ok(encoding.filter(|encoding| *encoding != encoding_rs::UTF_8))
}

/// Invalid UTF-8 is passed on, so that the reader can name its line.
pub fn decode<R: Read>(bytes: R, encoding: Option<&'static Encoding>) -> Decoded<R> {
    DecodeReaderBytesBuilder::new().encoding(encoding).utf8_passthru(true).strip_bom(true).build(bytes)
}

fn by_name(name: &str) -> Option<&'static Encoding> {
    Encoding::for_label_no_replacement(name.to_ascii_lowercase().replace("latin-", "latin").as_bytes())
}

/// Whether any letter is in UTF-8's form of several bytes. Then a stray byte is damage, and no other encoding.
pub(crate) fn has_multibyte(bytes: &[u8]) -> bool {
    bytes.utf8_chunks().any(|chunk| !chunk.valid().is_ascii())
}

/// Bytes that are not UTF-8 as text, if they are Windows-1252, in which Excel saves Western text.
pub fn as_western(bytes: &[u8]) -> Option<String> {
    let is_western = !has_multibyte(bytes) && detected(bytes) == WINDOWS_1252;
    is_western.then(|| WINDOWS_1252.decode_without_bom_handling(bytes).0.into_owned())
}

fn detected(bytes: &[u8]) -> &'static Encoding {
    let end = bytes.len().min(Encoding::ascii_valid_up_to(bytes) + DETECTED_BYTES);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..end], end == bytes.len());
    // Unless it is told to expect English, it takes a price in pounds for Polish.
    detector.guess(Some(b"uk"), Utf8Detection::Deny)
}

/// UTF-16 without a byte-order mark shows as a zero in every other byte. The libraries tell it only by its mark.
fn unmarked_utf16(start: &[u8]) -> Option<&'static Encoding> {
    let zeros = |parity: usize| start.iter().skip(parity).step_by(2).filter(|byte| **byte == 0).count();
    let (even, odd) = (zeros(0), zeros(1));
    match (even > start.len() / 4, odd > start.len() / 4) {
        (false, true) if even <= odd / 16 => Some(UTF_16LE),
        (true, false) if odd <= even / 16 => Some(UTF_16BE),
        _ => None,
    }
}

/// `<?xml version="1.0" encoding="ISO-8859-1"?>`. An editor that saves such a file as UTF-8 leaves that line.
fn declared_in_xml(start: &[u8]) -> Option<&'static Encoding> {
    let start = Some(start).filter(|start| start.starts_with(b"<?xml"))?;
    let Ok(Event::Decl(declaration)) = quick_xml::Reader::from_reader(start).read_event() else {
        return None;
    };
    let is_utf8 =
        has_multibyte(start) && str::from_utf8(start).err().is_none_or(|error| error.error_len().is_none());
    let declared = by_name(str::from_utf8(&declaration.encoding()?.ok()?).ok()?);
    declared.filter(|encoding| encoding.is_ascii_compatible() && !is_utf8)
}

//! From a file's bytes to UTF-8.

use std::io::Read;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

const NOT_TEXT: [(&[u8], &str); 7] = [
    (&crate::index::MAGIC, "this is an index already; name the graph files that it was built from"),
    (b"\x1f\x8b", "this is compressed twice; unpack it first"),
    (b"\xfd7zXZ", "this is compressed with xz; unpack it, or pipe it to \"-\""),
    (
        b"\xd0\xcf\x11\xe0",
        "this is an old or encrypted workbook; save it as xlsx without a password, or as CSV",
    ),
    (b"PAR1\x15", "this is Parquet; save the graph as CSV"),
    (b"\xff\xfe\0\0", "this is UTF-32; save it as UTF-8"),
    (b"\0\0\xfe\xff", "this is UTF-32; save it as UTF-8"),
];

/// Decodes a stream that begins with `start`. Invalid UTF-8 is passed on, so that the reader can
/// name its line.
pub(super) fn decode<R: Read>(
    start: &[u8],
    bytes: R,
    named: Option<&str>,
) -> Result<impl Read + use<R>, String> {
    if let Some((_, problem)) = NOT_TEXT.iter().find(|(magic, _)| start.starts_with(magic)) {
        return Err((*problem).to_owned());
    }
    let encoding = match named {
        _ if Encoding::for_bom(start).is_some() => None,
        Some(name) => {
            let label = name.to_ascii_lowercase().replace("latin-", "latin");
            let unknown = || {
                format!(
                    "{name:?} is no encoding that pgr knows; try a name such as windows-1252 or shift_jis"
                )
            };
            Some(Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(unknown)?)
        }
        None => unmarked_encoding(start)?,
    };
    let encoding = encoding.filter(|encoding| *encoding != encoding_rs::UTF_8);
    Ok(DecodeReaderBytesBuilder::new().encoding(encoding).utf8_passthru(true).strip_bom(true).build(bytes))
}

/// Whether any letter is in UTF-8's form of several bytes, which other encodings seldom hit by chance.
pub(super) fn has_multibyte(bytes: &[u8]) -> bool {
    bytes.utf8_chunks().any(|chunk| !chunk.valid().is_ascii())
}

/// The bytes as Windows-1252, in which Excel saves Western text, if they look like that: accented letters
/// stand among plain ones. Other scripts have long runs of high bytes.
pub(super) fn as_western(bytes: &[u8]) -> Option<String> {
    let is_western = !has_multibyte(bytes) && bytes.split(u8::is_ascii).all(|run| run.len() <= 3);
    let text = is_western.then(|| WINDOWS_1252.decode_without_bom_handling(bytes).0)?;
    (!text.contains(|c| ('\u{80}'..='\u{9f}').contains(&c))).then(|| text.into_owned())
}

/// Joined files keep a byte-order mark in the middle, and old editors end a file with Ctrl-Z.
pub(super) fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{1a}')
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

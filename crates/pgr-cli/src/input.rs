//! The user's files, where "-" is standard input.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use indicatif::ProgressBar;
use pgr::{Row, Rows};

use crate::failure::Failure;
pub(crate) use crate::file_names::{is_standard_stream, name};
use crate::progress;

/// A reader, and its length if it is a regular file.
fn open(path: &Path) -> io::Result<(Box<dyn Read + Send>, Option<u64>)> {
    if is_standard_stream(path) {
        return Ok((Box::new(io::stdin()), None));
    }
    let file = File::open(path)?;
    let metadata = file.metadata()?;
    if metadata.is_dir() {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    Ok((Box::new(file), metadata.is_file().then_some(metadata.len())))
}

/// The rows of a batch, and a bar that follows the reading of them.
pub(crate) fn rows(
    path: &Path,
) -> Result<(impl Iterator<Item = Result<Row, Failure>> + Send, ProgressBar), Failure> {
    let failed = move |cause| Failure::Read { name: name(path), cause };
    let (reader, length) = open(path).map_err(failed)?;
    let bar = progress::batch(length);
    Ok((Rows::new(bar.wrap_read(reader)).map(move |row| row.map_err(failed)), bar))
}

/// A whole text of at most `limit` bytes, in UTF-8 or in UTF-16 with a byte order mark.
pub(crate) fn text(path: &Path, limit: usize) -> Result<String, Failure> {
    let (mut reader, _) = open(path).map_err(|cause| Failure::Read { name: name(path), cause })?;
    let mut whole = String::new();
    decode(path, &mut reader, limit, |text| whole += &text)?;
    Ok(whole)
}

/// Gives such a text piece by piece, as it can be read. A character is never cut.
pub(crate) fn decode(
    path: &Path,
    reader: &mut dyn Read,
    limit: usize,
    mut take: impl FnMut(String),
) -> Result<(), Failure> {
    let refusal = |problem| Err(Failure::BadFile { name: name(path), problem });
    let (mut decoder, mut bytes, mut total) = (encoding_rs::UTF_8.new_decoder(), vec![0; 64 << 10], 0);
    loop {
        let length = match reader.read(&mut bytes) {
            Err(cause) if cause.kind() == io::ErrorKind::Interrupted => continue,
            read => read.map_err(|cause| Failure::Read { name: name(path), cause })?,
        };
        total += length;
        if total > limit {
            return refusal(format!("past the limit of {limit} bytes"));
        }
        let mut text = String::with_capacity(decoder.max_utf8_buffer_length(length).unwrap_or_default());
        let (_, _, is_malformed) = decoder.decode_to_string(&bytes[..length], &mut text, length == 0);
        if is_malformed || text.contains('\0') {
            return refusal("the text is not UTF-8; save it as UTF-8".to_owned());
        }
        take(text);
        if length == 0 {
            return Ok(());
        }
    }
}

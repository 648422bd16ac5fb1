//! Reads text that has a record on each line with every core: threads take turns to cut a block of whole
//! records from the stream.

use std::io::Read;
use std::sync::Mutex;
use std::thread;

use super::input::{Stream, Text};
use super::reading::Reading;
use super::sink::Sink;
use crate::syntax::encoding;
use crate::syntax::lines::{first_line, last_line_end, line_ends};
use crate::{GraphError, limits, locked};

const BLOCK_BYTES: usize = 512 << 10;

/// Where the last whole record in some bytes ends.
pub(super) type LastEnd<'a> = &'a (dyn Fn(&[u8]) -> Option<usize> + Sync);

/// Gives `parse` each block and the number of its first line. Of several errors, the earliest is returned.
pub(super) fn read(
    file: &Reading,
    text: Text,
    last_end: LastEnd,
    parse: impl Fn(&str, u64, &mut Sink) -> Result<(), GraphError> + Sync,
) -> Result<(), GraphError> {
    read_with(rayon::current_num_threads(), file, text, last_end, parse)
}

/// The same with so many threads. One thread meets the blocks in order.
pub(super) fn read_with(
    threads: usize,
    file: &Reading,
    text: Text,
    last_end: LastEnd,
    parse: impl Fn(&str, u64, &mut Sink) -> Result<(), GraphError> + Sync,
) -> Result<(), GraphError> {
    let is_unicode = text.is_unicode;
    let cutter = Mutex::new(Cutter { bytes: Some(text.bytes), rest: Vec::new(), line: 1 });
    let work = |sink: &mut Sink| {
        let mut block = Vec::new();
        loop {
            let line = {
                let mut cutter = locked(&cutter);
                let line = cutter.line;
                cutter.cut(file, last_end, &mut block).map_err(|error| (line, error))?;
                line
            };
            if block.is_empty() {
                return Ok(());
            }
            sink.move_to(line);
            let parsed = match str::from_utf8(&block) {
                Ok(text) => parse(text, line, sink),
                Err(_) => mend(file, &block, line, is_unicode).and_then(|text| parse(&text, line, sink)),
            };
            parsed.and_then(|()| file.check()).map_err(|error| (line, error))?;
        }
    };
    let work = || file.with_sink(work).inspect_err(|_| locked(&cutter).stop()).err();
    let errors: Vec<(u64, GraphError)> = thread::scope(|scope| {
        let threads: Vec<_> = (0..threads).map(|_| scope.spawn(work)).collect();
        let joined = threads.into_iter().map(|thread| thread.join());
        joined.filter_map(|result| result.unwrap_or_else(|panic| std::panic::resume_unwind(panic))).collect()
    });
    errors.into_iter().min_by_key(|(line, _)| *line).map_or(Ok(()), |(_, error)| Err(error))
}

struct Cutter<'a> {
    bytes: Option<Stream<'a>>,
    /// What was read past the last block.
    rest: Vec<u8>,
    line: u64,
}

impl Cutter<'_> {
    fn stop(&mut self) {
        self.bytes = None;
        self.rest.clear();
    }

    /// Puts the next block in `block`, which is left empty at the end.
    fn cut(&mut self, file: &Reading, last_end: LastEnd, block: &mut Vec<u8>) -> Result<(), GraphError> {
        block.clear();
        block.append(&mut self.rest);
        while let Some(mut bytes) = self.bytes.take() {
            block.reserve(BLOCK_BYTES);
            let read = bytes.by_ref().take(BLOCK_BYTES as u64).read_to_end(block);
            if read.map_err(|cause| GraphError::read(file.path, cause))? < BLOCK_BYTES {
                break;
            }
            // A carriage return at the very end may be half of a line's end.
            let whole = block.strip_suffix(b"\r").unwrap_or(block);
            let mut end = last_end(whole);
            if end.is_none() && block.len() > limits::LINE_BYTES {
                // If there are lines, a quote is open, and the parser will say where.
                let too_long = || GraphError::bad_line(file.path, self.line, limits::too_long("a line"));
                end = Some(last_line_end(whole).ok_or_else(too_long)?);
            }
            self.bytes = Some(bytes);
            if let Some(end) = end {
                self.rest.extend(block.drain(end..));
                break;
            }
        }
        self.line += line_ends(block);
        Ok(())
    }
}

/// A block that is not UTF-8 is either Western text, or has bad lines, which are left blank.
fn mend(file: &Reading, mut block: &[u8], first: u64, is_unicode: bool) -> Result<String, GraphError> {
    if !is_unicode && let Some(text) = encoding::as_western(block) {
        file.note("it is not UTF-8, and was read as Windows-1252; --encoding names another encoding");
        return Ok(text);
    }
    let (mut text, mut line) = (String::new(), first);
    while !block.is_empty() {
        let (end, next) = first_line(block);
        match str::from_utf8(&block[..end]) {
            Ok(whole) => text.push_str(whole),
            Err(_) => {
                file.bad_line(line, "the text is not UTF-8; save the file as UTF-8, or give --encoding")?
            }
        }
        text.push('\n');
        (block, line) = (&block[next..], line + 1);
    }
    Ok(text)
}

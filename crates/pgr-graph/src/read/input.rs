//! From a path to its content: unpacked, and decoded if it is text.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

use super::unpack::Packing;
use super::{is_regular_file, is_standard_input, sqlite};
use crate::progress::Meter;
use crate::syntax::{encoding, lines, pickle};
use crate::{GraphError, ReadOptions, limits};

/// How much of a file is looked at to tell its format.
const SAMPLE_BYTES: usize = 64 << 10;

pub(super) type Stream<'a> = Box<dyn Read + Send + 'a>;

pub(super) enum Content<'a> {
    Workbook(Stream<'a>),
    Parquet(Stream<'a>),
    Pickle(Stream<'a>),
    /// It has `bytes` where SQLite cannot open the path itself.
    Sqlite {
        is_in_wal_mode: bool,
        bytes: Option<Stream<'a>>,
    },
    Text(Text<'a>),
}

pub(super) struct Text<'a> {
    /// In lower case, and that of the file inside any compression.
    pub(super) extension: String,
    /// The start of the text, up to the end of a line.
    pub(super) sample: String,
    /// How many bytes were read for the sample, if there may be more.
    cut_at: Option<usize>,
    /// Whether the sample shows that the text is not in an encoding of one byte a letter.
    pub(super) is_unicode: bool,
    /// The whole text without a byte-order mark. It should be UTF-8.
    pub(super) bytes: Stream<'a>,
}

pub(super) fn open<'a>(
    path: &Path,
    options: &ReadOptions,
    meter: Option<&'a Meter>,
) -> Result<Content<'a>, GraphError> {
    let failed = |cause| GraphError::read(path, cause);
    let stored: Stream = if is_standard_input(path) {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(path).map_err(failed)?)
    };
    let stored = counted(stored, move |len| _ = meter.inspect(|meter| meter.advance(len)));
    let (mut start, mut bytes) = peek(stored).map_err(failed)?;
    let (mut name, packing) = (path, Packing::of(&start));
    if let Some(packing) = packing {
        (start, bytes) = peek(packing.unpack(bytes)).map_err(failed)?;
        name = path.file_stem().map_or(path, Path::new);
    }
    if start.starts_with(sqlite::MAGIC) {
        let bytes = (packing.is_some() || !is_regular_file(path)).then_some(bytes);
        return Ok(Content::Sqlite { is_in_wal_mode: start.get(18) == Some(&2), bytes });
    }
    if start.starts_with(b"PK\x03\x04") {
        return Ok(Content::Workbook(bytes));
    }
    if super::parquet::is_parquet(&start) {
        return Ok(Content::Parquet(bytes));
    }
    if matches!(start[..], [pickle::MARK, 2..=5, ..]) {
        return Ok(Content::Pickle(bytes));
    }
    let encoding = encoding::of(&start, options.encoding.as_deref());
    let decoded = encoding::decode(bytes, encoding.map_err(|problem| GraphError::bad_file(path, problem))?);
    let (sample, bytes) = peek(Box::new(decoded)).map_err(failed)?;
    if let Some(first) = memchr::memchr(0, &sample)
        && memchr::memchr_iter(0, &sample).count() > sample.len() / 256
        && !super::rdf::explains_nul_bytes(&sample)
    {
        let problem = "it holds NUL bytes, so the file is neither text nor a whole index";
        return Err(GraphError::bad_line(path, lines::line_ends(&sample[..first]) + 1, problem));
    }
    Ok(Content::Text(Text::new(extension(name), sample, SAMPLE_BYTES, bytes)))
}

fn extension(name: &Path) -> String {
    name.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

impl<'a> Text<'a> {
    /// A text that is in memory. It is never taken for an archive or a database.
    pub(super) fn held(name: &Path, text: &'a str) -> Self {
        let bytes = text.trim_start_matches('\u{feff}').as_bytes();
        let sample = bytes[..bytes.len().min(SAMPLE_BYTES)].to_vec();
        Self::new(extension(name), sample, SAMPLE_BYTES, Box::new(bytes))
    }

    /// The `sample` is all of the text if it is shorter than `wanted`.
    fn new(extension: String, mut sample: Vec<u8>, wanted: usize, bytes: Stream<'a>) -> Self {
        let is_cut = sample.len() == wanted;
        if is_cut {
            sample.truncate(lines::last_line_end(&sample).unwrap_or(wanted));
        }
        Self {
            extension,
            is_unicode: encoding::has_multibyte(&sample),
            sample: encoding::as_western(&sample)
                .unwrap_or_else(|| String::from_utf8_lossy(&sample).into_owned()),
            cut_at: is_cut.then_some(wanted),
            bytes,
        }
    }

    /// The same file with other content.
    pub(super) fn replaced_by(self, content: Vec<u8>) -> Self {
        let sample = content[..content.len().min(SAMPLE_BYTES)].to_vec();
        Self::new(self.extension, sample, SAMPLE_BYTES, Box::new(Cursor::new(content)))
    }

    /// Takes longer samples until one passes the test, is the whole text, or could hold the longest line.
    pub(super) fn sampled_until(mut self, is_enough: impl Fn(&str) -> bool) -> io::Result<Self> {
        while let Some(len) = self.cut_at.filter(|len| *len <= limits::LINE_BYTES && !is_enough(&self.sample))
        {
            let wanted = (len * 4).min(limits::LINE_BYTES + SAMPLE_BYTES);
            let (sample, bytes) = peek_at(self.bytes, wanted)?;
            self = Self::new(self.extension, sample, wanted, bytes);
        }
        Ok(self)
    }
}

/// The start of a stream, and the whole of it. It never seeks, so pipes can be read.
fn peek(stream: Stream) -> io::Result<(Vec<u8>, Stream)> {
    peek_at(stream, SAMPLE_BYTES)
}

fn peek_at(mut stream: Stream, len: usize) -> io::Result<(Vec<u8>, Stream)> {
    let mut start = Vec::new();
    stream.by_ref().take(len as u64).read_to_end(&mut start)?;
    Ok((start.clone(), Box::new(Cursor::new(start).chain(stream))))
}

/// Tells `count` the length of each read.
pub(super) fn counted<'a>(bytes: Stream<'a>, count: impl Fn(u64) + Send + 'a) -> Stream<'a> {
    struct Counted<'a, F>(Stream<'a>, F);

    impl<F: Fn(u64)> Read for Counted<'_, F> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.0.read(buffer).inspect(|len| self.1(*len as u64))
        }
    }

    Box::new(Counted(bytes, count))
}

//! Tells a batch's format from its start, and reads its rows in that format.

use std::io::{self, BufRead, BufReader, Read};

use pgr_graph::syntax::encoding::{self, Decoded};
use pgr_graph::syntax::lines::is_fence;
use pgr_graph::syntax::pickle::MARK;
use serde_json::Value;

use super::source::{Piece, Source};
use super::table::Header;
use super::{Entry, Fields, benchmarks, either_task, pickle};

/// The format shows within this many lines.
const FIRST_LINES: usize = 10;

pub(super) enum Format<R> {
    Text(Box<Source<Decoded<BufReader<R>>>>, Layout),
    Pickle(std::vec::IntoIter<Entry>),
}

pub(super) enum Layout {
    JsonLines,
    JsonArray { is_inside: bool },
    Table(Header),
    Lines,
    Metaqa,
}

impl<R: Read> Format<R> {
    pub(super) fn of(reader: R) -> io::Result<Self> {
        let mut reader = BufReader::new(reader);
        let start = reader.fill_buf()?;
        if matches!(start, [MARK] | [MARK, 2..=5, ..]) {
            return Ok(Self::Pickle(pickle::entries(reader)?.into_iter()));
        }
        let encoding = encoding::of(start, None).map_err(io::Error::other)?;
        let mut source = Box::new(Source::new(encoding::decode(reader, encoding)));
        let layout = Layout::of(&mut source)?;
        Ok(Self::Text(source, layout))
    }

    pub(super) fn next(&mut self) -> io::Result<Option<Entry>> {
        let (source, layout) = match self {
            Self::Pickle(entries) => return Ok(entries.next()),
            Self::Text(source, layout) => (source, layout),
        };
        while let Some((line, text)) = layout.piece(source)? {
            if let Some(fields) = text.map_or_else(|problem| Some(Err(problem)), |text| layout.fields(&text))
            {
                return Ok(Some((line, fields)));
            }
        }
        Ok(None)
    }
}

impl Layout {
    /// Leaves `source` at the first row.
    fn of(source: &mut Source<impl Read>) -> io::Result<Self> {
        let opening = source.opening()?;
        let lines = (1..).zip(opening.lines().map(str::trim)).filter(|(_, line)| !line.is_empty());
        let lines: Vec<(u64, &str)> = lines.take(FIRST_LINES).collect();
        let first = lines.first().map_or("", |(_, line)| line);
        // A question may start with an entity in square brackets.
        let opens_array = |rest: &str| rest.is_empty() || rest.trim_start().starts_with(['{', '"', ']']);
        if first.strip_prefix('[').is_some_and(opens_array) {
            return Ok(Self::JsonArray { is_inside: false });
        }
        if lines.iter().any(|(_, line)| line.starts_with('{')) {
            return Ok(Self::JsonLines);
        }
        if let Some((number, header)) = Header::among(&lines) {
            // The header is read again, since the opening has no line's leading separators, and may end inside it.
            while let Some((line, text)) = source.line()? {
                if line == number {
                    return Ok(Self::Table(text.ok().and_then(|text| Header::of(&text)).unwrap_or(header)));
                }
            }
        }
        Ok(if benchmarks::is_metaqa(first) { Self::Metaqa } else { Self::Lines })
    }

    fn piece(&mut self, source: &mut Source<impl Read>) -> io::Result<Option<Piece>> {
        match self {
            Self::JsonArray { is_inside } => source.item(is_inside),
            Self::Table(header) => header.row(source),
            Self::JsonLines | Self::Lines | Self::Metaqa => source.line(),
        }
    }

    /// The fields of one piece, or `None` if it is blank or a code fence.
    fn fields(&self, text: &str) -> Option<Result<Fields, String>> {
        let trimmed = Some(text.trim()).filter(|text| !text.is_empty() && !is_fence(text))?;
        Some(match self {
            Self::Table(header) => header.fields(text)?,
            Self::Metaqa => benchmarks::metaqa(trimmed),
            Self::Lines if !trimmed.starts_with('{') => Ok(either_task(trimmed.into())),
            Self::JsonArray { .. } => match serde_json::from_str(trimmed) {
                Ok(text) => Ok(either_task(Value::String(text))),
                Err(_) => object(trimmed, "each item of the array is an object or a string"),
            },
            Self::JsonLines | Self::Lines => object(trimmed, "write one JSON object on each line"),
        })
    }
}

fn object(text: &str, advice: &str) -> Result<Fields, String> {
    match serde_json::from_str(text) {
        Ok(Value::Object(fields)) => Ok(benchmarks::kg_gpt(fields)),
        Ok(_) => Err(format!("not a JSON object; {advice}")),
        Err(error) if error.to_string().starts_with("recursion limit") => {
            Err("past the limit of 127 levels of nesting".to_owned())
        }
        Err(error) => Err(format!("not valid JSON at column {}; {advice}", error.column())),
    }
}

//! One column of a row group, read value by value.

use std::sync::Arc;

use bytes::Bytes;
use parquet::column::reader::{ColumnReader, ColumnReaderImpl, get_column_reader};
use parquet::data_type::DataType;
use parquet::file::metadata::ColumnChunkMetaData;

use super::Fault;
use super::pages::Pages;
use super::spelling::{Meaning, Stored};
use crate::limits;
use crate::read::records::{Kind, Tape};

const BATCH_ROWS: usize = 512;

/// How a value stands in its record.
#[derive(Clone, Copy)]
pub(super) struct Levels {
    /// How many of the optional and repeated fields above it are there.
    pub(super) definition: i16,
    /// The list in which it starts a new item, or 0 if it starts a record.
    pub(super) repetition: i16,
}

pub(super) struct Column {
    reader: ColumnReader,
    meaning: Meaning,
    /// The definition level of a value that is not null.
    full_definition: i16,
    batch: Batch,
    text: String,
    has_left_out: bool,
}

#[derive(Default)]
struct Batch {
    definitions: Vec<i16>,
    repetitions: Vec<i16>,
    values: std::vec::IntoIter<Stored>,
    /// The next of the `len` values and nulls.
    at: usize,
    len: usize,
}

impl Batch {
    fn read<T: DataType>(
        &mut self,
        reader: &mut ColumnReaderImpl<T>,
        stored: impl Fn(T::T) -> Stored,
    ) -> Result<(), Fault> {
        let mut values = Vec::new();
        self.definitions.clear();
        self.repetitions.clear();
        let (definitions, repetitions) = (Some(&mut self.definitions), Some(&mut self.repetitions));
        (.., self.len) = reader.read_records(BATCH_ROWS, definitions, repetitions, &mut values)?;
        (self.values, self.at) = (Vec::from_iter(values.into_iter().map(stored)).into_iter(), 0);
        Ok(())
    }
}

impl Column {
    pub(super) fn open(file: &Arc<Bytes>, chunk: &ColumnChunkMetaData) -> Result<Self, Fault> {
        Ok(Self {
            reader: get_column_reader(chunk.column_descr_ptr(), Box::new(Pages::open(file, chunk)?)),
            meaning: Meaning::of(chunk.column_descr()),
            full_definition: chunk.column_descr().max_def_level(),
            batch: Batch::default(),
            text: String::new(),
            has_left_out: false,
        })
    }

    /// Whether a value had no spelling.
    pub(super) fn has_left_out(&self) -> bool {
        self.has_left_out
    }

    /// Those of the next value, if there is one.
    pub(super) fn levels(&mut self) -> Result<Option<Levels>, Fault> {
        let batch = &mut self.batch;
        if batch.at == batch.len {
            match &mut self.reader {
                ColumnReader::BoolColumnReader(reader) => batch.read(reader, Stored::Flag),
                ColumnReader::Int32ColumnReader(reader) => batch.read(reader, Stored::Int32),
                ColumnReader::Int64ColumnReader(reader) => batch.read(reader, Stored::Int64),
                ColumnReader::Int96ColumnReader(reader) => batch.read(reader, Stored::Int96),
                ColumnReader::FloatColumnReader(reader) => batch.read(reader, Stored::Float),
                ColumnReader::DoubleColumnReader(reader) => batch.read(reader, Stored::Double),
                ColumnReader::ByteArrayColumnReader(reader) => batch.read(reader, Stored::Bytes),
                ColumnReader::FixedLenByteArrayColumnReader(reader) => {
                    batch.read(reader, |bytes| Stored::Bytes(bytes.into()))
                }
            }?;
        }
        let level = |levels: &[i16]| levels.get(batch.at).copied().unwrap_or(0);
        let levels = Levels { definition: level(&batch.definitions), repetition: level(&batch.repetitions) };
        Ok((batch.at < batch.len).then_some(levels))
    }

    pub(super) fn expect_levels(&mut self) -> Result<Levels, Fault> {
        self.levels()?.ok_or_else(too_short)
    }

    /// Passes over the next value, and returns it unless it is null.
    pub(super) fn take(&mut self) -> Result<Option<Stored>, Fault> {
        let is_there = self.expect_levels()?.definition == self.full_definition;
        self.batch.at += 1;
        is_there.then(|| self.batch.values.next().ok_or_else(too_short)).transpose()
    }

    /// The next value as text.
    pub(super) fn spell(&mut self) -> Result<(Kind, &str), Fault> {
        self.text.clear();
        let kind = match self.take()? {
            Some(Stored::Bytes(bytes))
                if bytes.len() > limits::LINE_BYTES && self.meaning == Meaning::Text =>
            {
                return Err(Fault::Refused(limits::too_long("a string")));
            }
            Some(value) => self.meaning.spell(&value, &mut self.text),
            None => Some(Kind::Null),
        };
        self.has_left_out |= kind.is_none();
        Ok((kind.unwrap_or(Kind::Null), &self.text))
    }

    pub(super) fn put(&mut self, tape: &mut Tape) -> Result<(), Fault> {
        let (kind, text) = self.spell()?;
        tape.put(kind, text).map_err(Fault::Refused)
    }
}

fn too_short() -> Fault {
    Fault::Damaged("a column has fewer values than rows".to_owned())
}

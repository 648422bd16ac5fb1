//! Parquet. Its columns are put together into records, which are then read as JSON's are.

mod column;
mod footer;
mod pages;
mod schema;
mod spelling;

use std::io::Read;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use bytes::Bytes;
use parquet::errors::ParquetError;
use parquet::file::metadata::ParquetMetaDataReader;

use self::column::Column;
use self::schema::Schema;
use super::input::Stream;
use super::reading::Reading;
use super::records::{Records, Tape};
use super::sink::Sink;
use crate::{GraphError, limits};

/// No value takes fewer bytes on a tape.
const LEAST_VALUE_BYTES: u64 = 2;

enum Fault {
    Damaged(String),
    /// The file may be whole, but cannot be used.
    Refused(String),
}

impl From<ParquetError> for Fault {
    fn from(error: ParquetError) -> Self {
        match error {
            ParquetError::NYI(what) => Self::Refused(what),
            error => Self::Damaged(error.to_string()),
        }
    }
}

/// Whether a file that starts so is Parquet. The mark is followed by a page or a footer, and neither is text.
pub(super) fn is_parquet(start: &[u8]) -> bool {
    start.starts_with(b"PAR1\x15")
        || ((start.starts_with(b"PAR1") || start.starts_with(b"PARE")) && start.contains(&0))
}

pub(super) fn read(file: &Reading, stream: Stream) -> Result<(), GraphError> {
    // The footer comes last, and a pipe cannot seek.
    let mut bytes = Vec::new();
    let most = limits::RECORD_BYTES as u64 + 1;
    stream.take(most).read_to_end(&mut bytes).map_err(|cause| GraphError::read(file.path, cause))?;
    let (mut records, mut tape) = (Records::default(), Tape::default());
    let read = file.with_sink(|sink| {
        // The library asserts some of what a damaged file gets wrong.
        let read = catch_unwind(AssertUnwindSafe(|| read_rows(bytes.into(), &mut records, &mut tape, sink)));
        read.unwrap_or_else(|_| Err(Fault::Damaged("a page is not what its header says".to_owned())))
    });
    read.map_err(|fault| match fault {
        Fault::Refused(problem) => GraphError::bad_file(file.path, problem),
        Fault::Damaged(cause) => {
            GraphError::bad_file(file.path, format!("this Parquet file is damaged or cut short ({cause})"))
        }
    })?;
    records.finish(&tape, file)
}

fn read_rows(bytes: Bytes, records: &mut Records, tape: &mut Tape, sink: &mut Sink) -> Result<(), Fault> {
    if bytes.len() > limits::RECORD_BYTES {
        return Err(Fault::Refused(limits::too_many_records()));
    }
    if bytes.ends_with(b"PARE") {
        return Err(Fault::Refused("this Parquet file is encrypted; save it without encryption".to_owned()));
    }
    footer::check_depth(&bytes)?;
    let (file, metadata) = (sink.file, ParquetMetaDataReader::new().parse_and_finish(&bytes)?);
    let schema = Schema::new(metadata.file_metadata().schema_descr()).map_err(Fault::Refused)?;
    let groups = metadata.row_groups();
    let total =
        |counts: &mut dyn Iterator<Item = i64>| counts.map(i64::unsigned_abs).fold(0, u64::saturating_add);
    let rows = total(&mut groups.iter().map(|group| group.num_rows()));
    if rows != metadata.file_metadata().num_rows().unsigned_abs() {
        return Err(Fault::Damaged("its counts of rows differ".to_owned()));
    }
    let values = total(&mut groups.iter().flat_map(|group| group.columns()).map(|chunk| chunk.num_values()));
    let (bytes, mut number) = (Arc::new(bytes), 0);
    for group in groups.iter().filter(|group| group.num_rows() > 0 && group.num_columns() > 0) {
        let columns = group.columns().iter().map(|chunk| Column::open(&bytes, chunk));
        let mut columns: Vec<Column> = columns.collect::<Result<_, _>>()?;
        for _ in 0..group.num_rows() {
            let row = tape.next();
            schema.put_record(&mut columns, tape)?;
            number += 1;
            let skip = |problem| file.bad_entry(number, format!("row {number}: {problem}"));
            records.add(tape, row, sink).or_else(skip).map_err(Fault::Refused)?;
            // Triples are not held, so only now is it known whether the counts are too large.
            if !records.are_triples() && rows > limits::TABLE_ROWS as u64 {
                return Err(Fault::Refused(limits::too_many_rows()));
            }
            if !records.are_triples() && values > limits::RECORD_BYTES as u64 / LEAST_VALUE_BYTES {
                return Err(Fault::Refused(limits::too_many_records()));
            }
        }
        for (column, chunk) in columns.iter_mut().zip(group.columns()) {
            if column.levels()?.is_some() {
                return Err(Fault::Damaged("a column has more values than rows".to_owned()));
            }
            if column.has_left_out() {
                let title = chunk.column_path().string();
                file.note(format!("{title:?} holds binary data or the like, which gives no facts"));
            }
        }
    }
    Ok(())
}

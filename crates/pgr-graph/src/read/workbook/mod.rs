//! Excel workbooks. Each visible sheet is a table.

mod formats;
mod merges;

use std::cell::RefCell;
use std::fmt::Display;
use std::io::{self, Cursor, Read};

use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx};

use self::formats::Format;
use self::merges::Merges;
use super::conventions::DecimalMark;
use super::input::Stream;
use super::reading::Reading;
use super::rows::{Grid, Source};
use super::sink::Sink;
use super::table::{HEADER_ROWS, Table};
use crate::syntax::fields::Row;
use crate::syntax::lines::is_space;
use crate::{GraphError, limits};

/// Excel's own limit.
const MOST_COLUMNS: usize = 16_384;

/// Lines of text above a table, or on a sheet that holds none.
const MOST_CAPTIONS: usize = 500;

type Workbook = Xlsx<Cursor<Vec<u8>>>;

pub(super) fn read(file: &Reading, mut stream: Stream) -> Result<(), GraphError> {
    let mut bytes = Vec::new();
    stream.read_to_end(&mut bytes).map_err(|cause| GraphError::read(file.path, cause))?;
    if !is_within_limit(&bytes).map_err(|error| unreadable(file, &error))? {
        let limit = limits::past(limits::ARCHIVE.times, "times its size");
        return Err(GraphError::bad_file(file.path, format!("unpacking it goes {limit}; save it as CSV")));
    }
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(|error| unreadable(file, &error))?;
    let mut names = Vec::new();
    for sheet in workbook.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet) {
        match &file.options.sheet {
            Some(wanted) if !wanted.eq_ignore_ascii_case(&sheet.name) => {}
            None if sheet.visible != SheetVisible::Visible => {
                file.note(format!("the hidden sheet {:?} was not read", sheet.name))
            }
            _ => names.push(sheet.name.clone()),
        }
    }
    if let (Some(wanted), []) = (&file.options.sheet, &names[..]) {
        return Err(GraphError::bad_file(
            file.path,
            format!("its sheets are {:?}, which lack {wanted:?}", workbook.sheet_names()),
        ));
    }
    let is_alone = names.len() == 1;
    file.with_sink(|sink| names.iter().try_for_each(|name| read_sheet(&mut workbook, name, is_alone, sink)))
}

/// Unpacks every part to nowhere, since the sizes that an archive declares may be false. That also tests
/// their checksums, which a reader that stops at a sheet's last cell would not reach.
fn is_within_limit(bytes: &[u8]) -> zip::result::ZipResult<bool> {
    let (mut archive, mut room) =
        (zip::ZipArchive::new(Cursor::new(bytes))?, limits::ARCHIVE.of(bytes.len() as u64));
    for part in 0..archive.len() {
        room -= io::copy(&mut archive.by_index(part)?.take(room), &mut io::sink())?;
    }
    Ok(room > 0)
}

fn unreadable(file: &Reading, error: &impl Display) -> GraphError {
    GraphError::bad_file(
        file.path,
        format!(
            "this is a zip archive but no readable xlsx workbook ({error}); unpack it, or save it as xlsx"
        ),
    )
}

fn read_sheet(
    workbook: &mut Workbook,
    name: &str,
    is_alone: bool,
    sink: &mut Sink,
) -> Result<(), GraphError> {
    let (file, place) = (sink.file, format!("sheet {name:?}: "));
    let advice = if is_alone { "" } else { "; --sheet NAME reads one sheet alone" };
    let mut merges =
        Merges::new(workbook.merge_cells_by_sheet_name(name).map_err(|error| unreadable(file, &error))?);
    let mut cells = workbook.worksheet_cells_reader(name).map_err(|error| unreadable(file, &error))?;
    let codes = cells.styles().iter().map(|style| style.number_format.as_ref());
    let formats: Vec<Format> =
        codes.map(|code| code.map_or(Format::Plain, |code| Format::of(&code.format_code))).collect();
    // Cells are streamed: a grid would take memory for every empty cell before a distant one.
    let mut cells = std::iter::from_fn(move || cells.next_cell_with_style_id().transpose()).fuse();
    // The line and column of each cell such as `#N/A`, until it is known whether that makes a bad line.
    let errors = RefCell::new(Vec::new());
    let mut current: Option<Row> = None;
    let mut next_row = || -> Result<Option<Row<'static>>, GraphError> {
        for cell in cells.by_ref() {
            let (cell, style) = cell.map_err(|error| unreadable(file, &error))?;
            let (line, column) = (u64::from(cell.get_position().0) + 1, cell.get_position().1 as usize);
            let format = formats.get(style).unwrap_or(&Format::Plain);
            let Some(text) =
                text(cell.get_value(), format, file.options.decimal_comma).filter(|_| column < MOST_COLUMNS)
            else {
                errors.borrow_mut().push((line, column + 1));
                continue;
            };
            if text.len() > limits::LINE_BYTES {
                return Err(GraphError::bad_line(
                    file.path,
                    line,
                    format!("{place}{}", limits::too_long("a cell")),
                ));
            }
            if !text.is_empty() {
                let finished = current.take_if(|row| row.line != line);
                let fields = &mut current.get_or_insert_with(|| Row { line, fields: Vec::new() }).fields;
                fields.resize(fields.len().max(column + 1), "".into());
                fields[column] = text.into();
                if finished.is_some() {
                    return Ok(finished);
                }
            }
        }
        Ok(current.take())
    };
    let mut rows = std::iter::from_fn(|| next_row().transpose()).filter_map(|mut row| {
        if let Ok(row) = &mut row
            && merges.fill(row)
        {
            file.note(format!("{place}line {} was taken for a heading or a note, and is no row", row.line));
            return None;
        }
        Some(row)
    });
    let (mut first, mut captions) = (Vec::<Row>::new(), 0);
    for row in rows.by_ref() {
        let row = row?;
        captions += usize::from(captions == first.len() && captions < MOST_CAPTIONS && row.filled() == 1);
        first.push(row);
        if first.len() == captions + 2 * HEADER_ROWS {
            break;
        }
    }
    if captions > 0 && captions == first.len() {
        file.note(format!("{place}it holds lines of text and no table, and was not read"));
        return Ok(());
    }
    // A table need not start in column A, and a sheet does not store the empty cells at a row's end.
    let margin = first.iter().filter_map(|row| row.fields.iter().position(|field| !field.is_empty())).min();
    let (Some(margin), Some(width)) = (margin, first.iter().map(|row| row.fields.len()).max()) else {
        return Ok(());
    };
    let aligned = |mut row: Row<'static>| {
        row.fields.resize(row.fields.len().max(width), "".into());
        // Anything in the margin lands past the last column, where it makes a bad line.
        row.fields.rotate_left(margin);
        row
    };
    let first: Vec<Row> = first.into_iter().map(aligned).collect();
    let table = Table::find(&first, file).map_err(|(line, problem)| {
        GraphError::bad_line(file.path, line, format!("{place}{problem}{advice}"))
    })?;
    table.report(&first, file, &place);
    let name = if is_alone { file.stem() } else { name.to_owned() };
    let mut grid = table.grid(Source {
        name,
        place: place.clone(),
        stores_numbers: true,
        is_sparse: true,
        ..Source::default()
    });
    if grid.is_none() {
        sink.decimal_mark = DecimalMark::of(file, &first, false);
    }
    let has_grid = grid.is_some();
    let report_errors = || {
        errors.borrow_mut().drain(..).try_for_each(|(line, column)| {
            if has_grid {
                file.note(format!("{place}cells in column {column} hold errors, and have no value"));
                return Ok(());
            }
            file.bad_line(line, format!("{place}the cell in column {column} holds an error"))
        })
    };
    for row in first.into_iter().map(Ok).chain(rows.map(|row| row.map(aligned))) {
        let row = row?;
        report_errors()?;
        let read = match &mut grid {
            Some(grid) => table.fill(&row, grid, file),
            None => table.read(&row, sink),
        };
        if let Err(problem) = read {
            file.bad_line(row.line, format!("{place}{problem}{advice}"))?;
            let refusal = grid.as_ref().map_or(Ok(()), Grid::check);
            refusal.map_err(|problem| GraphError::bad_file(file.path, format!("{place}{problem}")))?;
        }
    }
    grid.into_iter().for_each(|grid| file.add_grid(grid));
    Ok(())
}

/// `None` for a formula's error, such as `#N/A`.
fn text(cell: &DataRef, format: &Format, decimal_comma: bool) -> Option<String> {
    Some(match cell {
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) => format.spell(*number, decimal_comma),
        DataRef::String(text) | DataRef::DurationIso(text) => text.trim_matches(is_space).to_owned(),
        DataRef::DateTimeIso(text) => format.shorten(text.trim_matches(is_space).to_owned()),
        DataRef::SharedString(text) => text.trim_matches(is_space).to_owned(),
        DataRef::Bool(truth) => truth.to_string(),
        DataRef::DateTime(time) => format.shorten(date_or_time(time, format)),
        DataRef::Empty => String::new(),
        DataRef::Error(_) => return None,
    })
}

fn date_or_time(time: &ExcelDateTime, format: &Format) -> String {
    // Excel's days run to 9999. Day 0 is a date only where they start in 1904, and else is a time of day.
    let is_first_day = || format.shows_date() && time.to_ymd_hms_milli().0 == 1904;
    let days = time.as_f64();
    if time.is_duration() || !(0.0..2_958_466.0).contains(&days) || (days < 1.0 && !is_first_day()) {
        let seconds = (time.as_f64().abs() * 86_400.0).round() as u64;
        let sign = if time.as_f64() < 0.0 { "-" } else { "" };
        return format!("{sign}{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    }
    match time.to_ymd_hms_milli() {
        (year, month, day, 0, 0, 0, _) => format!("{year:04}-{month:02}-{day:02}"),
        (year, month, day, hour, minute, second, _) => {
            format!("{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}")
        }
    }
}

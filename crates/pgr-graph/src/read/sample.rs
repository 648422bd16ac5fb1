//! Rows that a live source has sent, read as a file's would be.

use std::path::Path;

use super::reading::{Graphwide, Reading};
use super::rows::{self, Grid, Shape, Source};
use crate::index::{self, Builder};
use crate::{FileReport, GraphError, Index, ReadOptions};

pub(crate) struct Sample {
    pub(crate) source: Source,
    pub(crate) titles: Vec<String>,
    pub(crate) rows: Vec<Vec<String>>,
}

/// The samples as a graph in memory. `name` stands for a file's path in messages.
pub(crate) fn index_samples(
    name: &Path,
    samples: Vec<Sample>,
    options: &ReadOptions,
) -> Result<(Index, Vec<Shape>, FileReport), GraphError> {
    // No row is ever written to disk.
    let options = &ReadOptions { memory: Some(usize::MAX), on_progress: None, ..options.clone() };
    let builder = Builder::new(Default::default(), options);
    let graph = Graphwide::new(&builder, Path::new(""), options);
    let files = [Reading::new(name, 1, &graph)];
    for Sample { source, titles, rows } in samples {
        let mut grid = Grid::new(source, &titles);
        for row in rows {
            let cells = Vec::from_iter(row.iter().map(String::as_str));
            grid.push(&cells, &files[0]).map_err(|problem| GraphError::bad_file(name, problem))?;
        }
        files[0].add_grid(grid);
    }
    let mut shapes = Vec::new();
    let mut catalogue = rows::add_tables(&files, Some(&mut shapes))?;
    let report = files[0].finish("PostgreSQL".to_owned())?;
    builder.number_columns(&mut catalogue);
    let sections = builder.finish(options).map_err(|cause| GraphError::write(name, cause))?;
    sections.add_text(index::CATALOGUE, &serde_json::json!(catalogue).to_string());
    Ok((Index::from_sections(sections, name, options)?, shapes, report))
}

//! Rows that a live source has sent, read as a file's would be.

use std::path::Path;

use super::reading::{Graphwide, Reading};
use super::rows::{self, Grid, Shape, Source};
use crate::gather::Builder;
use crate::{Catalogue, FileReport, GraphError, ReadOptions};

pub(crate) struct Sample {
    pub(crate) source: Source,
    pub(crate) titles: Vec<String>,
    pub(crate) rows: Vec<Vec<String>>,
}

/// Adds the samples' facts to `builder`. `name` stands for a file's path in messages.
pub(crate) fn read_samples(
    name: &Path,
    samples: Vec<Sample>,
    builder: &Builder,
    options: &ReadOptions,
) -> Result<(Catalogue, Vec<Shape>, FileReport), GraphError> {
    let graph = Graphwide::new(builder, Path::new(""), options);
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
    let catalogue = rows::add_tables(&files, Some(&mut shapes))?;
    let report = files[0].finish("PostgreSQL".to_owned())?;
    Ok((catalogue, shapes, report))
}

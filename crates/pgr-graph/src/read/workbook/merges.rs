//! Merged cells, whose value a sheet stores only in the first of them.

use std::collections::BTreeMap;

use calamine::Dimensions;

use crate::syntax::fields::Row;

pub(super) struct Merges {
    /// Those that start further down, the nearest last.
    waiting: Vec<Dimensions>,
    /// Those that reach the current row, by their first column, each with its value.
    open: BTreeMap<usize, (Dimensions, String)>,
    /// The most cells that an earlier row had.
    widest: usize,
}

impl Merges {
    pub(super) fn new(mut regions: Vec<Dimensions>) -> Self {
        regions.sort_by_key(|region| std::cmp::Reverse(region.start));
        Self { waiting: regions, open: BTreeMap::new(), widest: 0 }
    }

    /// Repeats each merged value in the cells that show it. Rows come from the top down. Returns whether the
    /// row is one cell across the table above it, as a heading or a footnote is.
    pub(super) fn fill(&mut self, row: &mut Row) -> bool {
        let line = |position: (u32, u32)| u64::from(position.0) + 1;
        self.open.retain(|_, (region, _)| line(region.end) >= row.line);
        while let Some(region) = self.waiting.pop_if(|region| line(region.start) <= row.line) {
            let value = row.field(region.start.1 as usize);
            if line(region.start) == row.line && !value.is_empty() {
                self.open.insert(region.start.1 as usize, (region, value.to_owned()));
            }
        }
        // A caption, or a title over several columns, is no value for each of them.
        let from_above = self.open.keys().filter(|first| row.field(**first).is_empty()).count();
        let is_under_header = (2..=self.widest).contains(&(row.filled() + from_above));
        for (&first, (region, value)) in &self.open {
            let last = if is_under_header {
                (region.end.1 as usize).min(first + self.widest).max(first)
            } else {
                first
            };
            row.fields.resize(row.fields.len().max(last + 1), "".into());
            for field in row.fields[first..=last].iter_mut().filter(|field| field.is_empty()) {
                *field = value.clone().into();
            }
        }
        let spans_table = |(region, _): &(Dimensions, String)| {
            self.widest >= 2 && region.end.1.saturating_sub(region.start.1) as usize + 1 >= self.widest
        };
        let is_banner = row.filled() == 1 && self.open.values().any(spans_table);
        self.widest = self.widest.max(row.filled());
        is_banner
    }
}

//! The words of a passage that the table has as they stand. The reader is told of them.

use std::ops::Range;

use pgr_english::reader::UnitKind;
use pgr_english::tokenize;
use pgr_graph::{GraphError, name_key};

use super::rows::{NAME_TOKENS, by_name};
use crate::lexicon::words::is_function_word;
use crate::sheet::Sheet;
use crate::table::Passage;

#[derive(Default)]
pub(crate) struct Known {
    /// Rows' whole names.
    pub(crate) names: Vec<Range<usize>>,
    /// Other cells, in any inflection.
    pub(crate) cells: Vec<Range<usize>>,
}

/// Whether the bytes are the whole label of an item, or a whole heading.
fn is_topic(passage: &Passage<'_>, span: &Range<usize>) -> bool {
    match passage.kind {
        UnitKind::Item => passage.fields.iter().any(|[label, _]| label == span),
        kind => kind == UnitKind::Heading && span.len() == passage.text.len(),
    }
}

impl Known {
    /// The longest match wins. A bare number or a small word is left to the reader.
    pub(crate) fn find(sheet: &Sheet, passage: &Passage<'_>) -> Result<Self, GraphError> {
        let (text, mut known, mut start) = (passage.text, Self::default(), 0);
        let tokens = tokenize(text);
        let has_periods = sheet.columns.iter().any(|column| column.is_long_period);
        let periods = if has_periods { super::periods::spans(text) } else { Vec::new() };
        while start < tokens.len() {
            if let Some(period) = periods.iter().find(|period| period.start == tokens[start].span.start) {
                known.cells.push(period.clone());
                start = tokens.partition_point(|token| token.span.start < period.end);
                continue;
            }
            let is_header = passage.kind == UnitKind::Row
                && passage.fields.iter().any(|[label, _]| label.contains(&tokens[start].span.start));
            let ends = (start..tokens.len().min(start + NAME_TOKENS)).rev();
            let is_edge = |at: usize| tokens[at].is_word() && !tokens[at].lower.starts_with('\'');
            let mut next = start + 1;
            for end in ends.filter(|&end| is_edge(start) && is_edge(end)) {
                let span = tokens[start].span.start..tokens[end].span.end;
                let key = name_key(&text[span.clone()]);
                if !key.contains(char::is_alphabetic)
                    || (is_function_word(&key) && !sheet.aliases.contains_key(&key))
                    || text[span.clone()].contains(';')
                {
                    continue;
                } else if !by_name(sheet, &key)?.is_empty()
                    || (is_topic(passage, &span) && sheet.tells_a_row(&key))
                {
                    known.names.push(span);
                } else if !is_header
                    && ((key.len() > 2 && !sheet.columns_with(&key).is_empty()) || sheet.is_taught(&key))
                {
                    known.cells.push(span);
                } else {
                    continue;
                }
                next = end + 1;
                break;
            }
            start = next;
        }
        Ok(known)
    }
}

//! How many edges leave or enter a node.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::Database;
use super::known::Entry;
use super::query::Query;
use super::query::text::{FALSE, all};
use super::table::{Origin, Size};
use crate::live::Asked;
use crate::{Degree, Direction, Graph, NodeId, RelationId, limits};

/// A hub's edges are counted up to this, which is more than may be read.
pub(super) const MOST_COUNTED: u64 = limits::DATABASE_ROWS as u64 + 1;
const MOST_FOR_PLANNING: u64 = 10_000;

impl Database {
    /// For each node, its edges in each of the columns, up to `most`.
    pub(super) fn counts(
        &self,
        nodes: &[NodeId],
        columns: &[(usize, usize)],
        direction: Direction,
        most: u64,
    ) -> Asked<Vec<Vec<u64>>> {
        let entries = self.entries(nodes)?;
        if direction == Direction::Backward {
            return self.entering(&entries, columns, most);
        }
        let leaving = |entry: &Entry, &(number, at): &(usize, usize)| {
            let (table, Entry::Row(row)) = (&self.tables[number], entry) else { return 0 };
            match (row.table == number).then(|| table.cell(&row.cells, at)) {
                Some(Some(text)) => table.columns[at].items(text).len() as u64,
                Some(None) => u64::from(at == table.naming),
                None => 0,
            }
        };
        Ok(entries
            .iter()
            .map(|entry| columns.iter().map(|column| leaving(entry, column)).collect())
            .collect())
    }

    fn entering(
        &self,
        entries: &[Arc<Entry>],
        columns: &[(usize, usize)],
        most: u64,
    ) -> Asked<Vec<Vec<u64>>> {
        let (mut query, mut parts, mut texts) = (Query::new(self), Vec::new(), Vec::new());
        let mut counts = vec![vec![0; columns.len()]; entries.len()];
        for (part, &(number, at)) in columns.iter().enumerate() {
            let table = &self.tables[number];
            let (column, is_naming) = (&table.columns[at], at == table.naming);
            let mut own = self.texts_in(column, entries);
            for ((entry, text), counts) in entries.iter().zip(&mut own).zip(&mut counts) {
                match (&**entry, column.refers) {
                    (Entry::Row(row), Some((target, key))) if row.table == target => {
                        *text = row.cells[key].as_deref()
                    }
                    (Entry::Row(row), _) if is_naming && row.table == number => {
                        counts[part] =
                            table.cell(&row.cells, at).is_none_or(|name| !table.is_name_apart(name)).into();
                    }
                    _ => *text = text.filter(|text| !is_naming || table.is_name_apart(text)),
                }
            }
            if own.iter().any(Option::is_some) {
                let row = query.row(number);
                let (tail, is_there) = query.tail(&row, at)?;
                let is_wanted = |is_row: bool| {
                    let texts = own
                        .iter()
                        .zip(entries)
                        .filter(move |(_, entry)| matches!(***entry, Entry::Row(_)) == is_row);
                    texts.filter_map(|(text, _)| *text)
                };
                for (is_row, is_kind) in [(true, all([])), (false, query.is_cell(&tail)?)] {
                    let filter = all([is_there.clone(), query.is_spelt(&tail, is_wanted(is_row)), is_kind]);
                    let cells = format!(
                        "SELECT {} AS cell FROM {} WHERE {filter} LIMIT {most}",
                        tail.text,
                        tail.source()
                    );
                    let label = 2 * part + usize::from(is_row);
                    parts.extend((filter != FALSE).then(|| {
                        format!("SELECT {label}, cell, count(*) FROM ({cells}) AS cells GROUP BY cell")
                    }));
                }
            }
            texts.push(own);
        }
        let (mut found, mut totals) = (HashMap::new(), HashMap::<usize, u64>::new());
        for [label, text, count] in
            if parts.is_empty() { Vec::new() } else { query.rows(&parts.join(" UNION ALL "))? }
        {
            let read = || Some((label?.parse::<usize>().ok()?, text?, count?.parse::<u64>().ok()?));
            let (label, text, count) = read().ok_or_else(|| self.client.garbled())?;
            *totals.entry(label).or_default() += count;
            found.insert((label, text), count);
        }
        if entries.len() > 1 && totals.values().any(|total| *total == most) {
            let (first, second) = entries.split_at(entries.len() / 2);
            return Ok([self.entering(first, columns, most)?, self.entering(second, columns, most)?].concat());
        }
        for (part, own) in texts.iter().enumerate() {
            for ((text, entry), counts) in own.iter().zip(entries).zip(&mut counts) {
                let label = 2 * part + usize::from(matches!(**entry, Entry::Row(_)));
                counts[part] += text.and_then(|text| found.get(&(label, text.to_owned()))).unwrap_or(&0);
            }
        }
        Ok(counts)
    }

    /// A planner asks this of many nodes and for every column, so it must not scan. A cell's edges from a large
    /// table are estimated from the sample. No verdict rests on them.
    pub(super) fn degrees_of(&self, nodes: &[NodeId]) -> Asked<Vec<Vec<Degree>>> {
        let (mut every, mut counted, mut scales) = (Vec::new(), Vec::new(), HashMap::new());
        let sampled = self.sample.catalogue().into_iter().flat_map(|catalogue| &catalogue.tables);
        for ((number, table), sampled) in self.tables.iter().enumerate().zip(sampled) {
            for (at, column) in table.columns.iter().enumerate() {
                let Some(relation) = column.relation else { continue };
                every.push((number, at));
                let is_scanned = table.size == Size::Large && column.refers.is_none() && at != table.naming;
                if is_scanned || matches!(column.origin, Origin::Class) {
                    let scale = self.catalogue.tables[number].rows / sampled.rows.max(1);
                    scales
                        .entry(relation)
                        .and_modify(|own: &mut u64| *own = scale.min(*own))
                        .or_insert(scale);
                } else {
                    counted.push((number, at));
                }
            }
        }
        let mut sums = vec![BTreeMap::<(RelationId, Direction), u64>::new(); nodes.len()];
        for (direction, columns) in [(Direction::Forward, every), (Direction::Backward, counted)] {
            for (own, counts) in
                sums.iter_mut().zip(self.counts(nodes, &columns, direction, MOST_FOR_PLANNING)?)
            {
                for (&(table, at), edges) in columns.iter().zip(counts).filter(|(_, edges)| *edges > 0) {
                    let relation = self.tables[table].columns[at].relation;
                    relation
                        .into_iter()
                        .for_each(|relation| *own.entry((relation, direction)).or_default() += edges);
                }
            }
        }
        for (own, entry) in sums.iter_mut().zip(self.entries(nodes)?) {
            let Entry::Cell(text, _) = &*entry else { continue };
            for degree in self.sample.degrees(&self.sample.find_spellings(&[text])?.concat())?.concat() {
                if let (Some(scale), Direction::Backward) = (scales.get(&degree.relation), degree.direction) {
                    own.entry((degree.relation, degree.direction)).or_insert(degree.edges * scale.max(&1));
                }
            }
        }
        let degree = |((relation, direction), edges)| Degree { relation, direction, edges };
        Ok(sums.into_iter().map(|own| own.into_iter().map(degree).collect()).collect())
    }
}

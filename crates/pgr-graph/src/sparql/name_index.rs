//! A local index of an endpoint's names, for the look-ups that SPARQL can only do by a scan.
//!
//! It is an ordinary index without the edges. Its only relations are the languages and datatypes, and each
//! leads from a literal to itself, so that the literal can be written as the store has it.

use std::path::Path;

use super::Endpoint;
use super::cell::Cell;
use super::schema::{IS_ENGLISH, Schema};
use super::select::{Select, Server};
use crate::draft::draft_for;
use crate::gather::{Builder, Gatherer};
use crate::index;
use crate::name::is_blank;
use crate::progress::Meter;
use crate::stage::Stage;
use crate::term::Term;
use crate::value::typed_value;
use crate::{Degree, Direction, Graph, GraphError, Index, NodeId, ReadOptions, Relation, Summary};

/// Reads every name and literal of an endpoint once, and writes them to `output` for
/// [`EndpointOptions::names`](crate::EndpointOptions::names).
pub fn build_name_index(url: &str, output: &Path, options: &ReadOptions) -> Result<Summary, GraphError> {
    let server = Server::new(url, &options.endpoint)?;
    let draft = draft_for(output)?;
    let schema = Schema::read(&server, &options.label_properties)?;
    let (builder, meter) =
        (Builder::new(draft.folder().into(), options), Meter::start(options, Stage::Reading, None));
    builder.gather(|gatherer| {
        let is_label = schema.is_only_label();
        for pattern in ["?n ?p ?x".to_owned(), format!("?x ?p ?n . FILTER(!{is_label})")] {
            let pattern = format!("{pattern} FILTER(!isBlank(?n))");
            server.pages(&Select { variables: ["n"], pattern }, usize::MAX, |rows| {
                meter.advance(rows.len() as u64);
                rows.iter().flatten().flatten().for_each(|cell| add_node(cell, gatherer));
            })?;
        }
        for (iri, property) in schema.labels.keys().zip(schema.label_properties()) {
            let pattern = format!("?n {property} ?l . FILTER(isIRI(?n)) {IS_ENGLISH}");
            server.pages(&Select { variables: ["n", "l"], pattern }, usize::MAX, |rows| {
                meter.advance(rows.len() as u64);
                for row in &rows {
                    if let [Some(node), Some(text)] = row
                        && let Some(label) = schema.label(&Cell::iri(iri), text)
                    {
                        gatherer.label(node.term(), label);
                    }
                }
            })?;
        }
        Ok::<(), GraphError>(())
    })?;
    let sections = builder.finish(options).map_err(|cause| GraphError::write(output, cause))?;
    sections.add_text(index::ENDPOINT, &server.client.shown);
    Ok(draft.publish(sections, options)?.summary())
}

fn add_node(cell: &Cell, gatherer: &mut Gatherer) {
    let node = cell.term();
    match (&cell.language, &cell.datatype) {
        _ if is_blank(&cell.value) => {}
        (Some(language), _) => gatherer.edge(node, Term::Text(language), node),
        (None, Some(datatype)) => {
            gatherer.edge(node, Term::Iri(datatype), node);
            typed_value(&cell.value, datatype).into_iter().for_each(|value| gatherer.value(node, value));
        }
        (None, None) => gatherer.node(node),
    }
}

pub(super) fn open(path: &Path, options: &ReadOptions) -> Result<Index, GraphError> {
    let index = Index::open_with(path, options)?;
    match index.text(index::ENDPOINT)? {
        Some(_) => Ok(index),
        None => Err(GraphError::bad_file(
            path,
            "this is not an index of names; make one with `pgr index --names-from URL`",
        )),
    }
}

impl Endpoint {
    /// Adds to each list what `find` finds in the local index, if there is one.
    pub(super) fn add_local(
        &self,
        lists: &mut [Vec<NodeId>],
        find: impl FnOnce(&Index) -> Result<Vec<Vec<NodeId>>, GraphError>,
    ) -> Result<(), GraphError> {
        let Some(names) = &self.names else { return Ok(()) };
        for (list, local) in lists.iter_mut().zip(find(names)?) {
            for (node, degrees) in names.nodes(&local)?.into_iter().zip(names.degrees(&local)?) {
                let is_relation = |iri: &String| self.schema.id(&Cell::iri(iri)).is_some();
                let text = node.spelling;
                let form = |degree: &Degree| match &names.relations()[degree.relation.0 as usize] {
                    Relation { iri: Some(datatype), .. } => {
                        Cell { datatype: Some(datatype.clone()), ..Cell::plain(&text) }
                    }
                    language => Cell::tagged(&text, &language.spelling),
                };
                let cells: Vec<Cell> = match node.iri {
                    Some(iri) if is_relation(&iri) => Vec::new(),
                    Some(iri) => vec![Cell::iri(iri)],
                    None => degrees
                        .iter()
                        .filter(|degree| degree.direction == Direction::Forward)
                        .map(form)
                        .chain([Cell::plain(&text)])
                        .collect(),
                };
                let ids: Vec<NodeId> = cells
                    .iter()
                    .filter(|cell| cell.written().is_some())
                    .filter_map(|cell| self.add(cell))
                    .collect();
                list.extend(ids.first());
            }
        }
        Ok(())
    }

    /// What `find` finds in the local index. Without one, nothing is found.
    pub(super) fn find_locally(
        &self,
        find: impl FnOnce(&Index) -> Result<Vec<NodeId>, GraphError>,
    ) -> Result<Vec<NodeId>, GraphError> {
        let mut lists = [Vec::new()];
        self.add_local(&mut lists, |names| Ok(vec![find(names)?]))?;
        Ok(lists.concat())
    }
}

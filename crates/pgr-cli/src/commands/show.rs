//! `pgr show`

use std::fmt::{self, Display, Formatter};
use std::io::Write;
use std::num::NonZeroUsize;

use clap::Args;
use pgr::Fact;
use pgr::graph::{Direction, Graph, GraphError, NodeId, name_key};
use serde::Serialize;

use crate::Status;
use crate::args::Format;
use crate::failure::{Failure, unless_closed};
use crate::graph::GraphArgs;
use crate::output::Output;
use crate::render::{Plain, style};

const SUGGESTIONS: usize = 5;

#[derive(Args)]
pub(crate) struct ShowArgs {
    /// The entity's spelling, name or IRI
    entity: String,
    #[command(flatten)]
    graph: GraphArgs,
    /// How many facts of each relation to show
    #[arg(long, value_name = "N", default_value = "20")]
    limit: NonZeroUsize,
    /// How to print it
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

#[derive(Serialize)]
struct Entity {
    spelling: String,
    iri: Option<String>,
    names: Vec<String>,
    value: Option<String>,
    facts: Vec<Fact>,
    more: Vec<More>,
}

/// Facts that are past the limit.
#[derive(Serialize)]
struct More {
    relation: String,
    /// Whether the entity is their `head` or their `tail`.
    role: &'static str,
    count: u64,
}

pub(crate) fn run(args: &ShowArgs) -> Result<Status, Failure> {
    let store = args.graph.open()?;
    let (graph, key) = (store.graph(), name_key(&args.entity));
    graph.note_texts(&[&args.entity]);
    let mut nodes = graph.find_spellings(&[&args.entity])?.concat();
    if nodes.is_empty() {
        nodes = graph.find_names(&[&key])?.concat();
    }
    if nodes.is_empty() {
        let (mut near, mut longer) =
            (graph.find_misspelt(&key, SUGGESTIONS)?, graph.find_words(&key, SUGGESTIONS)?);
        longer.retain(|node| !near.contains(node));
        near.extend(longer);
        let near: Vec<String> = graph.nodes(&near)?.into_iter().map(|node| node.spelling).collect();
        let advice = if near.is_empty() { String::new() } else { format!("; it has {}", near.join("; ")) };
        _ = writeln!(anstream::stderr(), "the graph has no \"{}\"{}", Plain(&args.entity), Plain(&advice));
        return Ok(Status::NotSupported);
    }
    let mut output = Output::standard(args.format);
    unless_closed(nodes.into_iter().try_for_each(|node| {
        let entity = describe(graph, node, args.limit.get())?;
        output.print(&entity, &entity)
    }))?;
    Ok(Status::Success)
}

fn describe(graph: &dyn Graph, id: NodeId, limit: usize) -> Result<Entity, GraphError> {
    let (mut triples, mut more) = (Vec::new(), Vec::new());
    for degree in graph.degrees(&[id])?.concat() {
        let edges = graph.edges(&[id], degree.relation, degree.direction, limit)?;
        if degree.edges > limit as u64 {
            more.push(More {
                relation: graph.relations()[degree.relation.0 as usize].spelling.clone(),
                role: if degree.direction == Direction::Forward { "head" } else { "tail" },
                count: degree.edges - limit as u64,
            });
        }
        // A loop is an edge in both directions.
        triples.extend(
            edges.into_iter().filter(|edge| degree.direction == Direction::Forward || edge.head != edge.tail),
        );
    }
    let node = graph.nodes(&[id])?.remove(0);
    let value = node.value.map(|value| value.to_string());
    Ok(Entity {
        spelling: node.spelling,
        iri: node.iri,
        names: node.names,
        value,
        facts: graph.spellings(&triples)?,
        more,
    })
}

impl Display for Entity {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (heading, faint, colour) = (style::HEADING, style::FAINT, style::RELATION);
        writeln!(f, "{heading}{}{heading:#}", Plain(&self.spelling))?;
        let other_names =
            self.names.iter().filter(|name| **name != self.spelling).map(|name| ("also called", name));
        let details = self
            .iri
            .iter()
            .map(|iri| ("IRI", iri))
            .chain(other_names)
            .chain(self.value.iter().map(|value| ("value", value)));
        for (what, detail) in details {
            writeln!(f, "  {faint}{what}: {}{faint:#}", Plain(detail))?;
        }
        for [head, relation, tail] in &self.facts {
            writeln!(f, "  {}  {colour}{}{colour:#}  {}", Plain(head), Plain(relation), Plain(tail))?;
        }
        self.more.iter().try_for_each(|More { relation, role, count }| {
            writeln!(
                f,
                "  {faint}and {count} more as the {role} of {}; raise --limit to see them{faint:#}",
                Plain(relation)
            )
        })
    }
}

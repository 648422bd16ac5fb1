//! Texts to try, made from the data's own facts.
//!
//! A relation may be a noun, a verb or neither, so no sentence would suit all data. The examples are labelled values:
//! a line, a list and a table.

use std::cmp::Reverse;

use pgr::graph::{Direction, Graph, GraphError, Node, NodeId, RelationId};
use pgr::{Verdict, Verifier};
use serde::Serialize;

/// How many relations are looked at, and how many edges of each.
const RELATIONS: usize = 24;
const SAMPLE: usize = 8;
/// How many subjects are tried, how many facts of each, and how many facts and rows an example has.
const SUBJECTS: usize = 3;
const TRIES: usize = 8;
const FIELDS: usize = 3;
const ROWS: usize = 3;
/// What would be markup in a list or a table.
const MARKUP: [char; 11] = ['*', '_', '|', '[', ']', '<', '>', '`', '\\', '#', '~'];

#[derive(Clone, Serialize, schemars::JsonSchema)]
pub(crate) struct Example {
    #[schemars(extend("enum" = ["verify", "ask", "check"]))]
    task: &'static str,
    text: String,
    /// What to call a text of several lines.
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<&'static str>,
}

/// A subject's only value by one relation, and a value that another subject has.
struct Field {
    relation: RelationId,
    label: String,
    value: String,
    other: String,
}

/// If `may_try`, a text is offered only if it gets the result that it was made for.
pub(super) fn draw(verifier: &Verifier, may_try: bool) -> Result<Vec<Example>, GraphError> {
    let maker = Maker { verifier, graph: verifier.graph(), may_try };
    for (subject, name) in maker.subjects()? {
        let fields = maker.fields(subject, &name)?;
        let (Some(first), Some(last)) = (fields.first(), fields.last()) else { continue };
        let documents = [("A list", Some(list(&name, &fields))), ("A table", maker.table(&fields)?)];
        let documents = documents.into_iter().filter_map(|(title, text)| {
            let text = text.filter(|text| maker.has_one_fault(text))?;
            Some(Example { task: "check", text, title: Some(title) })
        });
        let question = format!("{name}, {}?", fields[fields.len() / 2].label);
        let is_answered = !may_try || verifier.ask(&question, &[]).answers.is_some_and(|it| !it.is_empty());
        let lines = [
            Some(("verify", line(&name, first, &first.value))),
            Some(("verify", line(&name, last, &last.other))),
            is_answered.then_some(("ask", question)),
        ];
        let lines = lines.into_iter().flatten().map(|(task, text)| Example { task, text, title: None });
        return Ok(documents.chain(lines).collect());
    }
    Ok(Vec::new())
}

fn line(name: &str, field: &Field, value: &str) -> String {
    format!("{name}, {}: {value}", field.label)
}

/// The fields under their subject's name. The last is wrong.
fn list(name: &str, fields: &[Field]) -> String {
    let items = fields.iter().enumerate().map(|(at, field)| {
        let value = if at + 1 == fields.len() { &field.other } else { &field.value };
        format!("- **{}:** {value}\n", capitalised(&field.label))
    });
    format!("### {name}\n\n{}", String::from_iter(items))
}

struct Maker<'a> {
    verifier: &'a Verifier,
    graph: &'a dyn Graph,
    may_try: bool,
}

impl Maker<'_> {
    /// A few named nodes that have many relations.
    fn subjects(&self) -> Result<Vec<(NodeId, String)>, GraphError> {
        let (count, mut heads) = (self.graph.relations().len(), Vec::new());
        for relation in (0..).map(RelationId).take(count).step_by(count.div_ceil(RELATIONS).max(1)) {
            heads.extend(self.graph.sample(relation, SAMPLE)?.iter().map(|edge| edge.head));
        }
        heads.sort_unstable();
        heads.dedup();
        let mut subjects = Vec::new();
        for ((&head, node), degrees) in
            heads.iter().zip(self.graph.nodes(&heads)?).zip(self.graph.degrees(&heads)?)
        {
            let relations = degrees.iter().filter(|degree| degree.direction == Direction::Forward).count();
            subjects.extend(name(&node).map(|name| (Reverse(relations), name.len(), head, name)));
        }
        subjects.sort();
        Ok(subjects.into_iter().take(SUBJECTS).map(|(.., head, name)| (head, name)).collect())
    }

    /// A few of a subject's fields, each supported as it is and refuted with its other value.
    fn fields(&self, subject: NodeId, name: &str) -> Result<Vec<Field>, GraphError> {
        let mut fields = Vec::new();
        let degrees = self.graph.degrees(&[subject])?.concat();
        for degree in degrees.iter().filter(|degree| degree.direction == Direction::Forward).take(TRIES) {
            let Some(field) = self.field(subject, degree.relation)? else { continue };
            let gives = |value, verdict| {
                !self.may_try
                    || self.verifier.verify(&line(name, &field, value), &[]).verdict == Some(verdict)
            };
            let reads_as_item = || self.has_one_fault(&list(name, std::slice::from_ref(&field)));
            if gives(&field.value, Verdict::Supported)
                && gives(&field.other, Verdict::Refuted)
                && reads_as_item()
            {
                fields.push(field);
            }
            if fields.len() == FIELDS {
                break;
            }
        }
        Ok(fields)
    }

    fn field(&self, subject: NodeId, relation: RelationId) -> Result<Option<Field>, GraphError> {
        let [own] = self.graph.edges(&[subject], relation, Direction::Forward, 2)?[..] else {
            return Ok(None);
        };
        let others = self.graph.sample(relation, SAMPLE)?.into_iter().map(|edge| edge.tail);
        let tails = Vec::from_iter([own.tail].into_iter().chain(others.filter(|&tail| tail != subject)));
        let mut names = self.graph.nodes(&tails)?.into_iter().map(|node| name(&node));
        let value = names.next().flatten().filter(|_| own.tail != subject);
        let other = names.flatten().find(|other| Some(other) != value.as_ref());
        let found = self.label(relation).zip(value.zip(other));
        Ok(found.map(|(label, (value, other))| Field { relation, label, value, other }))
    }

    /// A column's own title if it is plain, or else the relation in words.
    fn label(&self, relation: RelationId) -> Option<String> {
        let column = self.graph.catalogue().and_then(|catalogue| catalogue.column(relation));
        let names = &self.graph.relations()[relation.0 as usize].names;
        column.map(|column| &column.title).into_iter().chain(names).find(|label| is_plain(label)).cloned()
    }

    /// A few subjects that have all these fields. One cell of the last is wrong.
    fn table(&self, fields: &[Field]) -> Result<Option<String>, GraphError> {
        let mut rows: Vec<(String, Vec<Field>)> = Vec::new();
        for edge in self.graph.sample(fields[0].relation, SAMPLE)? {
            let cells = fields.iter().map(|field| self.field(edge.head, field.relation));
            let cells = cells.collect::<Result<Option<Vec<_>>, _>>()?;
            let name = self.graph.nodes(&[edge.head])?.first().and_then(name);
            rows.extend(name.filter(|name| rows.iter().all(|(known, _)| known != name)).zip(cells));
            if rows.len() == ROWS {
                break;
            }
        }
        let [_, .., (_, last)] = &mut rows[..] else { return Ok(None) };
        last[0].value = last[0].other.clone();
        let row = |first: &str, cells: Vec<String>| format!("| {first} | {} |\n", cells.join(" | "));
        let header = row("Name", fields.iter().map(|field| capitalised(&field.label)).collect());
        let rule = row("---", vec!["---".to_owned(); fields.len()]);
        let rows =
            rows.into_iter().map(|(name, cells)| row(&name, cells.into_iter().map(|it| it.value).collect()));
        Ok(Some([header, rule].into_iter().chain(rows).collect()))
    }

    fn has_one_fault(&self, document: &str) -> bool {
        let faults = |records: &mut dyn Iterator<Item = pgr::Record>| {
            let verdicts = records.flat_map(|record| record.findings).map(|finding| finding.verdict);
            Vec::from_iter(verdicts.filter(|&verdict| verdict != Verdict::Supported))
        };
        !self.may_try
            || self.verifier.check(document).is_ok_and(|mut it| faults(&mut it) == [Verdict::Refuted])
    }
}

/// A node's name, if it is short and plain.
fn name(node: &Node) -> Option<String> {
    node.names.first().filter(|name| is_plain(name)).cloned()
}

fn is_plain(text: &str) -> bool {
    (1..=48).contains(&text.len()) && !text.contains(MARKUP) && !text.contains([':', '/', '\n', '\r'])
}

fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

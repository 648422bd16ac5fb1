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
    own: String,
    other: String,
}

impl Field {
    fn value(&self, is_true: bool) -> &str {
        if is_true { &self.own } else { &self.other }
    }
}

/// If `may_try`, a text is offered only if it gets the result that it was made for.
pub(super) fn draw(verifier: &Verifier, may_try: bool) -> Result<Vec<Example>, GraphError> {
    let maker = Maker { verifier, graph: verifier.graph(), may_try };
    let mut best: Option<(String, Vec<Field>)> = None;
    for (subject, name) in maker.subjects()? {
        let (fields, most) =
            (maker.fields(subject, &name)?, best.as_ref().map_or(0, |(_, fields)| fields.len()));
        if fields.len() > most && best.insert((name, fields)).1.len() == FIELDS {
            break;
        }
    }
    let Some((name, fields)) = best else { return Ok(Vec::new()) };

    let values = fields.iter().enumerate().map(|(at, field)| (field, at + 1 < fields.len()));
    let documents = [("A list", Some(list(&name, values))), ("A table", maker.table(&fields)?)];
    let documents = documents.into_iter().filter_map(|(title, text)| {
        let text = text.filter(|text| maker.has_faults(text, 1))?;
        Some(Example { task: "check", text, title: Some(title) })
    });
    let line = |field: &Field, is_true| {
        let (text, verdict) = (
            format!("{name}, {}: {}", field.label, field.value(is_true)),
            if is_true { Verdict::Supported } else { Verdict::Refuted },
        );
        (!may_try || verifier.verify(&text, &[]).verdict == Some(verdict)).then_some(("verify", text))
    };
    let question = |field: &Field| {
        let text = format!("{name}, {}?", field.label);
        (!may_try || verifier.ask(&text, &[]).answers.is_some_and(|it| !it.is_empty()))
            .then_some(("ask", text))
    };
    // Each starts from another field, so that they do not all speak of one.
    let from = |first| fields.iter().cycle().skip(first).take(fields.len());
    let lines = [
        from(0).find_map(|field| line(field, true)),
        from(2).find_map(|field| line(field, false)),
        from(1).find_map(question),
    ];
    let lines = lines.into_iter().flatten().map(|(task, text)| Example { task, text, title: None });
    Ok(documents.chain(lines).collect())
}

/// Fields under their subject's name, each true or not.
fn list<'a>(name: &str, fields: impl IntoIterator<Item = (&'a Field, bool)>) -> String {
    let item = |(field, is_true): (&Field, bool)| {
        format!("- **{}:** {}\n", capitalised(&field.label), field.value(is_true))
    };
    format!("### {name}\n\n{}", String::from_iter(fields.into_iter().map(item)))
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
        let mut degrees = self.graph.degrees(&[subject])?.concat();
        degrees.retain(|degree| degree.direction == Direction::Forward && degree.edges == 1);
        // A table's first columns say most about its rows.
        let tables = self.graph.catalogue().into_iter().flat_map(|catalogue| &catalogue.tables);
        let columns = Vec::from_iter(tables.flat_map(|table| &table.columns).map(|column| column.relation));
        degrees.sort_by_key(|degree| columns.iter().position(|&relation| relation == degree.relation));
        for degree in degrees.iter().take(TRIES) {
            let Some(field) = self.field(subject, degree.relation)? else { continue };
            let is_read =
                |is_true: bool| self.has_faults(&list(name, [(&field, is_true)]), usize::from(!is_true));
            if is_read(true) && is_read(false) {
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
        Ok(found.map(|(label, (value, other))| Field { relation, label, own: value, other }))
    }

    /// A column's own title if it is plain, or else the relation in words.
    fn label(&self, relation: RelationId) -> Option<String> {
        let column = self.graph.catalogue().and_then(|catalogue| catalogue.column(relation));
        let names = &self.graph.relations()[relation.0 as usize].names;
        column
            .map(|column| &column.title)
            .into_iter()
            .chain(names)
            .find(|label| is_plain(label) && !label.contains('.'))
            .cloned()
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
        last[0].own = last[0].other.clone();
        let row = |first: &str, cells: Vec<String>| format!("| {first} | {} |\n", cells.join(" | "));
        let header = row("Name", fields.iter().map(|field| capitalised(&field.label)).collect());
        let rule = row("---", vec!["---".to_owned(); fields.len()]);
        let rows =
            rows.into_iter().map(|(name, cells)| row(&name, cells.into_iter().map(|it| it.own).collect()));
        Ok(Some([header, rule].into_iter().chain(rows).collect()))
    }

    /// Whether so many of the document's facts are refuted, and the others supported.
    fn has_faults(&self, document: &str, faults: usize) -> bool {
        if !self.may_try {
            return true;
        }
        let findings = self.verifier.check(document).into_iter().flatten().flat_map(|record| record.findings);
        let verdicts = Vec::from_iter(findings.map(|finding| finding.verdict));
        let count = |verdict| verdicts.iter().filter(|&&other| other == verdict).count();
        !verdicts.is_empty()
            && count(Verdict::Refuted) == faults
            && count(Verdict::Supported) + faults == verdicts.len()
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

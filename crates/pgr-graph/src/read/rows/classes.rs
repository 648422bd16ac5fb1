//! A graph of triples as tables: one for each class of things, with a column for each relation that they have.
//!
//! Things are of one class if they share an `rdf:type` or, without one, a relation. Those that are only pointed
//! at, as cities often are, get no table: they are the cells of others.

use foldhash::{HashMap, HashSet};

use super::dates::YEAR_TITLES;
use super::title::Title;
use crate::{
    Catalogue, Column, ColumnKind, Direction, Graph, GraphError, Node, NodeId, Reference, RelationId, Table,
    Triple, Value, name_key,
};

/// A graph with more relations or columns than these is an encyclopaedia, and has no tables.
const MOST_RELATIONS: usize = 120;
const MOST_COLUMNS: usize = 200;
/// Edges of each relation whose heads are looked at.
const SAMPLED: usize = 1_000;
const TYPE: [&str; 2] = ["rdf:type", "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"];
/// The vocabularies that describe a graph's schema.
const STANDARD: [&str; 5] = [
    "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "http://www.w3.org/2000/01/rdf-schema#",
    "http://www.w3.org/2002/07/owl#",
    "rdfs:",
    "owl:",
];
/// The classes of everything.
const UNIVERSAL: [&str; 3] = ["thing", "resource", "named individual"];
/// Words of a relation that puts one thing inside another.
const CONTAINS: &str =
    "in within part country region state province county continent located contained broader";

/// The tables of a graph of triples. The first column of each stands for its rows' names.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Classes {
    /// The tables.
    pub catalogue: Catalogue,
    /// More about each.
    pub classes: Vec<Class>,
    /// The relations that lead from a cell to something that holds it, as from a city to its country.
    pub containments: Vec<RelationId>,
}

/// What makes things the rows of one table.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Class {
    /// Its rows in order, or a sample of them.
    pub rows: Vec<NodeId>,
    /// Whether `rows` has them all.
    pub is_whole: bool,
    /// The types of which each row has one. With none, each row has one of the table's relations.
    pub types: Vec<NodeId>,
    /// Whether its rows are roles or events, which a text tells by what they join.
    pub is_nameless: bool,
    /// The relations of which a row may have several.
    pub multiple: Vec<RelationId>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Mark {
    Type(NodeId),
    Relation(RelationId),
}

/// Things that share marks, and their edges by relation.
#[derive(Default)]
struct Group {
    rows: Vec<NodeId>,
    edges: Vec<Vec<Triple>>,
}

struct Survey<'a> {
    graph: &'a dyn Graph,
    typing: Option<RelationId>,
    is_whole: bool,
    groups: Vec<Group>,
    group_of: HashMap<NodeId, usize>,
}

impl Classes {
    /// There are none for an endpoint, or for a graph of very many relations.
    pub fn of(graph: &dyn Graph) -> Result<Option<Self>, GraphError> {
        if graph.learns_values() || graph.relations().len() > MOST_RELATIONS {
            return Ok(None);
        }
        let survey = Survey::of(graph)?;
        let kept = Vec::from_iter((0..survey.groups.len()).filter(|&at| !survey.is_only_cells(at)));
        let mut found = Self::default();
        for &group in &kept {
            let (table, class) = survey.table(&survey.groups[group], &kept)?;
            found.catalogue.tables.push(table);
            found.classes.push(class);
        }
        let relations = survey.groups.iter().flat_map(|group| &group.edges).map(|edges| edges[0].relation);
        found.containments.extend(relations.filter(|&relation| survey.contains(relation)));
        found.containments.sort_unstable();
        found.containments.dedup();
        let columns: usize = found.catalogue.tables.iter().map(|table| table.columns.len()).sum();
        Ok((1..=MOST_COLUMNS).contains(&columns).then_some(found))
    }
}

fn is_standard(identifier: &str) -> bool {
    STANDARD.iter().any(|vocabulary| identifier.starts_with(vocabulary))
}

fn name_of(node: &Node) -> String {
    node.names.first().unwrap_or(&node.spelling).clone()
}

/// Each distinct tail with its number of edges, the commonest first.
fn tallied(edges: &[Triple]) -> Vec<(NodeId, usize)> {
    let mut tails = Vec::from_iter(edges.iter().map(|edge| edge.tail));
    tails.sort_unstable();
    let mut tallied = Vec::from_iter(tails.chunk_by(|a, b| a == b).map(|same| (same[0], same.len())));
    tallied.sort_by_key(|(_, edges)| std::cmp::Reverse(*edges));
    tallied
}

fn heads(edges: &[Triple]) -> usize {
    HashSet::from_iter(edges.iter().map(|edge| edge.head)).len()
}

impl<'a> Survey<'a> {
    fn of(graph: &'a dyn Graph) -> Result<Self, GraphError> {
        let (mut typing, mut relations) = (None, Vec::new());
        for (relation, id) in graph.relations().iter().zip((0..).map(RelationId)) {
            let identifier = relation.iri.as_deref().unwrap_or(&relation.spelling);
            typing = typing.or(TYPE.contains(&identifier).then_some(id));
            relations.extend((typing == Some(id) || !is_standard(identifier)).then_some(id));
        }
        let (mut things, mut is_whole) = (Vec::new(), true);
        for &relation in &relations {
            let sample = graph.sample(relation, SAMPLED)?;
            is_whole &= sample.len() < SAMPLED;
            things.extend(sample.iter().map(|edge| edge.head));
        }
        things.sort_unstable();
        things.dedup();
        let most = 8 * things.len().max(SAMPLED);
        let edges =
            relations.iter().map(|&relation| graph.edges(&things, relation, Direction::Forward, most));
        let edges = edges.collect::<Result<Vec<_>, _>>()?.concat();
        let mut survey = Self { graph, typing, is_whole, groups: Vec::new(), group_of: HashMap::default() };
        survey.group(&things, edges)?;
        Ok(survey)
    }

    fn group(&mut self, things: &[NodeId], mut edges: Vec<Triple>) -> Result<(), GraphError> {
        let is_typing = |edge: &Triple| Some(edge.relation) == self.typing;
        let types = tallied(&Vec::from_iter(edges.iter().copied().filter(is_typing)));
        let types = Vec::from_iter(types.into_iter().map(|(class, _)| class));
        let described: HashMap<_, _> = types.iter().copied().zip(self.graph.nodes(&types)?).collect();
        let is_universal = |class: &Node| UNIVERSAL.contains(&&*name_key(&name_of(class)));
        edges.retain(|edge| !is_typing(edge) || !is_universal(&described[&edge.tail]));
        let is_schema = |class: &Node| is_standard(class.iri.as_deref().unwrap_or(&class.spelling));
        let of_schema = edges.iter().filter(|edge| is_typing(edge) && is_schema(&described[&edge.tail]));
        let of_schema = HashSet::from_iter(of_schema.map(|edge| edge.head));
        edges.retain(|edge| !of_schema.contains(&edge.head));
        let typed = HashSet::from_iter(edges.iter().filter(|edge| is_typing(edge)).map(|edge| edge.head));

        // Each thing points to an earlier one that shares a mark with it.
        let mut leaders = Vec::from_iter(0..things.len());
        let leader = |leaders: &mut [usize], mut at: usize| {
            while leaders[at] != at {
                (leaders[at], at) = (leaders[leaders[at]], leaders[at]);
            }
            at
        };
        let mut first_with = HashMap::default();
        for edge in edges.iter().filter(|edge| is_typing(edge) || !typed.contains(&edge.head)) {
            let Ok(thing) = things.binary_search(&edge.head) else { continue };
            let mark = if is_typing(edge) { Mark::Type(edge.tail) } else { Mark::Relation(edge.relation) };
            let ends = [thing, *first_with.entry(mark).or_insert(thing)].map(|at| leader(&mut leaders, at));
            leaders[ends[0].max(ends[1])] = ends[0].min(ends[1]);
        }
        let mut numbers = HashMap::default();
        for edge in edges {
            let Ok(thing) = things.binary_search(&edge.head) else { continue };
            let number = *numbers.entry(leader(&mut leaders, thing)).or_insert(self.groups.len());
            self.groups.resize_with(numbers.len(), Group::default);
            let group = &mut self.groups[number];
            group.rows.extend(self.group_of.insert(edge.head, number).is_none().then_some(edge.head));
            match group.edges.last_mut().filter(|last| last[0].relation == edge.relation) {
                Some(last) => last.push(edge),
                None => group.edges.push(vec![edge]),
            }
        }
        self.groups.iter_mut().for_each(|group| group.rows.sort_unstable());
        Ok(())
    }

    fn title(&self, relation: RelationId) -> Title {
        Title::new(self.graph.relations()[relation.0 as usize].spelling.clone())
    }

    fn contains(&self, relation: RelationId) -> bool {
        let title = self.title(relation);
        title.has(CONTAINS)
            && title.words.split(' ').all(|word| !word.ends_with("ed") || CONTAINS.contains(word))
    }

    /// Whether others point to its things, and nothing is said of them but their type and what holds them.
    fn is_only_cells(&self, group: usize) -> bool {
        let others = self.groups.iter().enumerate().filter(|(at, _)| *at != group);
        let mut edges = others.flat_map(|(_, other)| other.edges.iter().flatten());
        let mut relations = self.groups[group].edges.iter().map(|edges| edges[0].relation);
        relations.all(|relation| Some(relation) == self.typing || self.contains(relation))
            && edges.any(|edge| self.group_of.get(&edge.tail) == Some(&group))
    }

    fn table(&self, group: &Group, kept: &[usize]) -> Result<(Table, Class), GraphError> {
        let (rows, nodes) = (group.rows.len() as u64, self.graph.nodes(&group.rows)?);
        let typing = group.edges.iter().find(|edges| Some(edges[0].relation) == self.typing);
        let (types, name) = typing.map_or(Ok((Vec::new(), String::new())), |edges| self.types(edges))?;
        let commonest = group.edges.iter().max_by_key(|edges| heads(edges));
        let mut columns = vec![Column {
            title: "name".to_owned(),
            relation: typing.or(commonest).map_or(RelationId(0), |edges| edges[0].relation),
            kind: ColumnKind::Text,
            unit: None,
            samples: nodes.iter().take(3).map(name_of).collect(),
            distinct: rows,
            missing: 0,
            unread: 0,
            reference: None,
        }];
        for edges in &group.edges {
            columns.push(self.column(edges, rows, kept)?);
        }
        let multiple = group.edges.iter().filter(|edges| heads(edges) < edges.len());
        let class = Class {
            rows: group.rows.clone(),
            is_whole: self.is_whole,
            types,
            is_nameless: self.is_nameless(group, &nodes)?,
            multiple: multiple
                .map(|edges| edges[0].relation)
                .filter(|&own| Some(own) != self.typing)
                .collect(),
        };
        Ok((Table { name, rows, naming: 0, columns, series: None }, class))
    }

    /// The fewest types that cover a table's rows, and the name of the first.
    fn types(&self, edges: &[Triple]) -> Result<(Vec<NodeId>, String), GraphError> {
        let mut tallies = tallied(edges);
        let degrees = self.graph.degrees(&Vec::from_iter(tallies.iter().map(|(class, _)| *class)))?;
        // Of two types with the same rows, the one that the graph describes is the nearer.
        let said: HashMap<_, _> = (tallies.iter().zip(degrees))
            .map(|((class, _), own)| {
                (*class, own.iter().filter(|one| one.direction == Direction::Forward).count())
            })
            .collect();
        tallies.sort_by_key(|(class, edges)| std::cmp::Reverse((*edges, said[class])));
        let (mut covered, mut types) = (HashSet::default(), Vec::new());
        for (class, _) in tallies {
            let before = covered.len();
            covered.extend(edges.iter().filter(|edge| edge.tail == class).map(|edge| edge.head));
            types.extend((covered.len() > before).then_some(class));
        }
        let name = self.graph.nodes(&types[..1])?.first().map(name_of).unwrap_or_default();
        Ok((types, name))
    }

    fn column(&self, edges: &[Triple], rows: u64, kept: &[usize]) -> Result<Column, GraphError> {
        let (relation, tails) = (edges[0].relation, tallied(edges));
        let title = self.title(relation);
        let nodes = self.graph.nodes(&Vec::from_iter(tails.iter().take(SAMPLED).map(|(tail, _)| *tail)))?;
        let are_most = |is_so: &dyn Fn(&Node) -> bool| {
            5 * nodes.iter().filter(|node| is_so(node)).count() > 4 * nodes.len()
        };
        let leads_to = |group: &usize| {
            2 * tails.iter().filter(|(tail, _)| self.group_of.get(tail) == Some(group)).count() >= tails.len()
        };
        let reference =
            kept.iter().position(leads_to).map(|table| Reference { table, key: None, is_inferred: false });
        let is_date = |node: &Node| match node.value {
            Some(Value::Number(year)) => {
                title.has(YEAR_TITLES) && node.spelling.len() == 4 && year.fract() == 0.0
            }
            value => value.is_some(),
        };
        let kind = if reference.is_some() {
            ColumnKind::Reference
        } else if are_most(&|node| ["true", "false", "yes", "no"].contains(&&*node.spelling.to_lowercase())) {
            ColumnKind::Flag
        } else if are_most(&is_date) {
            ColumnKind::Date
        } else if title.is_code() {
            ColumnKind::Code
        } else if are_most(&|node| node.value.is_some()) {
            ColumnKind::Quantity
        } else if heads(edges) < edges.len() && Some(relation) != self.typing {
            ColumnKind::List
        } else if tails.len() < edges.len() {
            ColumnKind::Category
        } else {
            ColumnKind::Text
        };
        // The commonest type is the table's own, and tells its rows apart least.
        let skipped = if Some(relation) == self.typing { nodes.len().saturating_sub(3).min(2) } else { 0 };
        Ok(Column {
            unit: title.unit().filter(|_| kind == ColumnKind::Quantity),
            title: title.text,
            relation,
            kind,
            samples: nodes.iter().skip(skipped).take(3).map(name_of).collect(),
            distinct: tails.len() as u64,
            missing: rows.saturating_sub(heads(edges) as u64),
            unread: 0,
            reference,
        })
    }

    /// Whether its things lead to others, and most have only a number or those others' names for a name.
    fn is_nameless(&self, group: &Group, nodes: &[Node]) -> Result<bool, GraphError> {
        let is_outside = |edge: &&Triple| {
            self.group_of.get(&edge.tail).is_some_and(|other| Some(other) != self.group_of.get(&edge.head))
        };
        let edges = Vec::from_iter(group.edges.iter().flatten().filter(is_outside).take(SAMPLED));
        let tails = self.graph.nodes(&Vec::from_iter(edges.iter().map(|edge| edge.tail)))?;
        let is_unnamed = |(edge, tail): &(&&Triple, &Node)| {
            let Ok(row) = group.rows.binary_search(&edge.head) else { return false };
            let own = &nodes[row].spelling;
            let is_numbered =
                !own.contains(' ') && own.contains(char::is_numeric) && nodes[row].iri.is_some();
            is_numbered
                || own.starts_with("_:")
                || (own.len() > tail.spelling.len() && own.contains(&tail.spelling))
        };
        let unnamed =
            HashSet::from_iter(edges.iter().zip(&tails).filter(is_unnamed).map(|(edge, _)| edge.head));
        Ok(5 * unnamed.len() > 4 * HashSet::from_iter(edges.iter().map(|edge| edge.head)).len())
    }
}

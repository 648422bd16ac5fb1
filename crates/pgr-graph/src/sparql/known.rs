//! The nodes that an endpoint has shown so far, and how to ask about each of them again.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::time::{Duration, Instant};

use super::cell::{Cell, Kind};
use crate::name::is_blank;
use crate::term::{Labels, Term};
use crate::value::typed_value;
use crate::wikibase;
use crate::{Degree, Direction, GraphError, Node, NodeId, RelationId, Triple, Value};

/// Replies are forgotten after this long, so that a server that runs for days sees the store change.
const FRESH: Duration = Duration::from_secs(300);
/// They are also forgotten when they hold about this many items.
const MOST_REMEMBERED: usize = 2_000_000;

/// The way to a node that no query can name, such as a blank one.
#[derive(Clone)]
pub(super) struct Route {
    /// Where it starts, in each form that a query may need. With none, it starts anywhere.
    pub(super) start: BTreeSet<String>,
    pub(super) steps: Vec<(RelationId, Direction)>,
}

pub(super) struct Entry {
    pub(super) cell: Cell,
    /// Each way to write it. A literal's text may come with several languages and datatypes.
    pub(super) forms: BTreeSet<String>,
    pub(super) route: Option<Route>,
    pub(super) value: Option<Value>,
}

impl Entry {
    /// Whether it is a blank node that the server numbers anew in each reply, as Fuseki does.
    pub(super) fn is_fleeting(&self) -> bool {
        self.cell.kind == Kind::Blank && is_numbered(&self.cell.value)
    }
}

fn is_numbered(label: &str) -> bool {
    label.strip_prefix(['b', 'r']).is_some_and(|number| number.len() < 8 && number.parse::<u32>().is_ok())
}

#[derive(Default)]
pub(super) struct Replies {
    pub(super) labels: HashMap<NodeId, Labels>,
    pub(super) degrees: HashMap<NodeId, Vec<Degree>>,
    /// Whole lists of far ends.
    pub(super) lists: HashMap<(NodeId, RelationId, Direction), Vec<NodeId>>,
    /// The nodes that are, or are labelled with, a term as written.
    pub(super) found: HashMap<String, Vec<NodeId>>,
    /// By the query's pattern and limit.
    pub(super) triples: HashMap<(String, usize), Vec<Triple>>,
    items: usize,
    since: Option<Instant>,
}

#[derive(Default)]
pub(super) struct Known {
    ids: HashMap<(Kind, String), NodeId>,
    entries: Vec<Entry>,
    valued: Vec<(NodeId, Value)>,
    pub(super) replies: Replies,
    is_wikibase: bool,
}

impl Known {
    pub(super) fn new(is_wikibase: bool) -> Self {
        Self { is_wikibase, ..Self::default() }
    }

    pub(super) fn entry(&self, node: NodeId) -> Result<&Entry, GraphError> {
        usize::try_from(node.0).ok().and_then(|at| self.entries.get(at)).ok_or(GraphError::ForeignId(node.0))
    }

    pub(super) fn id(&self, cell: &Cell) -> Option<NodeId> {
        self.ids.get(&(cell.kind, cell.value.clone())).copied()
    }

    /// The cell's node. An empty literal is none, as in a file.
    pub(super) fn add(&mut self, cell: &Cell, is_virtuoso: bool) -> Option<NodeId> {
        let is_literal = cell.kind == Kind::Literal;
        if is_literal && is_blank(&cell.value) {
            return None;
        }
        let is_fleeting = cell.kind == Kind::Blank && is_numbered(&cell.value);
        let node = self.id(cell).unwrap_or_else(|| {
            let node = NodeId(self.entries.len() as u64);
            let period = || wikibase::period(&cell.value).filter(|_| self.is_wikibase);
            let typed = || typed_value(&cell.value, cell.datatype.as_deref()?).or_else(period);
            let value = is_literal.then(|| typed().or_else(|| Value::parse(&cell.value))).flatten();
            let usual = Cell::texts(&cell.value, is_virtuoso).filter(|_| is_literal);
            let forms = usual.filter_map(|form| form.written()).collect();
            self.entries.push(Entry { cell: cell.clone(), forms, route: None, value });
            self.valued.extend(value.map(|value| (node, value)));
            self.ids.extend((!is_fleeting).then(|| ((cell.kind, cell.value.clone()), node)));
            node
        });
        if cell.written().is_some_and(|form| self.entries[node.0 as usize].forms.insert(form)) {
            // What was said of its other forms is not all that there is.
            if self.replies.degrees.remove(&node).is_some() {
                self.replies.lists.retain(|(near, ..), _| *near != node);
            }
        }
        Some(node)
    }

    /// Notes that one step from `near` leads to `far`, in case that is the only way to it.
    pub(super) fn note_step(&mut self, near: NodeId, step: (RelationId, Direction), far: NodeId) {
        let (near, entry) = (&self.entries[near.0 as usize], &self.entries[far.0 as usize]);
        if !entry.forms.is_empty() || entry.route.as_ref().is_some_and(|route| !route.start.is_empty()) {
            return;
        }
        let from_here = || Route { start: near.forms.clone(), steps: Vec::new() };
        let mut route = near.route.clone().filter(|_| near.forms.is_empty()).unwrap_or_else(from_here);
        if route.start.is_empty() {
            route.steps.clear();
        }
        route.steps.push(step);
        self.entries[far.0 as usize].route = Some(route);
    }

    /// The literals met so far that match a claimed value.
    pub(super) fn matching(&self, claimed: &Value) -> impl Iterator<Item = NodeId> {
        self.valued.iter().filter(|(_, stored)| claimed.matches(stored) == Some(true)).map(|(node, _)| *node)
    }

    pub(super) fn describe(&self, node: NodeId, labels: &Labels) -> Result<Node, GraphError> {
        let entry = self.entry(node)?;
        Ok(match entry.cell.term() {
            Term::Blank(_) => Term::Blank(&format!("_:b{}", node.0)).node(labels.clone(), None),
            term => term.node(labels.clone(), entry.value),
        })
    }

    /// The cache, with room for `items` more.
    pub(super) fn remember(&mut self, items: usize) -> &mut Replies {
        self.replies.items += items;
        self.replies.since.get_or_insert_with(Instant::now);
        &mut self.replies
    }

    /// The cache, emptied if it is old or large.
    pub(super) fn recall(&mut self) -> &Replies {
        if self.replies.items > MOST_REMEMBERED
            || self.replies.since.is_some_and(|since| since.elapsed() > FRESH)
        {
            self.replies = Replies::default();
        }
        &self.replies
    }

    /// Sorts nodes into those that one pattern can bind: the named ones, and those with the same steps.
    pub(super) fn grouped(&self, nodes: &[NodeId]) -> Result<Vec<Group>, GraphError> {
        let mut groups: BTreeMap<_, Vec<Group>> = BTreeMap::new();
        for &node in nodes {
            let entry = self.entry(node)?;
            let (starts, steps) = match entry.route.as_ref().filter(|_| entry.forms.is_empty()) {
                Some(route) => (route.start.clone(), route.steps.clone()),
                None if entry.forms.is_empty() => return Err(GraphError::ForeignId(node.0)),
                None => (entry.forms.clone(), Vec::new()),
            };
            let alike = groups.entry((steps.clone(), starts.is_empty())).or_default();
            match alike.last_mut().filter(|group| group.starts.len() < super::BATCH) {
                Some(group) => {
                    group.starts.extend(starts);
                    group.nodes.insert(node);
                }
                None => alike.push(Group { starts, steps, nodes: BTreeSet::from([node]) }),
            }
        }
        Ok(groups.into_values().flatten().collect())
    }
}

/// Nodes that lie `steps` from `starts`. If there are steps, other nodes may lie there too.
pub(super) struct Group {
    pub(super) starts: BTreeSet<String>,
    pub(super) steps: Vec<(RelationId, Direction)>,
    pub(super) nodes: BTreeSet<NodeId>,
}

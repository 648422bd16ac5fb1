//! All the values that some records have under one key.

use std::borrow::Cow;

use foldhash::HashMap;

use super::{Kind, Node, Tape, is_among};

/// The key of values that have none.
pub(super) const VALUE: &str = "value";

/// More pairs than these are rows.
const MOST_PAIRS: usize = 300;

/// A value and its row.
pub(super) type Placed = (u32, Node);

pub(super) struct Field<'a> {
    pub(super) key: Cow<'a, str>,
    /// In the order of their rows, each of which has at most one.
    pub(super) values: Vec<Placed>,
}

impl Field<'_> {
    pub(super) fn filled<'a>(&'a self, tape: &'a Tape) -> impl Iterator<Item = Node> + Clone + 'a {
        self.values.iter().map(|(_, node)| *node).filter(|node| !tape.is_empty(*node))
    }

    /// Whether it has a value, and each passes the test.
    pub(super) fn is_all(&self, tape: &Tape, test: impl Fn(Node) -> bool) -> bool {
        self.filled(tape).next().is_some() && self.filled(tape).all(test)
    }
}

/// Whether it is a list with an object or a list in it.
pub(super) fn holds_rows(tape: &Tape, node: Node) -> bool {
    tape.kind(node) == Kind::List && tape.items(node).any(|item| tape.is_nested(item))
}

/// Whether it is a list of rows and nothing else.
pub(super) fn is_page(tape: &Tape, node: Node) -> bool {
    holds_rows(tape, node) && tape.items(node).all(|row| tape.is_nested(row) || tape.is_empty(row))
}

/// The rows in a list, and in any pages within it.
pub(super) fn rows_in(tape: &Tape, list: Node, add: &mut dyn FnMut(Node)) {
    for item in tape.items(list).filter(|item| !tape.is_empty(*item)) {
        if is_page(tape, item) { rows_in(tape, item, add) } else { add(item) }
    }
}

/// In the order in which their keys first come. Of a key that an object repeats, the last value counts.
fn grouped<'a>(members: impl Iterator<Item = (&'a str, Placed)>) -> Vec<Field<'a>> {
    let (mut fields, mut positions, mut at) = (Vec::<Field>::new(), HashMap::default(), 0);
    for (key, placed) in members {
        if fields.get(at).is_none_or(|field| field.key != key) {
            at = *positions.entry(key).or_insert(fields.len());
        }
        match fields.get_mut(at) {
            Some(field) => {
                field.values.pop_if(|last| last.0 == placed.0);
                field.values.push(placed);
            }
            None => fields.push(Field { key: key.into(), values: vec![placed] }),
        }
        at += 1;
    }
    fields
}

/// The fields of objects. Any other value is put under [`VALUE`].
pub(super) fn of_objects<'a>(tape: &'a Tape, objects: impl Iterator<Item = Placed>) -> Vec<Field<'a>> {
    grouped(objects.flat_map(|(row, node)| {
        let is_object = tape.kind(node) == Kind::Object;
        let members = tape.members(node).take_while(move |_| is_object);
        members.chain((!is_object).then_some((VALUE, node))).map(move |(key, value)| (key, (row, value)))
    }))
}

/// The fields of rows that are lists. Past the `titles`, they are called by their number.
pub(super) fn of_tuples<'a>(tape: &Tape, tuples: &[Node], titles: &[&'a str]) -> Vec<Field<'a>> {
    let mut fields: Vec<Field> = Vec::new();
    for (row, tuple) in (0..).zip(tuples) {
        for (at, item) in tape.items(*tuple).enumerate().take(crate::limits::RECORD_COLUMNS + 1) {
            if at == fields.len() {
                let title = titles.get(at).filter(|title| !title.is_empty());
                let key = title.map_or_else(|| format!("column {}", at + 1).into(), |title| (*title).into());
                fields.push(Field { key, values: Vec::new() });
            }
            fields[at].values.push((row, item));
        }
    }
    fields
}

/// The fields that lists such as `[{"name": "Weight", "value": "2 kg"}]` spell out. Numbers in a single list
/// are more likely one column.
pub(super) fn of_pairs<'a>(tape: &'a Tape, lists: &[Placed]) -> Option<Vec<Field<'a>>> {
    let pair = |item: Node| {
        let find = |keys: &str| {
            let mut members = tape.members(item).take_while(|_| tape.len(item) == 2);
            members.find(|(key, _)| is_among(&key.to_ascii_lowercase(), keys)).map(|(_, value)| value)
        };
        let name = find("name key label").filter(|name| tape.kind(*name) == Kind::Text)?;
        Some((tape.text(name), find(VALUE)?)).filter(|(name, _)| !name.is_empty())
    };
    let items = || lists.iter().flat_map(|&(row, list)| tape.items(list).map(move |item| (row, item)));
    let is_number = |(_, item)| pair(item).is_some_and(|(_, value)| tape.kind(value) == Kind::Number);
    if items().any(|(_, item)| pair(item).is_none()) || (lists.len() == 1 && items().all(is_number)) {
        return None;
    }
    let fields = grouped(items().filter_map(|(row, item)| pair(item).map(|(key, node)| (key, (row, node)))));
    let kept: usize = fields.iter().map(|field| field.values.len()).sum();
    (kept == items().count()).then_some(fields)
}

/// The same for a list of sections, each a title and such a list: "Body.Weight". A pair may lack its name there.
pub(super) fn of_sections<'a>(tape: &'a Tape, lists: &[Placed]) -> Option<Vec<Field<'a>>> {
    let [(row, list)] = *lists else { return None };
    let of_two = |object: Node, is_wanted: &dyn Fn(&str, Node) -> bool| {
        let mut members =
            tape.members(object).take_while(|_| tape.kind(object) == Kind::Object && tape.len(object) == 2);
        members.find(|(key, node)| is_wanted(&key.to_ascii_lowercase(), *node)).map(|(_, node)| node)
    };
    let mut fields: Vec<Field> = Vec::new();
    for section in tape.items(list) {
        let title = tape.text(of_two(section, &|_, node| tape.kind(node) == Kind::Text)?);
        for pair in tape.items(of_two(section, &|_, node| tape.kind(node) == Kind::List)?) {
            let name = tape.text(of_two(pair, &|key, _| is_among(key, "name key label"))?).trim();
            let value = of_two(pair, &|key, node| key == VALUE && tape.kind(node) == Kind::Text)?;
            let key = format!("{title}.{}", if name.is_empty() { VALUE } else { name });
            let twins = fields.iter().filter(|field| field.key.starts_with(&key)).count();
            let key = if fields.iter().any(|field| field.key == key) {
                format!("{key} {}", twins + 1)
            } else {
                key
            };
            fields.push(Field { key: key.into(), values: vec![(row, value)] });
            if fields.len() > MOST_PAIRS {
                return None;
            }
        }
    }
    (!fields.is_empty()).then_some(fields)
}

/// The titles in a list such as `["name", "age"]` or `[{"name": "age", "type": "int"}]`.
pub(super) fn titles_in(tape: &Tape, list: Node) -> Option<Vec<&str>> {
    let title = |item: Node| {
        let named = tape.members(item).find(|(key, _)| is_among(key, "name label title"));
        let node = named.map_or(item, |(_, name)| name);
        (tape.kind(node) == Kind::Text).then(|| tape.text(node))
    };
    let is_possible = tape.kind(list) == Kind::List && tape.len(list) <= crate::limits::RECORD_COLUMNS;
    is_possible.then(|| tape.items(list).map(title).collect())?
}

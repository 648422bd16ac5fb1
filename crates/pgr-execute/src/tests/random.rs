//! Small dense graphs, and programs with up to three variables and two counts.

use pgr_program::{Program, parse};
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;

use crate::Fact;

pub(super) const RELATIONS: [&str; 3] = ["p", "q", "r"];
pub(super) const NODES: &[&str] = &["a", "a", "b", "b", "c", "d", "e", "f", "2", "1950", "1950-04-01"];

pub(super) fn graph() -> impl Strategy<Value = Vec<Fact>> {
    let fact = (select(NODES), select(&RELATIONS[..]), select(NODES));
    vec(fact.prop_map(|fact| <[_; 3]>::from(fact).map(String::from)), 0..70)
}

fn constant() -> impl Strategy<Value = String> {
    prop_oneof![
        8 => select(NODES).prop_map(|node| format!("'{node}'")),
        1 => select(&["'absent'", "['a', 'd']", "'1950-05-02'"][..]).prop_map(String::from),
    ]
}

/// A constant, ANY, or one of the first `variables` variables.
fn end(variables: usize) -> impl Strategy<Value = String> {
    (constant(), 0..10_usize).prop_map(move |(constant, choice)| match choice {
        0 => "ANY".to_owned(),
        1..=5 if variables > 0 => format!("e{}", choice % variables),
        _ => constant,
    })
}

fn predicate() -> impl Strategy<Value = String> {
    let hop = || select(&["'p'", "'q'", "'r'", "'~p'", "'~q'", "'~r'"][..]).prop_map(String::from);
    let path = vec(hop(), 1..3).prop_map(|hops| format!("({})", hops.join(", ")));
    prop_oneof![2 => hop(), 1 => vec(path, 0..4).prop_map(|paths| format!("[{}]", paths.join(", ")))]
}

fn search(variable: usize) -> impl Strategy<Value = String> {
    (end(variable), predicate(), any::<bool>()).prop_map(move |(source, predicate, is_left)| {
        let (left, right) = if is_left { (source.as_str(), "None") } else { ("None", source.as_str()) };
        format!("e{variable} = SEARCH({left}, {predicate}, {right})")
    })
}

fn comparison() -> impl Strategy<Value = &'static str> {
    select(&["==", "==", "!=", "<", "<=", ">", ">="][..])
}

/// Operators have two operands, so that "the smallest part" has one meaning.
fn expression(names: &'static [&'static str]) -> impl Strategy<Value = String> {
    select(names).prop_map(String::from).prop_recursive(3, 8, 2, |inner| {
        prop_oneof![
            1 => inner.clone().prop_map(|inner| format!("not {inner}")),
            3 => (inner.clone(), select(&["and", "and", "or"][..]), inner).prop_map(|(a, join, b)| format!("({a} {join} {b})")),
        ]
    })
}

fn selection(names: &'static [&'static str]) -> impl Strategy<Value = String> {
    (0..3, option::of(expression(names))).prop_map(|(variable, condition)| match condition {
        Some(condition) => format!("e{variable}, {condition}"),
        None => format!("e{variable}"),
    })
}

const PLAIN: &[&str] = &["e0", "e1", "e2", "m0", "m0", "m1", "m1", "m2", "m2", "v", "u"];
const ONE_COUNT: &[&str] = &["e1", "m0", "m1", "m2", "c0"];
const ALL: &[&str] = &["e0", "e2", "m0", "m0", "m1", "m1", "m2", "m2", "v", "c0", "c1", "u"];

prop_compose! {
    pub(super) fn program()(
        searches in (search(0), search(1), search(2)),
        matches in vec((end(3), predicate(), end(3)), 3),
        value in (0..3, comparison(), end(3)),
        counts in (selection(PLAIN), selection(ONE_COUNT)),
        bounds in (comparison(), 0..4, comparison(), select(&["1", "2", "n0", "e0"][..])),
        is_unchecked in prop::bool::weighted(0.15),
        conclusion in prop_oneof![
            6 => expression(ALL).prop_map(|expression| format!("VERIFY({expression})")),
            2 => selection(ALL).prop_map(|selection| format!("ANSWER({selection})")),
            1 => Just("ANSWER(n1)".to_owned()),
        ],
    ) -> Program {
        let mut lines = Vec::from(<[_; 3]>::from(searches));
        for (at, (left, predicate, right)) in matches.iter().enumerate() {
            lines.push(format!("m{at} = MATCH({left}, {predicate}, {right})"));
        }
        lines.push(format!("v = COMPARE(e{}, '{}', {})", value.0, value.1, value.2.replace("ANY", "1950")));
        lines.push(format!("u = {}", if is_unchecked { "UNCHECKED('words')" } else { "MATCH('a', 'p', 'b')" }));
        lines.push(format!("n0 = COUNT({})\nc0 = COMPARE(n0, '{}', {})", counts.0, bounds.0, bounds.1));
        lines.push(format!("n1 = COUNT({})\nc1 = COMPARE({}, '{}', n1)", counts.1, bounds.3, bounds.2));
        lines.push(conclusion);
        parse(&lines.join("\n")).unwrap()
    }
}

const ROWS: &[&str] = &["a", "b", "c", "d", "e", "f"];

/// Rows that `p` and `q` link, and whose `r` is mostly a number.
pub(super) fn numeric_graph() -> impl Strategy<Value = Vec<Fact>> {
    let value = prop_oneof![
        20 => select(&["0", "2", "3", "3", "7", "2.5", "-1", "1950"][..]),
        1 => select(&["1950-04-01", "x"][..]),
    ];
    let fact = prop_oneof![
        2 => (select(ROWS), select(&["p", "q"][..]), select(ROWS)),
        1 => (select(ROWS), Just("r"), value),
    ];
    vec(fact.prop_map(|fact| <[_; 3]>::from(fact).map(String::from)), 0..36)
}

/// Fills each `{a|b}` of `template` with one of its choices.
fn filled(template: &str, choices: &[usize]) -> String {
    let mut parts = template.split('{');
    let first = parts.next().unwrap().to_owned();
    parts.zip(choices).fold(first, |text, (part, choice)| {
        let (options, rest) = part.split_once('}').unwrap();
        let options = Vec::from_iter(options.split('|'));
        text + options[choice % options.len()] + rest
    })
}

const NUMERIC: &str = "
    e0 = SEARCH(None, {'p'|'q'|['p', 'q']}, {ANY|ANY|'a'})
    e1 = SEARCH(e0, {'r'|'r'|[('p', 'r')]|['r', ('q', 'r')]}, None)
    e2 = SEARCH(None, {'p'|'q'}, {ANY|ANY|e0})
    e3 = SEARCH({e2|e2|e2|e0|'b'|ANY}, 'r', None)
    m0 = MATCH(e0, 'q', {'a'|'b'|ANY|e2})
    m1 = MATCH(e2, {'p'|'q'}, {'c'|ANY})
    m2 = MATCH({e0|e2|'a'|ANY}, 'r', <value>)
    v = COMPARE(e3, '{<|<=|>|>=}', e1)
    w = COMPARE({e1|e3}, <is>, <value>)
    n = COUNT({e1|e2|e3}<if>)
    s = {SUM|MEAN|MEDIAN|LEAST|GREATEST}({e1|e3}<if>)
    k = RANK({e1|e3|s|2}, {e1|e3}, '{highest|lowest}'<if>)
    d = DIFFERENCE({e1|s|k|n}, {e3|s|n|2})
    t = RATIO({d|s|n|e1}, {d|k|n|e3})
    x = PRODUCT({e1|s|n}, {e3|2})
    y = PART({e1|s}, '{year|month}')
    each = EACH(e0, {e1|n|s|x})
    g = {SUM|MEAN|LEAST|GREATEST}(each<if>)
    h = RANK({e1|s|n|2}, each, '{highest|lowest}'<if>)
    a = MISSING({e0|e2|'a'|'absent'}, {'q'|'~p'|'r'|[('p', 'r')]})
    b = CONTAINS({e1|e3}, '{1950|2|x}')
    c4 = COMPARE({x|y|g|g|h|h}, <is>, <value>)
    c0 = COMPARE({s|k|k|d|t}, <is>, <value>)
    c1 = COMPARE({s|k|t}, <is>, {e1|e3|s|3})
    c2 = COMPARE(n, <is>, VALUE({1|2|3}, None, {0|1}))
    c3 = COMPARE(s, '{<|>}', e1)
    {VERIFY(c0)|VERIFY(c1)|VERIFY(c2)|VERIFY(<all>)|VERIFY(<all>)|ANSWER(e0, <all>)|ANSWER(e2, c0)|ANSWER(s)|ANSWER(k)\
    |ANSWER(d)|ANSWER(t)|ANSWER(e0, e1 and not v)|ANSWER(e0, not (m1 and v))|VERIFY(e0 and not (m1 and v))\
    |ANSWER(e0, not (c3 and e2))|VERIFY(c4)|ANSWER(e0, c4)|ANSWER(g)|ANSWER(h)|ANSWER(x)|ANSWER(e0, a)}";

prop_compose! {
    /// A program with every step that calculates.
    pub(super) fn numeric_program()(
        choices in vec(0..840_usize, 96),
        all in expression(&["e0", "m0", "m1", "m2", "v", "w", "c0", "c0", "c1", "c2", "c4", "a", "b"]),
    ) -> Program {
        let template = NUMERIC
            .replace("<value>", "VALUE({0|1|2|3|2.5|1950}, None, {0|0|0.5|1})")
            .replace("<is>", "'{==|!=|<|<=|>|>=}'")
            .replace("<if>", "{|||, m0|, m1|, not m2|, w|, m0 or m1}")
            .replace("<all>", &all);
        parse(&filled(&template, &choices)).unwrap()
    }
}

//! Writes a grounded logical form as a program.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::Range;

use pgr_program::{Comparison, Conclusion, Expression, Operation, Pattern, Predicate, Program, Step};

use crate::lexicon::words::is_function_word;
use crate::rules::logic::{Count, Draft, Edge, Formula, Path, RELATED, Term};
use crate::rules::schema::Schema;

/// `spellings` has a list for each mention.
pub(crate) fn emit(draft: &Draft, schema: &Schema, spellings: &[Vec<String>], source: &str) -> Program {
    let mut emitter = Emitter {
        schema,
        spellings,
        source,
        whole: &draft.formula,
        steps: Vec::new(),
        names: HashMap::new(),
        counters: HashMap::new(),
    };
    let conclusion = match draft.asked {
        Some(asked) => {
            let (variable, condition) = emitter.restricted(asked.variable, &draft.formula);
            match asked.is_count {
                true => Conclusion::Answer {
                    variable: emitter.step("count", Operation::Count { variable, condition }, None),
                    condition: None,
                },
                false => Conclusion::Answer { variable, condition },
            }
        }
        None => Conclusion::Verify(
            emitter.expression(&draft.formula, None).unwrap_or_else(|| emitter.unchecked(source.trim())),
        ),
    };
    Program::new(emitter.steps, conclusion)
}

pub(crate) fn predicate(schema: &Schema, paths: &[Path]) -> Predicate {
    let paths: Vec<Vec<String>> =
        paths.iter().map(|path| path.iter().map(|&role| schema.spell(role)).collect()).collect();
    match &paths[..] {
        [path] if path.len() == 1 => Predicate::Phrase(path[0].clone()),
        _ => Predicate::Paths(paths),
    }
}

struct Emitter<'a> {
    schema: &'a Schema,
    spellings: &'a [Vec<String>],
    source: &'a str,
    whole: &'a Formula,
    steps: Vec<Step>,
    /// The variables that a SEARCH has defined.
    names: HashMap<usize, String>,
    counters: HashMap<&'static str, usize>,
}

impl Emitter<'_> {
    fn step(&mut self, prefix: &'static str, operation: Operation, comment: Option<&str>) -> String {
        let counter = self.counters.entry(prefix).or_default();
        *counter += 1;
        let mut step = Step::new(format!("{prefix}_{counter}"), operation);
        step.comment = comment
            .map(|phrase| if phrase == RELATED { "is related to" } else { phrase }.trim().into())
            .filter(|text: &String| !text.is_empty());
        self.steps.push(step);
        format!("{prefix}_{counter}", counter = self.counters[prefix])
    }

    fn result(&mut self, operation: Operation, comment: Option<&str>) -> Expression {
        let earlier =
            self.steps.iter().find(|step| step.operation == operation).map(|step| step.name.clone());
        Expression::Name(earlier.unwrap_or_else(|| self.step("result", operation, comment)))
    }

    fn unchecked(&mut self, words: &str) -> Expression {
        self.result(Operation::Unchecked(words.into()), None)
    }

    /// None where the formula says nothing. `declared` is a variable that the caller quantifies.
    fn expression(&mut self, formula: &Formula, declared: Option<usize>) -> Option<Expression> {
        let mut conjuncts = formula.clone().conjuncts();
        let own = conjuncts
            .iter()
            .filter_map(|part| if let Formula::Exists(variable) = part { Some(*variable) } else { None });
        let own: Vec<usize> = own.chain(declared).collect();
        let mut parts = Vec::new();
        self.define(&own, &mut conjuncts);
        for &variable in own.iter().filter(|&&variable| Some(variable) != declared) {
            let is_used = self.whole.edges().any(|edge| edge.link.touches(Term::Variable(variable)));
            parts.extend(is_used.then(|| Expression::Name(self.variable(variable))));
        }
        let mut unread = Vec::new();
        for conjunct in &conjuncts {
            match conjunct {
                Formula::Unchecked(span) => unread.push(span.clone()),
                other => parts.extend(self.conjunct(other)),
            }
        }
        for span in merged(unread, self.source) {
            parts.push(self.unchecked(&self.source[span]));
        }
        let mut distinct: Vec<Expression> = Vec::new();
        for part in parts.iter().filter(|part| !self.is_implied(part, &parts)) {
            distinct.extend(Some(part.clone()).filter(|part| !distinct.contains(part)));
        }
        if distinct.len() > 1 { Some(Expression::And(distinct)) } else { distinct.pop() }
    }

    /// "There is one" goes without saying beside a step that uses the variable.
    fn is_implied(&self, part: &Expression, parts: &[Expression]) -> bool {
        let Expression::Name(name) = part else { return false };
        let variable = pgr_program::Term::Variable(name.clone());
        self.steps.iter().filter(|step| parts.contains(&Expression::Name(step.name.clone()))).any(|step| {
            match &step.operation {
                Operation::Search(Pattern { left, right, .. })
                | Operation::Match(Pattern { left, right, .. })
                | Operation::Compare(left, _, right) => *left == variable || *right == variable,
                _ => false,
            }
        })
    }

    fn conjunct(&mut self, formula: &Formula) -> Option<Expression> {
        Some(match formula {
            Formula::Edge(edge) => {
                let pattern = self.pattern(edge, None);
                self.result(Operation::Match(pattern), Some(&edge.link.phrase))
            }
            Formula::Compare(left, comparison, right) => {
                let operation = Operation::Compare(self.term(*left), *comparison, self.term(*right));
                self.result(operation, None)
            }
            Formula::Count(count, comparison, number) => {
                let sides = (self.count(count), self.term(*number));
                self.compare(sides, *comparison)
            }
            Formula::Counts(counts, comparison) => {
                let sides = (self.count(&counts[0]), self.count(&counts[1]));
                self.compare(sides, *comparison)
            }
            // What says nothing is not thereby true, so it must not turn a negation false or an alternative true.
            Formula::Not(inner) => Expression::Not(Box::new(self.or_unchecked(inner))),
            Formula::Or(options) => {
                Expression::Or(options.iter().map(|option| self.or_unchecked(option)).collect())
            }
            _ => return None,
        })
    }

    fn or_unchecked(&mut self, formula: &Formula) -> Expression {
        self.expression(formula, None).unwrap_or_else(|| self.unchecked(self.source.trim()))
    }

    fn compare(
        &mut self,
        (left, right): (pgr_program::Term, pgr_program::Term),
        comparison: Comparison,
    ) -> Expression {
        self.result(Operation::Compare(left, comparison, right), None)
    }

    fn count(&mut self, count: &Count) -> pgr_program::Term {
        let (variable, condition) = self.restricted(count.variable, &count.body);
        self.names.remove(&count.variable);
        pgr_program::Term::Variable(self.step("count", Operation::Count { variable, condition }, None))
    }

    fn restricted(&mut self, variable: usize, body: &Formula) -> (String, Option<Expression>) {
        let condition = self.expression(body, Some(variable));
        (self.variable(variable), condition)
    }

    /// Takes edges out of `conjuncts` to be the SEARCHes for the `own` variables.
    fn define(&mut self, own: &[usize], conjuncts: &mut Vec<Formula>) {
        loop {
            while let Some((variable, position)) = self.next_search(own, conjuncts) {
                let Formula::Edge(edge) = conjuncts.remove(position) else { break };
                self.search(variable, &edge);
            }
            // Nothing anchors the rest. One ranges widely and the others follow from it, or every pair would be tried.
            let edges_of = |variable: usize| {
                let touches = |part: &&Formula| matches!(part, Formula::Edge(edge) if edge.link.touches(Term::Variable(variable)));
                conjuncts.iter().filter(touches).count()
            };
            let loose = own
                .iter()
                .copied()
                .filter(|&variable| !self.names.contains_key(&variable) && edges_of(variable) > 0);
            let Some(hub) = loose.min_by_key(|&variable| (Reverse(edges_of(variable)), variable)) else {
                return;
            };
            self.variable(hub);
        }
    }

    /// The best edge to define one of `own` by: from a name, else from another variable, else from a value or anything.
    fn next_search(&self, own: &[usize], conjuncts: &[Formula]) -> Option<(usize, usize)> {
        let mut options = Vec::new();
        for (position, conjunct) in conjuncts.iter().enumerate() {
            let Formula::Edge(edge) = conjunct else { continue };
            for &variable in own.iter().filter(|&variable| {
                !self.names.contains_key(variable) && edge.link.touches(Term::Variable(*variable))
            }) {
                let rank = match edge.other_end(Term::Variable(variable)) {
                    Term::Variable(other) if !self.names.contains_key(&other) => continue,
                    _ if edge.paths.is_empty() => 5,
                    Term::Mention(_) if edge.link.phrase == crate::rules::logic::IS_A => 3,
                    Term::Mention(index)
                        if self.spellings[index]
                            .iter()
                            .all(|text| pgr_graph::Value::parse(text).is_none()) =>
                    {
                        usize::from(edge.link.phrase == RELATED) * 2
                    }
                    Term::Variable(_) => 1,
                    Term::Mention(_) | Term::Value(_) => 3,
                    Term::Gender(_) | Term::Any => 4,
                };
                options.push((rank, position, variable));
            }
        }
        options.into_iter().min().map(|(_, position, variable)| (variable, position))
    }

    fn search(&mut self, variable: usize, edge: &Edge) {
        let pattern = self.pattern(edge, Some(variable));
        let name = self.step("entity", Operation::Search(pattern), Some(&edge.link.phrase));
        self.names.insert(variable, name);
    }

    /// A variable that no edge anchors ranges over whatever has the relations that are asked of it.
    fn variable(&mut self, variable: usize) -> String {
        if let Some(name) = self.names.get(&variable) {
            return name.clone();
        }
        let mut paths: Vec<Path> = Vec::new();
        for path in self.whole.edges().flat_map(|edge| edge.paths_from(Term::Variable(variable))) {
            paths.extend(Some(vec![path[0]]).filter(|first| !paths.contains(first)));
        }
        let pattern = Pattern {
            left: pgr_program::Term::Hole,
            predicate: predicate(self.schema, &paths),
            right: pgr_program::Term::Any,
        };
        let name = self.step("entity", Operation::Search(pattern), None);
        self.names.insert(variable, name.clone());
        name
    }

    /// A single relation is shown as stored, whichever way the sentence ran.
    fn pattern(&mut self, edge: &Edge, sought: Option<usize>) -> Pattern {
        let mut ends = [edge.link.left, edge.link.right];
        if edge.paths.iter().all(|path| path[0].direction == pgr_graph::Direction::Backward)
            && !edge.paths.is_empty()
        {
            ends.reverse();
        }
        let paths = if ends[0] == edge.link.left { edge.paths.clone() } else { edge.paths_from(ends[0]) };
        let [left, right] = ends.map(|term| {
            if sought.map(Term::Variable) == Some(term) { pgr_program::Term::Hole } else { self.term(term) }
        });
        Pattern { left, predicate: predicate(self.schema, &paths), right }
    }

    fn term(&mut self, term: Term) -> pgr_program::Term {
        match term {
            Term::Mention(index) => pgr_program::Term::Constant(self.spellings[index].clone()),
            Term::Variable(variable) => pgr_program::Term::Variable(self.variable(variable)),
            Term::Value(value) => pgr_program::Term::Constant(vec![value.to_string()]),
            Term::Gender(gender) => pgr_program::Term::Constant(self.schema.spell_gender(gender)),
            Term::Any => pgr_program::Term::Any,
        }
    }
}

/// Joins stretches of text that overlap, or that only grammar parts.
fn merged(mut spans: Vec<Range<usize>>, source: &str) -> Vec<Range<usize>> {
    spans.sort_by_key(|span| span.start);
    spans.dedup_by(|next, last| {
        let between = source.get(last.end..next.start).unwrap_or_default().to_lowercase();
        let touches = between.split([' ', '-']).all(|word| word.is_empty() || is_function_word(word));
        last.end = if touches { last.end.max(next.end) } else { last.end };
        touches
    });
    spans
}

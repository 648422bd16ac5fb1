//! A reply to its entries: for each piece of a unit, its words and its program.
//!
//! ```text
//! 1 NO_FACT
//! 2 "has four moons"
//! e1 = SEARCH(None, 'orbits', 'Mars')
//! VERIFY(COMPARE(COUNT(e1), '==', 4))
//! 2 "and smells of iron" UNCHECKED
//! ```

use std::collections::{BTreeSet, HashMap};

use pgr_program::{Program, ProgramError, parse};

use crate::reply::{self, open_brackets, string};

pub(super) struct Entry {
    /// The number that the prompt gave the unit.
    pub(super) unit: usize,
    /// None stands for the whole unit.
    pub(super) words: Option<String>,
    pub(super) body: Body,
    /// As the model wrote it.
    pub(super) lines: String,
}

pub(super) enum Body {
    Program(Result<Program, ProgramError>),
    Unchecked,
    NoFact,
}

/// The steps that have been named so far, which later entries may use.
#[derive(Default)]
pub(super) struct Script {
    /// Each under a name of its own, with the positions of the steps that it uses.
    steps: Vec<(String, BTreeSet<usize>)>,
    /// For each of the model's names, the position and the own name of its latest step.
    latest: HashMap<String, (usize, String)>,
}

impl Script {
    /// A reply without entries is taken as one program for the first unit, if there `is_one_unit`.
    pub(super) fn read(&mut self, reply: &str, is_one_unit: bool, names: &[String]) -> Vec<Entry> {
        let mut blocks: Vec<(Header<'_>, Vec<&str>)> = Vec::new();
        let mut preamble = Vec::new();
        for line in reply.lines().map(str::trim).filter(|line| !line.starts_with("```")) {
            match (header(line), blocks.last_mut()) {
                (Some(header), _) => blocks.push((header, Vec::new())),
                (None, Some((_, lines))) => lines.push(line),
                (None, None) => preamble.push(line),
            }
        }
        if blocks.is_empty() && is_one_unit {
            // Mending a small model's slips can break a nested call.
            let program = parse(&preamble.join("\n")).or_else(|_| reply::program(reply, names));
            return vec![Entry {
                unit: 1,
                words: None,
                body: Body::Program(program),
                lines: reply.to_owned(),
            }];
        }
        for statement in statements(preamble) {
            self.define(&statement);
        }
        let entry = |(header, lines): (Header<'_>, Vec<&str>)| Entry {
            unit: header.unit,
            words: header.words.map(|words| words.replace("\\\"", "\"")),
            lines: [&[header.line], &lines[..]].concat().join("\n").trim_end().to_owned(),
            body: self.body(statements([header.rest].into_iter().chain(lines))),
        };
        blocks.into_iter().map(entry).collect()
    }

    fn body(&mut self, statements: Vec<String>) -> Body {
        let (mut body, mut used) = (None, BTreeSet::new());
        for statement in statements {
            let call = assigned(&statement).map_or(&*statement, |(_, call)| call);
            let is_conclusion = ["VERIFY(", "ANSWER("].iter().any(|start| call.starts_with(start));
            if !is_conclusion && self.define(&statement) {
                // It counts even where the conclusion leaves it out.
                used.extend(call.starts_with("UNCHECKED").then_some(self.steps.len() - 1));
                continue;
            }
            let next = if call.starts_with("NO_FACT") {
                Body::NoFact
            } else if call.starts_with("UNCHECKED") && !starts_call(call) {
                Body::Unchecked
            } else if is_conclusion {
                Body::Program(self.program(call, used.clone()))
            } else if starts_call(call) {
                Body::Program(self.program(&format!("VERIFY({call}\n)"), used.clone()))
            } else {
                continue;
            };
            // Of two conclusions, either might be the one that matters.
            body = Some(if body.is_some() { Body::Program(parse("VERIFY(a)\nVERIFY(b)")) } else { next });
        }
        body.unwrap_or_else(|| Body::Program(parse("")))
    }

    /// Takes in `statement`, if it names a step.
    fn define(&mut self, statement: &str) -> bool {
        let Some((name, call)) = assigned(statement) else { return false };
        let (call, uses) = self.renamed(call);
        let position = self.steps.len();
        let own =
            if self.latest.contains_key(name) { format!("{name}__{position}") } else { name.to_owned() };
        self.steps.push((format!("{own} = {call}"), uses));
        self.latest.insert(name.to_owned(), (position, own));
        true
    }

    fn program(&self, conclusion: &str, mut used: BTreeSet<usize>) -> Result<Program, ProgramError> {
        let (conclusion, uses) = self.renamed(conclusion);
        used.extend(uses);
        let mut lines = vec![&*conclusion];
        while let Some(last) = used.pop_last() {
            lines.push(&self.steps[last].0);
            used.extend(&self.steps[last].1);
        }
        lines.reverse();
        parse(&lines.join("\n"))
    }

    /// `code` with the own names of the steps that it uses, and their positions.
    fn renamed(&self, mut code: &str) -> (String, BTreeSet<usize>) {
        let (mut renamed, mut uses) = (String::new(), BTreeSet::new());
        while let Some(first) = code.chars().next() {
            let length = match string(code) {
                Some((_, after)) => code.len() - after.len(),
                None if first == '#' => code.find('\n').unwrap_or(code.len()),
                None if is_name_part(first) => code.find(|c| !is_name_part(c)).unwrap_or(code.len()),
                None => first.len_utf8(),
            };
            let (piece, rest) = code.split_at(length);
            let step = self.latest.get(piece).filter(|_| !rest.starts_with('('));
            renamed.push_str(step.map_or(piece, |(_, own)| own));
            uses.extend(step.map(|(position, _)| position));
            code = rest;
        }
        (renamed, uses)
    }
}

/// The first line of an entry.
struct Header<'a> {
    line: &'a str,
    unit: usize,
    words: Option<&'a str>,
    rest: &'a str,
}

fn header(line: &str) -> Option<Header<'_>> {
    let numbered = line.strip_prefix('[').unwrap_or(line);
    let (number, rest) = numbered.split_at(numbered.find(|c: char| !c.is_ascii_digit())?);
    let (unit, rest) = (number.parse().ok()?, rest.trim_start_matches([']', '.', ':', ' ']));
    let Some(quoted) = rest.strip_prefix(['"', '“']) else {
        return starts_body(rest).then_some(Header { line, unit, words: None, rest });
    };
    // The words may hold quotation marks of their own.
    quoted.match_indices(['"', '”']).find_map(|(at, mark)| {
        let rest = quoted[at + mark.len()..].trim_start_matches([':', ' ']);
        (rest.is_empty() || starts_body(rest)).then_some(Header {
            line,
            unit,
            words: Some(&quoted[..at]),
            rest,
        })
    })
}

fn starts_body(text: &str) -> bool {
    text.starts_with("NO_FACT")
        || text.starts_with("UNCHECKED")
        || starts_call(assigned(text).map_or(text, |(_, call)| call))
}

fn starts_call(text: &str) -> bool {
    let text = text.trim_start_matches("not ").trim_start_matches('(');
    let rest = text.trim_start_matches(|c: char| c.is_ascii_uppercase());
    rest.len() + 2 < text.len() && rest.starts_with('(')
}

fn assigned(statement: &str) -> Option<(&str, &str)> {
    let (name, call) = statement.split_once('=')?;
    let name = name.trim();
    (!name.is_empty() && name.chars().all(is_name_part)).then_some((name, call.trim()))
}

fn is_name_part(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// Joins the lines that an open bracket continues.
fn statements<'a>(lines: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let (mut statements, mut open) = (Vec::<String>::new(), 0);
    for line in lines.into_iter().filter(|line| !line.is_empty()) {
        match statements.last_mut().filter(|_| open > 0) {
            Some(last) => last.extend(["\n", line]),
            None if starts_body(line) || assigned(line).is_some() => statements.push(line.to_owned()),
            None => continue,
        }
        open = (open + open_brackets(line)).max(0);
    }
    statements
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::Prompts;

    fn programs(reply: &str) -> Vec<Result<Program, ProgramError>> {
        let entries = Script::default().read(reply, false, &[]).into_iter();
        entries
            .filter_map(|entry| if let Body::Program(program) = entry.body { Some(program) } else { None })
            .collect()
    }

    #[test]
    fn an_entry_takes_the_latest_steps_that_it_uses() {
        let reply = "Here you go:\n```\ne = SEARCH(None, 'p', 'e')\nn = COUNT(e)\n[1] \"a 27\" screen\":\n\
            e = SEARCH(None, 'q',\n ANY)\nVERIFY(e and COMPARE(n, '>', 1))\n2 \"b\" not MATCH(e, 'r', 'n')\n```\nDone (I hope.";
        let first = "e = SEARCH(None, 'p', 'e')\nn = COUNT(e)\ne__2 = SEARCH(None, 'q', ANY)\n\
            VERIFY(e__2 and COMPARE(n, '>', 1))";
        let second = "e__2 = SEARCH(None, 'q', ANY)\nVERIFY(not MATCH(e__2, 'r', 'n'))";
        assert_eq!(programs(reply), [parse(first), parse(second)]);
        assert_eq!(Script::default().read(reply, false, &[])[0].words.as_deref(), Some("a 27\" screen"));
    }

    #[test]
    fn an_entry_without_one_clear_conclusion_is_invalid() {
        let step = "r = MATCH('a', 'p', 'b')";
        for body in [
            step.to_owned(),
            format!("{step}\nr = not r\nVERIFY(r)"),
            format!("{step}\nVERIFY(r)\nVERIFY(not r)"),
        ] {
            assert!(programs(&format!("1 \"a\"\n{body}"))[0].is_err(), "{body}");
        }
    }

    #[test]
    fn the_prompts_examples_are_valid() {
        let examples = Prompts::built_in().filter_map(|(_, text)| text.split_once("\nReply:\n"));
        let programs = Vec::from_iter(examples.flat_map(|(_, reply)| programs(reply)));
        assert!(programs.len() > 15 && programs.iter().all(Result::is_ok), "{programs:?}");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Default::default() })]

        #[test]
        fn any_reply_gives_valid_programs_or_errors(
            parts in prop::collection::vec(
                prop::sample::select(vec![
                    "1 \"é\" ", "\n", "\n2 ", "e = SEARCH(None, 'p', e)", "VERIFY(e)", "NO_FACT", "(", ")", "'", "\"", "”", "\\", "#", "=",
                ]),
                0..14,
            )
        ) {
            prop_assert!(programs(&parts.concat()).iter().flatten().all(|program| program.check().is_ok()));
        }
    }
}

//! A GBNF grammar for the reply: every word of each unit, in order, in pieces that each have a body.
//!
//! A grammar has no memory. For one unit there is a set of rules for each number of variables defined so far, so
//! every program is valid. A document's entries share their steps, so its names are checked only afterwards.

use std::fmt::Write;

use super::schema::Outline;
use crate::{Prompt, quoted};

const VARIABLES: usize = 4;

/// The rules that depend on which names there are. `@` stands for the number of the set.
const EXPRESSIONS: &str = r#"search@ ::= "SEARCH(" ("None, " relation ", " end@ | end@ ", " relation ", None") ")"
variable@ ::= search@ NAMES
end@ ::= constant | "ANY" | variable@
side@ ::= constant | value | variable@ | number@
values@ ::= variable@ | each@
each@ ::= "EACH(" variable@ ", " side@ ")"
if@ ::= (", " logic@)?
number@ ::= "COUNT(" variable@ if@ ")" | ("SUM(" | "MEAN(" | "LEAST(" | "GREATEST(") values@ if@ ")" | "RANK(" side@ ", " values@ (", 'highest'" | ", 'lowest'") if@ ")" | ("DIFFERENCE(" | "RATIO(" | "PRODUCT(") side@ ", " side@ ")" | "PART(" side@ ", '" ("year" | "month" | "day" | "hour") "')"
test@ ::= "MATCH(" end@ ", " relation ", " (end@ | value) ")" | "COMPARE(" side@ ", '" ("==" | "!=" | "<" | "<=" | ">" | ">=") "', " side@ ")" | "MISSING(" (constant | variable@) ", " relation ")" | "CONTAINS(" variable@ ", " text ")" | "UNCHECKED(" text ")"
operand@ ::= "not "? (test@ | variable@ | "(" logic@ ")")
logic@ ::= operand@ ((" and " | " or ") operand@){0,MOST}
"#;

const WORDS: &str = r#"text ::= "'" [^'\\\n]{1,80} "'" | "\"" [^"\\\n]{1,80} "\""
digits ::= [0-9]{1,15} ("." [0-9]{1,9})?
constant ::= text | "-"? digits | "[" text (", " text){1,15} "]"
value ::= "VALUE(" "-"? digits ", " ("None" | text) ", " digits ")"
path ::= hop | "(" hop (", " hop){1,5} ")"
relation ::= path | "[" (path (", " path){0,5})? "]"
"#;

pub(super) fn of(prompt: Prompt, units: &[&str], outline: &Outline) -> String {
    let mut rules = String::from(WORDS);
    let hops =
        outline.relations.iter().flat_map(|relation| [quoted(relation), quoted(&format!("~{relation}"))]);
    let hops =
        Vec::from_iter(hops.map(|hop| literal(&hop)).chain((!outline.is_whole).then(|| "text".to_owned())));
    _ = writeln!(rules, "hop ::= {}", if hops.is_empty() { "text".to_owned() } else { hops.join(" | ") });
    if units.len() > 1 {
        rules += &expressions(0, " | name", 15);
        rules += "name ::= [a-z] [a-z0-9_]{0,23}\n";
        rules += "program0 ::= (name \" = \" (search0 | number0 | each0 | test0) \"\\n\"){0,16} \"VERIFY(\" logic0 \")\"\n";
    }
    for defined in (0..=VARIABLES).filter(|_| units.len() == 1) {
        let names = if defined == 0 { String::new() } else { format!(" | \"e\" [1-{defined}]") };
        rules += &expressions(defined, &names, 5);
        let mut program = r#""VERIFY(" logic@ ")""#.to_owned();
        if prompt.is_for_question() {
            program += r#" | "ANSWER(" (variable@ | number@) if@ ")""#;
        }
        if defined < VARIABLES {
            _ = write!(program, r#" | "e{0} = " search@ "\n" program{0}"#, defined + 1);
        }
        _ = writeln!(rules, "program{defined} ::= {}", program.replace('@', &defined.to_string()));
    }
    if prompt.is_for_question() {
        return format!("root ::= program0\n{rules}");
    }
    rules += "body ::= \"\\\"\" (\" UNCHECKED\" | \" NO_FACT\" | [ \\n] program0)\n";
    let mut starts = Vec::new();
    for (unit, text) in (1..).zip(units) {
        let (words, opening) = (Vec::from_iter(text.split(' ')), format!(r#""{unit} \"""#));
        for (at, word) in words.iter().enumerate() {
            let next = format!("u{unit}w{}", at + 1);
            let rest = if at + 1 < words.len() {
                format!(r#"(" " | body "\n" {opening}) {next}"#)
            } else {
                "body".into()
            };
            _ = writeln!(rules, "u{unit}w{at} ::= {} {rest}", literal(word));
        }
        starts.push(format!(r#"("{unit} NO_FACT" | {opening} u{unit}w0)"#));
    }
    format!("root ::= {}\n{rules}", starts.join(r#" "\n" "#))
}

fn expressions(set: usize, names: &str, most_operators: usize) -> String {
    EXPRESSIONS
        .replace('@', &set.to_string())
        .replace(" NAMES", names)
        .replace("MOST", &most_operators.to_string())
}

/// Texts hold no control characters by now, so only these two need an escape.
fn literal(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

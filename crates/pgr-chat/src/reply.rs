//! Finds what was asked for in a reply that also holds fences, prose or further code.

use pgr_program::{Program, ProgramError, parse};

use super::quoted;

const STEPS: [&str; 5] = ["SEARCH", "MATCH", "COUNT", "COMPARE", "UNCHECKED"];
const CONCLUSIONS: [&str; 2] = ["VERIFY", "ANSWER"];

/// The first whole program in `reply`. `entities` are the strings that it was told to use.
///
/// Text before and after the program is skipped. Nothing inside it is, since that could change its meaning.
pub(crate) fn program(reply: &str, entities: &[String]) -> Result<Program, ProgramError> {
    let mut reply = reply.to_owned();
    for entity in entities.iter().filter(|entity| entity.contains('\'')) {
        reply = reply.replace(&format!("'{entity}'"), &quoted(entity));
    }
    let mut lines = reply.lines().map(str::trim).peekable();
    let (mut statements, mut abandoned) = (Vec::new(), Vec::new());
    while let Some(line) = lines.next() {
        if line.starts_with("```") || line.starts_with("def ") {
            if !statements.is_empty() {
                abandoned = std::mem::take(&mut statements);
            }
            continue;
        }
        let line = line.trim_matches('`');
        let line = line.strip_prefix("return ").filter(|rest| function(rest).is_some()).unwrap_or(line);
        let Some(function) = function(line) else {
            if !statements.is_empty() {
                statements.push(line.to_owned());
            }
            continue;
        };
        let mut statement = line.to_owned();
        while open_brackets(&statement) > 0
            && let Some(more) =
                lines.next_if(|next| self::function(next).is_none() && !next.starts_with("```"))
        {
            statement = format!("{statement}\n{more}");
        }
        statements.push(with_fitting_function(&statement, function));
        if CONCLUSIONS.contains(&function) {
            // `return not predicted` is no idle remark. Keeping it makes the program invalid.
            let reverses = |next: &&str| next.starts_with("return not ") || next.contains("= not ");
            statements.extend(lines.find(|next| !next.is_empty()).filter(reverses).map(str::to_owned));
            break;
        }
    }
    parse(&if statements.is_empty() { abandoned } else { statements }.join("\n"))
}

/// The function that a line calls, if it starts like a statement.
fn function(line: &str) -> Option<&'static str> {
    let is_name = |name: &str| name.trim().chars().all(|c| c.is_alphanumeric() || c == '_');
    let (call, functions) = match line.split_once('=').filter(|(name, _)| is_name(name)) {
        Some((_, call)) => (call.trim_start(), &STEPS[..]),
        None => (line, &[][..]),
    };
    let is_called =
        |name: &&str| call.strip_prefix(name).is_some_and(|rest| rest.trim_start().starts_with('('));
    functions.iter().copied().chain(CONCLUSIONS).find(is_called)
}

/// A triple with `None` is a SEARCH and one without is a MATCH, whichever the model called it.
fn with_fitting_function(statement: &str, function: &str) -> String {
    let fitting = match (function, code(statement).contains("None")) {
        ("MATCH", true) => "SEARCH",
        ("SEARCH", false) => "MATCH",
        _ => function,
    };
    statement.replacen(function, fitting, 1)
}

pub(crate) fn open_brackets(statement: &str) -> isize {
    let depth = |c| isize::from(matches!(c, '(' | '[')) - isize::from(matches!(c, ')' | ']'));
    code(statement).chars().map(depth).sum()
}

/// A statement without its strings and comments.
fn code(statement: &str) -> String {
    let mut code = String::new();
    for mut rest in statement.lines() {
        while let Some(character) = rest.chars().next().filter(|&c| c != '#') {
            rest = string(rest).map(|(_, after)| after).unwrap_or_else(|| {
                code.push(character);
                &rest[character.len_utf8()..]
            });
        }
    }
    code
}

/// The string in either kind of quotes that `text` starts with, and what follows it.
pub(crate) fn string(text: &str) -> Option<(String, &str)> {
    let quote = text.chars().next().filter(|c| matches!(c, '\'' | '"'))?;
    let (mut content, mut characters) = (String::new(), text.char_indices().skip(1));
    while let Some((at, character)) = characters.next() {
        let after = &text[at + character.len_utf8()..];
        // A quote with a letter after it is an apostrophe.
        if character == quote && !after.starts_with(char::is_alphanumeric) {
            return Some((serde_json::from_str(&text[..=at]).unwrap_or(content), after));
        }
        content.push(if character == '\\' { characters.next()?.1 } else { character });
    }
    None
}

/// The innermost groups of strings in the reply's list, in JSON or Python style; `None` if it has no list.
///
/// A reply that starts with a list answers first and explains after. Any other does the opposite.
pub(crate) fn lists(reply: &str) -> Option<Vec<Vec<String>>> {
    let fenced = reply.split("```").nth(1).filter(|block| block.contains('['));
    let text = fenced.unwrap_or(reply).trim_start();
    let (mut rest, mut found) = (text, None);
    while let Some(start) = rest.find('[') {
        let (groups, after) = list(&rest[start..]);
        (rest, found) = (after, Some(groups));
        if fenced.is_some() || text.starts_with('[') {
            break;
        }
    }
    found
}

/// Reads the list that `rest` starts with. A stop text may have taken its closing brackets.
fn list(mut rest: &str) -> (Vec<Vec<String>>, &str) {
    let (mut groups, mut group, mut depth) = (Vec::new(), Vec::new(), 0);
    while let Some(character) = rest.chars().next() {
        if let Some((text, after)) = string(rest) {
            group.push(text);
            rest = after;
            continue;
        }
        if character.is_ascii_digit() || character == '-' {
            let end = rest.find([',', ']', ')', '}', '\n']).unwrap_or(rest.len());
            group.push(rest[..end].trim().to_owned());
            rest = &rest[end..];
            continue;
        }
        rest = &rest[character.len_utf8()..];
        match character {
            '[' | '(' | '{' => depth += 1,
            ']' | ')' | '}' => depth -= 1,
            _ => continue,
        }
        groups.push(std::mem::take(&mut group));
        if depth == 0 {
            break;
        }
    }
    groups.push(group);
    groups.retain(|group| !group.is_empty());
    (groups, rest)
}

/// The reply's one verdict. `None` if it gives none, or both after a preamble.
pub(crate) fn truth(reply: &str) -> Option<bool> {
    let reply = reply.to_lowercase().replace("not true", "false");
    let words = || reply.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    let mut verdicts = words().filter_map(|word| word.parse::<bool>().ok());
    words()
        .next()?
        .parse()
        .ok()
        .or_else(|| verdicts.next().filter(|&first| verdicts.all(|other| other == first)))
}

#[cfg(test)]
mod tests {
    use pgr_program::ErrorKind;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const PLAIN: &str = "r = MATCH(('A', 'p (q', 'B'))\npredicted = VERIFY(r)";

    #[test]
    fn a_program_is_found_in_its_wrapping() {
        for reply in [
            format!(
                "Here's the program (it's short):\n```python\ndef program():\n{PLAIN}\n```\nIt checks A."
            ),
            format!("{PLAIN}\nprint(predicted)\n\nClaim: more\ns = MATCH(('C', 'p', 'D'))\nVERIFY(s)"),
            format!("```\nx = SEARCH(('A', 'p', None))\n```\nOn second thought:\n```\n{PLAIN}\n```"),
            "r = MATCH(('A',\r\n  'p (q', 'B'))\r\n\r\n# it's done\r\nreturn VERIFY(r)".into(),
            "`r = SEARCH(('A', 'p (q', 'B'))`\n`VERIFY(r)`".into(),
        ] {
            assert_eq!(program(&reply, &[]), parse(PLAIN), "{reply}");
        }
    }

    #[test]
    fn slips_with_one_reading_are_mended() {
        let mended = program("r = MATCH(('Pan's Den', 'None', None))\nVERIFY(r)", &["Pan's Den".into()]);
        assert_eq!(mended, parse("r = SEARCH((\"Pan's Den\", 'None', None))\nVERIFY(r)"));
    }

    #[test]
    fn code_that_could_change_the_meaning_is_not_skipped() {
        for reply in [
            "The claim is true.".into(),
            "predicted = VERIFY(True)".into(),
            PLAIN.replace('\n', "\nr = not r\n"),
            format!("{PLAIN}\nreturn not predicted"),
        ] {
            assert_eq!(program(&reply, &[]).map_err(|error| error.kind()), Err(ErrorKind::Syntax), "{reply}");
        }
    }

    #[test]
    fn lists_are_read_in_any_style() {
        for reply in [
            r#"[["Pan's", "p", "7"]] and not [["x", "y", "z"]]"#,
            r#"Not ["x", "y", "z"]. I'd pick [('Pan's', 'p', 7)]"#,
            "```json\n[[\"Pan\\u0027s\",\n\"p\", \"7\"]]\n```\nSee [1].",
            r#"[["Pan's", "p", "7""#,
        ] {
            assert_eq!(lists(reply).unwrap(), [["Pan's", "p", "7"]], "{reply}");
        }
        assert_eq!(
            lists(r#"["a", "p", "b"] does not fit, so: []"#.replacen('[', "Well, [", 1).as_str()),
            Some(vec![])
        );
        assert_eq!(lists("None of them."), None);
    }

    #[test]
    fn one_word_answers_are_read_only_when_clear() {
        let truths =
            ["True.", "**False**, not true", "That is not true", "Either true or false", "Maybe"].map(truth);
        assert_eq!(truths, [Some(true), Some(false), Some(false), None, None]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Default::default() })]

        #[test]
        fn any_reply_gives_a_valid_program_or_an_error(
            parts in prop::collection::vec(
                prop::sample::select(vec![
                    PLAIN, "r = MATCH(", "VERIFY(", "None", "```", "\n", "'", "\"", "\\", "é", "[", "]", ")", "#", "-", "7",
                ]),
                0..12,
            )
        ) {
            let reply = parts.concat();
            prop_assert!(program(&reply, &[]).map_or(true, |program| program.check().is_ok()));
            prop_assert_eq!(lists(&reply).is_some(), reply.contains('['));
        }
    }
}

//! JUnit XML: a suite for each text, and a test for each sentence that states a fact.

use std::fmt::{self, Display, Formatter};

use pgr::Record;

use super::Plain;
use super::problem::{Origin, Problem};

pub(crate) const START: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"pgr\">\n";
pub(crate) const END: &str = "</testsuites>\n";

#[derive(Default)]
pub(crate) struct Suite {
    cases: String,
    tests: usize,
    failures: usize,
    errors: usize,
    skipped: usize,
}

impl Suite {
    pub(crate) fn add(&mut self, origin: &Origin<'_>, record: &Record, problems: &[Problem]) {
        if let Some(place) = record.place.as_ref().filter(|_| record.factual) {
            let name = format!("{}:{} {}", place.line, place.column, record.input.text().unwrap_or_default());
            self.case(origin, &name, place.line, &Vec::from_iter(problems));
        }
    }

    /// `whole` is what is wrong with the text besides its sentences.
    pub(crate) fn finish(mut self, origin: &Origin<'_>, whole: Option<&Problem>) -> String {
        if let Some(problem) = whole {
            self.case(origin, "the whole text", 1, &[problem]);
        }
        let Self { cases, tests, failures, errors, skipped } = self;
        format!(
            "  <testsuite name=\"{}\" tests=\"{tests}\" failures=\"{failures}\" errors=\"{errors}\" skipped=\"{skipped}\">\n\
            {cases}  </testsuite>\n",
            Xml(&origin.name)
        )
    }

    fn case(&mut self, origin: &Origin<'_>, name: &str, line: usize, problems: &[&Problem]) {
        let worst = problems.iter().find(|problem| problem.is_failure).or(problems.first());
        let line = worst.and_then(|worst| worst.words.as_ref()).map_or(line, |words| words.start[0]);
        self.tests += 1;
        self.cases += &format!(
            "    <testcase classname=\"{}\" name=\"{}\" file=\"{}\" line=\"{}\"",
            Xml(&origin.name),
            Xml(name),
            Xml(&origin.file.to_string_lossy()),
            origin.row_line.unwrap_or(line as u64),
        );
        let Some(worst) = worst else { return self.cases += "/>\n" };
        let (element, count) = match worst.rule {
            "error" => ("error", &mut self.errors),
            _ if worst.is_failure => ("failure", &mut self.failures),
            _ => ("skipped", &mut self.skipped),
        };
        *count += 1;
        let located = |problem: &&Problem| {
            let at = problem.words.as_ref().map(|words| format!(":{}:{}", words.start[0], words.start[1]));
            Xml(&format!("{}{}: {}", origin.name, at.unwrap_or_default(), problem.message)).to_string()
        };
        let (message, all) = (located(worst), Vec::from_iter(problems.iter().map(located)).join("\n"));
        self.cases +=
            &format!(">\n      <{element} message=\"{message}\">{all}</{element}>\n    </testcase>\n");
    }
}

/// Text for an attribute or an element. XML cannot hold a control character even as a reference.
struct Xml<'a>(&'a str);

impl Display for Xml<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Plain(self.0).to_string().chars().try_for_each(|character| match character {
            '&' => f.write_str("&amp;"),
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            '"' => f.write_str("&quot;"),
            '\u{fffe}' | '\u{ffff}' => character.escape_default().fmt(f),
            _ => character.fmt(f),
        })
    }
}

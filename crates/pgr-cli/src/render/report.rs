//! The line that opens an answer's results.

use std::fmt::{self, Display, Formatter};

use pgr::Report;

use super::Plain;
use super::style::HEADING;

pub(crate) struct Headline<'a> {
    pub(crate) name: &'a str,
    pub(crate) report: &'a Report,
}

impl Display for Headline<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let score = self.report.score.map_or("no score".to_owned(), |score| format!("score {score:.2}"));
        writeln!(f, "{HEADING}{}:{HEADING:#} {score}; {}", Plain(self.name), self.report.summary)
    }
}

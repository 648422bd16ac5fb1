//! Phrases and aliases that a user teaches the planner.

use crate::PlanError;

/// Lines of `words = target`. The target is a relation, `~relation` for its reverse, or an entity.
///
/// ```text
/// # "A buys from B" means that B SUPPLIES A.
/// buys from = ~SUPPLIES
/// Big Blue = IBM
/// ```
#[derive(Clone, Debug, Default)]
pub struct Vocabulary {
    pub(crate) entries: Vec<Entry>,
}

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub(crate) line: usize,
    pub(crate) words: String,
    pub(crate) target: String,
}

impl Vocabulary {
    /// Reads a vocabulary. Its targets are checked against the graph when a planner is made.
    pub fn parse(text: &str) -> Result<Self, PlanError> {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let lines = text.split(['\n', '\r']).map(str::trim).zip(1..);
        let entries = lines.filter(|(text, _)| !text.is_empty() && !text.starts_with('#')).map(
            |(text, line)| match text.split_once('=').map(|(words, target)| (words.trim(), target.trim())) {
                Some((words, target)) if words.contains(char::is_alphanumeric) && !target.is_empty() => {
                    Ok(Entry { line, words: words.into(), target: target.into() })
                }
                _ => Err(PlanError::Vocabulary {
                    line,
                    problem: "write `phrase = relation` or `alias = entity`".into(),
                }),
            },
        );
        Ok(Self { entries: entries.collect::<Result<_, _>>()? })
    }
}

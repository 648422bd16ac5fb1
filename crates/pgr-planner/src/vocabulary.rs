//! Phrases, aliases and programs that a user teaches the planner.

use pgr_program::Program;

use crate::PlanError;
use crate::lessons::Lesson;

/// What stands between a sentence and its program.
const MEANS: &str = " => ";

/// Lines of `words = target`, and of `sentence => program`.
///
/// The target is a relation, `~relation` for its reverse, relations with ` / ` between them for a path, or an entity.
///
/// ```text
/// # "A buys from B" means that B SUPPLIES A.
/// buys from = ~SUPPLIES
/// Big Blue = IBM
/// we = IBM
/// Ann Lee is a veteran => VERIFY(COMPARE(SEARCH('Ann Lee', 'hired', None), '<', 2010))
/// ```
#[derive(Clone, Debug, Default)]
pub struct Vocabulary {
    pub(crate) entries: Vec<Entry>,
    pub(crate) lessons: Vec<Lesson>,
}

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub(crate) line: usize,
    pub(crate) words: String,
    pub(crate) target: String,
}

/// An entry for a relation, once the graph is known.
pub(crate) struct Phrase {
    pub(crate) key: String,
    /// The spellings of the references that lead to the relation, if it ends a path.
    pub(crate) steps: Vec<String>,
    pub(crate) spelling: String,
}

impl Vocabulary {
    /// Reads a vocabulary. Its targets are checked against the graph when a planner is made.
    pub fn parse(text: &str) -> Result<Self, PlanError> {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let lines = text.split(['\n', '\r']).map(str::trim).zip(1..);
        let mut vocabulary = Self::default();
        for (text, line) in lines.filter(|(text, _)| !text.is_empty() && !text.starts_with('#')) {
            let fault = |problem: String| PlanError::Vocabulary { line, problem };
            if let Some((sentence, program)) = text.split_once(MEANS) {
                let program = pgr_program::parse(program).map_err(|error| fault(error.to_string()))?;
                vocabulary.lessons.push(Lesson::new(sentence, program));
                continue;
            }
            match text.split_once('=').map(|(words, target)| (words.trim(), target.trim())) {
                Some((words, target)) if words.contains(char::is_alphanumeric) && !target.is_empty() => {
                    vocabulary.entries.push(Entry { line, words: words.into(), target: target.into() });
                }
                _ => {
                    return Err(fault(
                        "write `phrase = relation`, `alias = entity` or `sentence => program`".into(),
                    ));
                }
            }
        }
        Ok(vocabulary)
    }

    /// The line that gives `program` to `sentence`, and to sentences like it.
    pub fn lesson(sentence: &str, program: &Program) -> String {
        let mut program = program.clone();
        program.steps.iter_mut().for_each(|step| step.comment = None);
        let sentence =
            sentence.trim_start_matches(['#', ' ']).split_whitespace().filter(|word| *word != MEANS.trim());
        let steps = program.to_string();
        let steps = Vec::from_iter(steps.lines().skip(1).map(str::trim));
        format!("{}{MEANS}{}", Vec::from_iter(sentence).join(" "), steps.join("; "))
    }
}

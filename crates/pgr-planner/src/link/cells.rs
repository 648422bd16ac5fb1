//! Which of a column's cells some words stand for.

use std::collections::VecDeque;

use pgr_english::dot;
use pgr_graph::{ColumnKind, Direction, GraphError, Node, name_key};

use crate::claim::Path;
use crate::lexicon::places;
use crate::lexicon::stems::{root, stem};
use crate::lexicon::words::is_function_word;
use crate::rules::link::{month_number, spelt_number};
use crate::sheet::Sheet;

/// A paraphrase is looked for among no more cells than these.
const MOST_PARAPHRASED: usize = 60;
/// The cosine that a paraphrase needs, and its lead over the next cell.
const PARAPHRASE: f32 = 0.45;
const PARAPHRASE_LEAD: f32 = 0.08;
/// Rows and cells that are taken from one search by words.
const MOST_FOUND: usize = 200;
/// Things within things that are followed: a town, its county, its country.
const MOST_NESTED: usize = 3;

pub(crate) struct Cell {
    /// What finds it in a program.
    pub(crate) spelling: String,
    /// As it is read, and the key of that.
    pub(crate) name: String,
    pub(crate) key: String,
    wording: Wording,
    pub(crate) uninflected: String,
}

/// A name's key without its spaces and plurals.
pub(crate) fn uninflected(key: &str) -> String {
    key.split(' ')
        .map(|word| if word.ends_with('s') { stem(word) } else { stem(&format!("{word}s")) })
        .collect()
}

/// A text in the forms by which it is matched.
struct Wording {
    /// Its letters and digits, and any closing signs: O+ is not O-.
    squashed: String,
    stems: Vec<String>,
    roots: Vec<String>,
    /// Without its small words, and with them.
    initials: [String; 2],
    /// Minutes since midnight, if it is a time of day.
    clock: Option<u32>,
}

impl Wording {
    fn new(text: &str) -> Self {
        let (text, key) = (text.trim(), name_key(text));
        let signs = &text[text.trim_end_matches(['+', '-', '−', '#']).len()..];
        let squashed = text.chars().filter(|c| *c == '.' && text.contains(char::is_numeric)).map(|_| ".");
        let squashed =
            key.replace(' ', if squashed.count() > 0 { "." } else { "" }) + &signs.replace('−', "-");
        let is_content = |word: &&str| {
            !is_function_word(word) || !key.contains(' ') || ["no", "not", "non"].contains(word)
        };
        let words = Vec::from_iter(key.split(' ').filter(is_content).map(short_day));
        let mut stems = Vec::from_iter(words.iter().map(|word| stem(word)));
        stems.last_mut().into_iter().for_each(|last| last.push_str(signs));
        let roots =
            if signs.is_empty() { words.iter().map(|word| root(word)).collect() } else { stems.clone() };
        let initial = |word: &str| match spelt_number(&[word]) {
            Some((number, _)) if number < 10.0 => number.to_string().chars().next(),
            _ => word.chars().next(),
        };
        let initials = [
            words.iter().filter_map(|word| initial(word)).collect(),
            key.split(' ').filter_map(initial).collect(),
        ];
        Self {
            squashed,
            stems,
            roots,
            initials,
            clock: clock(&key).filter(|_| text.contains([':', 'm', 'M'])),
        }
    }
}

/// "Mon" for "Mondays", and "Apr" for "April".
fn short_day(word: &str) -> &str {
    if let Some(short) = word.get(..3).filter(|_| month_number(word).is_some()) {
        return short;
    }
    let is_day = |day: &&str| word.len() >= 3 && day.starts_with(word);
    ["mondays", "tuesdays", "wednesdays", "thursdays", "fridays", "saturdays", "sundays"]
        .into_iter()
        .find(is_day)
        .map_or(word, |day| &day[..3])
}

pub(crate) fn is_time(words: &str) -> bool {
    Wording::new(words).clock.is_some()
}

/// Words may follow the time: "10 pm on weekdays".
fn clock(key: &str) -> Option<u32> {
    let end = ["am ", "pm "].iter().filter_map(|half| Some(key.find(half)? + 2)).min();
    let key = end.filter(|&end| !key[end..].contains(char::is_numeric)).map_or(key, |end| &key[..end]);
    let digits = key.trim_end_matches(['a', 'p', 'm', ' ']);
    let (hour, minute) = digits.split_once(' ').unwrap_or((digits, "0"));
    let (hour, minute) = (u32::from(hour.parse::<u8>().ok()?), u32::from(minute.parse::<u8>().ok()?));
    let hour = match key[digits.len()..].trim() {
        "am" => hour % 12,
        "pm" => hour % 12 + 12,
        _ => hour,
    };
    Some(hour * 60 + minute)
}

impl Cell {
    pub(crate) fn initials(&self) -> &str {
        &self.wording.initials[0]
    }

    pub(crate) fn of(node: &Node) -> Self {
        let name = node.names.first().unwrap_or(&node.spelling);
        Self {
            spelling: node.iri.clone().unwrap_or_else(|| node.spelling.clone()),
            name: name.clone(),
            key: name_key(name),
            wording: Wording::new(name),
            uninflected: uninflected(&name_key(name)),
        }
    }
}

/// How words came by their cells, the surest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fit {
    Same,
    /// Another form of the word, or another name for the place.
    Variant,
    /// The cell and a plain word more: "carbon-fibre" for carbon.
    Wider,
    /// Some of the cell's words: "Ireland" for "Cork, Ireland".
    Part,
    /// The encoder's guess.
    Paraphrase,
}

/// The cells of `column` that fit `words` best.
pub(crate) fn find(
    sheet: &Sheet,
    column: usize,
    words: &str,
) -> Result<Option<(Fit, Vec<String>)>, GraphError> {
    let (contents, key) =
        (sheet.contents(column)?, name_key(words.trim_end_matches("'s").trim_end_matches("’s")));
    let said = Wording::new(words.trim_end_matches("'s").trim_end_matches("’s"));
    if key.is_empty() {
        return Ok(None);
    }
    let named = beyond_the_sample(sheet, column, &key)?;
    let places =
        Vec::from_iter(places::names(words, &key).into_iter().map(|name| Wording::new(name).squashed));
    let aliased = sheet.graph.nodes(sheet.aliases.get(&key).map_or(&[], Vec::as_slice))?;
    let is_code = sheet.columns[column].about.kind == ColumnKind::Code;
    let fit = |cell: &Cell| {
        let own = &cell.wording;
        let is_known_as = || {
            aliased.iter().any(|node| Cell::of(node).spelling == cell.spelling)
                || places.contains(&own.squashed)
                || places::names(&cell.name, &cell.key).iter().any(|name| name_key(name) == key)
        };
        fit(words, &said, own, is_code).into_iter().chain(is_known_as().then_some(Fit::Variant)).min()
    };
    let fits =
        Vec::from_iter(contents.cells.iter().chain(&named).filter_map(|cell| Some((fit(cell)?, cell))));
    let Some(best) = fits.iter().map(|(fit, _)| *fit).min() else { return paraphrase(sheet, column, words) };
    let mut cells = Vec::from_iter(fits.iter().filter(|(fit, _)| *fit == best).map(|(_, cell)| *cell));
    // "Dark blue paint" is the dark blue, and not the blue.
    let longest = cells.iter().map(|cell| cell.wording.stems.len()).max();
    cells.retain(|cell| best != Fit::Wider || Some(cell.wording.stems.len()) == longest);
    let mut spellings = Vec::from_iter(cells.into_iter().map(|cell| cell.spelling.clone()));
    spellings.sort_unstable();
    spellings.dedup();
    Ok(Some((best, spellings)))
}

/// What the words name that holds some of the column's cells, and the way from a cell to it.
pub(crate) fn holder(
    sheet: &Sheet,
    column: usize,
    words: &str,
) -> Result<Option<(Path, Vec<String>)>, GraphError> {
    let (graph, key) = (&sheet.graph, name_key(words));
    if sheet.containments.is_empty() {
        return Ok(None);
    }
    let keys = Vec::from_iter(places::names(words, &key).into_iter().map(name_key).chain([key]));
    let named = graph.find_names(&Vec::from_iter(keys.iter().map(String::as_str)))?.concat();
    let mut open = VecDeque::from([(named.clone(), Path::default(), 0)]);
    while let Some((nodes, path, depth)) = open.pop_front() {
        if depth > 0
            && !graph.edges(&nodes, sheet.columns[column].about.relation, Direction::Backward, 1)?.is_empty()
        {
            return Ok(Some((
                path,
                graph.nodes(&named)?.iter().map(|node| Cell::of(node).spelling).collect(),
            )));
        }
        for &relation in sheet.containments.iter().filter(|_| depth < MOST_NESTED && !nodes.is_empty()) {
            let (own, inner) = (
                &graph.relations()[relation.0 as usize],
                graph.edges(&nodes, relation, Direction::Backward, MOST_FOUND)?,
            );
            let step = Path::of(own.iri.as_ref().unwrap_or(&own.spelling));
            open.push_back((inner.iter().map(|edge| edge.head).collect(), step.then(&path), depth + 1));
        }
    }
    Ok(None)
}

/// The cells that have these words and more.
pub(crate) fn holding(sheet: &Sheet, column: usize, words: &str) -> Result<Vec<String>, GraphError> {
    let (said, is_code) = (Wording::new(words), sheet.columns[column].about.kind == ColumnKind::Code);
    let longer = sheet
        .contents(column)?
        .cells
        .iter()
        .filter(|cell| fit(words, &said, &cell.wording, is_code) == Some(Fit::Part));
    Ok(longer.take(MOST_PARAPHRASED).map(|cell| cell.spelling.clone()).collect())
}

fn fit(words: &str, said: &Wording, cell: &Wording, is_code: bool) -> Option<Fit> {
    let within = |some: &[String], all: &[String]| {
        let is_denial = |word: &&String| ["no", "not", "non"].contains(&word.as_str());
        let denials = |words: &[String]| words.iter().filter(is_denial).count();
        !some.is_empty() && some.iter().all(|word| all.contains(word)) && denials(some) == denials(all)
    };
    let is_short_for =
        |short: &Wording, long: &Wording| short.squashed.len() > 1 && long.initials.contains(&short.squashed);
    // "Phones" for smartphone.
    let is_compound = || match (&said.stems[..], &cell.stems[..]) {
        ([said], [cell]) => said.len() >= 5 && cell.len() >= said.len() + 4 && cell.ends_with(said),
        _ => false,
    };
    // A capital or a figure more makes another name: a Senior Engineer is no Engineer.
    let adds_a_name = || {
        let mut marked = words
            .split([' ', '-'])
            .filter(|word| word.starts_with(|c: char| c.is_uppercase() || c.is_numeric()));
        marked.any(|word| {
            !within(&Wording::new(word).roots, &cell.roots) && !is_function_word(&word.to_lowercase())
        })
    };
    if said.squashed == cell.squashed || (said.clock.is_some() && said.clock == cell.clock) {
        Some(Fit::Same)
    } else if is_code || cell.clock.is_some() {
        (words.contains(' ') && within(&cell.stems, &said.stems) && !adds_a_name()).then_some(Fit::Wider)
    } else if said.stems.concat() == cell.stems.concat() && !said.stems.is_empty() {
        // "Reported" is no Reporting.
        Some(if said.squashed.ends_with("ed") == cell.squashed.ends_with("ed") {
            Fit::Same
        } else {
            Fit::Paraphrase
        })
    } else if (said.roots == cell.roots && !said.roots.is_empty())
        || is_short_for(said, cell)
        || is_short_for(cell, said)
    {
        Some(Fit::Variant)
    } else if within(&cell.roots, &said.roots) && !adds_a_name() {
        Some(Fit::Wider)
    } else if within(&said.roots, &cell.roots) || is_compound() {
        Some(Fit::Part)
    } else {
        // "microSD card" for "microSDXC (dedicated slot)".
        let marked = Vec::from_iter(
            words.split(' ').filter(|word| word.chars().skip(1).any(char::is_uppercase)).map(name_key),
        );
        let opens_a_word =
            |own: &String| own.len() > 3 && cell.stems.iter().any(|word| word.starts_with(own));
        (!marked.is_empty()
            && marked.iter().all(opens_a_word)
            && cell.stems.len() > 1
            && !words.contains(char::is_numeric))
        .then_some(Fit::Paraphrase)
    }
}

/// The cells with these words, in a column too varied for its sample to hold them all.
fn beyond_the_sample(sheet: &Sheet, column: usize, key: &str) -> Result<Vec<Cell>, GraphError> {
    let (about, graph) = (&sheet.columns[column].about, &sheet.graph);
    if sheet.columns[column].is_ordered() || sheet.contents(column)?.is_whole {
        return Ok(Vec::new());
    }
    let mut found = [graph.find_names(&[key])?.concat(), graph.find_words(key, MOST_FOUND)?].concat();
    let mut degrees = graph.degrees(&found)?.into_iter();
    found.retain(|_| {
        let mut own = degrees.next().into_iter().flatten();
        own.any(|degree| degree.relation == about.relation && degree.direction == Direction::Backward)
    });
    Ok(graph.nodes(&found)?.iter().map(Cell::of).collect())
}

/// A name is no paraphrase of another name, so only words in lower case are tried.
fn paraphrase(sheet: &Sheet, column: usize, words: &str) -> Result<Option<(Fit, Vec<String>)>, GraphError> {
    let (contents, encoder) = (sheet.contents(column)?, &sheet.models.0);
    let is_few = matches!(sheet.columns[column].about.kind, ColumnKind::Category | ColumnKind::List)
        && (2..=MOST_PARAPHRASED).contains(&contents.cells.len());
    if !is_few || words.contains(|c: char| c.is_uppercase() || c.is_numeric()) {
        return Ok(None);
    }
    let spellings = || Vec::from_iter(contents.cells.iter().map(|cell| cell.name.replace('_', " ")));
    let vectors = contents
        .vectors
        .get_or_init(|| encoder.embed(&Vec::from_iter(spellings().iter().map(String::as_str))));
    let said = encoder.embed(&[words]).concat();
    let mut cosines = Vec::from_iter(vectors.iter().map(|vector| dot(vector, &said)).zip(&contents.cells));
    cosines.sort_by(|a, b| b.0.total_cmp(&a.0));
    let is_clear = cosines[0].0 >= PARAPHRASE && cosines[0].0 - cosines[1].0 >= PARAPHRASE_LEAD;
    Ok(is_clear.then(|| (Fit::Paraphrase, vec![cosines[0].1.spelling.clone()])))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_fit_a_cell_only_if_they_say_no_more_and_no_other() {
        for (words, cell, expected) in [
            ("laptops", "Laptop", Some(Fit::Same)),
            ("7:30 PM", "19:30", Some(Fit::Same)),
            ("HR", "Human Resources", Some(Fit::Variant)),
            ("carbon-fibre", "carbon", Some(Fit::Wider)),
            ("Ireland", "Cork, Ireland", Some(Fit::Part)),
            ("Senior Engineer", "Engineer", None),
            ("refundable", "Non-refundable", None),
            ("O+", "O-", None),
            ("Tuesdays", "Tue", Some(Fit::Same)),
            ("all-wheel drive", "AWD", Some(Fit::Variant)),
            ("four-wheel drive", "FWD", None),
        ] {
            assert_eq!(fit(words, &Wording::new(words), &Wording::new(cell), false), expected, "{words}");
        }
        assert_eq!(fit("3.1", &Wording::new("3.1"), &Wording::new("31"), true), None);
    }
}

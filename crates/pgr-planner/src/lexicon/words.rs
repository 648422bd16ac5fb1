//! Closed classes of words and set phrases.

use std::sync::{LazyLock, OnceLock};

use foldhash::HashSet;

use super::stems::stem;
use super::{entries, lines};

/// One list of `data/words.txt`.
pub(crate) struct List {
    name: &'static str,
    entries: OnceLock<(HashSet<&'static str>, HashSet<String>)>,
}

impl List {
    fn entries(&self) -> &(HashSet<&'static str>, HashSet<String>) {
        self.entries.get_or_init(|| {
            let lists = lines(include_str!("../../data/words.txt")).filter_map(|line| line.split_once(':'));
            let words: HashSet<_> = lists
                .filter(|(name, _)| *name == self.name)
                .flat_map(|(_, list)| entries(list, ','))
                .collect();
            let stems = words.iter().map(|word| stem(word)).collect();
            (words, stems)
        })
    }

    pub(crate) fn has(&self, word: &str) -> bool {
        self.entries().0.contains(word)
    }

    /// Whether the list has the word in any inflection.
    pub(crate) fn has_form(&self, word: &str) -> bool {
        self.entries().1.contains(&stem(word))
    }

    /// The entries, in no fixed order.
    pub(crate) fn iter(&self) -> impl Iterator<Item = &'static str> + '_ {
        self.entries().0.iter().copied()
    }
}

macro_rules! lists {
    ($($list:ident = $name:literal,)*) => {
        $(pub(crate) static $list: List = List { name: $name, entries: OnceLock::new() };)*

        #[test]
        fn every_list_is_in_the_file() {
            $(assert!($list.iter().next().is_some(), $name);)*
        }
    };
}

lists! {
    BE = "be",
    HAVE = "have",
    ARTICLES = "articles",
    PREPOSITIONS = "prepositions",
    TELLING_PREPOSITIONS = "telling prepositions",
    CONJUNCTIONS = "conjunctions",
    PRONOUNS = "pronouns",
    RELATIVES = "relatives",
    QUESTION_WORDS = "question words",
    INDEFINITES = "indefinites",
    EMPTY_INDEFINITES = "empty indefinites",
    INDEFINITE_DETERMINERS = "indefinite determiners",
    NEGATIONS = "negations",
    OTHER_FUNCTION_WORDS = "other function words",
    HARMLESS = "harmless",
    UNWEIGHED = "unweighed",
    PRIMARY = "primary",
    NARROWING = "narrowing",
    TITLES = "titles",
    LEAST = "least",
    BARE_MEASURES = "bare measures",
    BROAD_NOUNS = "broad nouns",
    ASSERTING_AUXILIARIES = "asserting auxiliaries",
    RAISING_VERBS = "raising verbs",
    LINKING_VERBS = "linking verbs",
    LINKING_VERBS_WITH_AS = "linking verbs with as",
    OCCURRING_VERBS = "occurring verbs",
    INCEPTIVE_VERBS = "inceptive verbs",
    MEASURING_VERBS = "measuring verbs",
    ASKING_VERBS = "asking verbs",
    SHARING_VERBS = "sharing verbs",
    INCLUDING_VERBS = "including verbs",
    TRANSPARENT_NOUNS = "transparent nouns",
    TIME_NOUNS = "time nouns",
    LIGHT_OBJECTS = "light objects",
    CLASSIFYING_RELATIONS = "classifying relations",
    WIDENING_RELATIONS = "widening relations",
    FILLERS = "fillers",
    FILLERS_BEFORE_PUNCTUATION = "fillers before punctuation",
    SPEAKERS = "speakers",
    HEDGE_HELPERS = "hedge helpers",
    HEDGE_VERBS = "hedge verbs",
    DENIALS = "denials",
    EXCEPTIONS = "exceptions",
    ALTERING = "altering",
    GENERAL_DEGREES = "general degrees",
    EXTREMES = "extremes",
    UNOBVIOUS = "unobvious",
    BYGONE = "bygone",
    JOB_RELATIONS = "job relations",
    PRACTICE_RELATIONS = "practice relations",
    GENDER_RELATIONS = "gender relations",
    FEMALE = "female",
    MALE = "male",
    DWELLING_VERBS = "dwelling verbs",
}

/// Whether the word belongs to the grammar, and so names nothing.
pub(crate) fn is_function_word(word: &str) -> bool {
    [&BE, &HAVE, &ARTICLES, &PREPOSITIONS, &CONJUNCTIONS, &PRONOUNS, &RELATIVES, &QUESTION_WORDS]
        .into_iter()
        .chain([&INDEFINITES, &EMPTY_INDEFINITES, &NEGATIONS, &OTHER_FUNCTION_WORDS])
        .any(|list| list.has(word))
}

/// Set phrases, each with the plainer words that replace it.
pub(crate) static REWRITES: LazyLock<Vec<(Vec<&str>, Vec<&str>)>> = LazyLock::new(|| {
    let pairs = lines(include_str!("../../data/rewrites.txt")).filter_map(|line| line.split_once('='));
    pairs.map(|(phrase, plain)| (entries(phrase, ' ').collect(), entries(plain, ' ').collect())).collect()
});

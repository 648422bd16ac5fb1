//! The words by which a text shows what logic its program needs.

pub(super) const NEGATIONS: &[&str] = &[
    "not", "never", "cannot", "no", "neither", "nor", "none", "nobody", "nothing", "nowhere",
];
/// Words for which a program may well need `not`.
pub(super) const NEGATIVE_WORDS: &[&str] = &[
    "without", "only", "sole", "solely", "all", "every", "except", "false", "myth", "wrong", "wrongly",
    "rather", "instead", "other", "different", "else", "lack", "lacks", "lacked", "fail", "fails", "failed",
    "outside", "either",
];
pub(super) const ALTERNATIVES: &[&str] = &["or", "nor", "either", "neither"];
/// Pairs in which a negation denies nothing.
pub(super) const IDIOMS: &[[&str; 2]] =
    &[["or", "not"], ["not", "only"], ["not", "just"], ["no", ","], ["no", "doubt"], ["no", "."]];
pub(super) const BOUNDS: &[&str] = &[
    "than", "over", "under", "above", "below", "before", "after", "until", "between", "least", "most", "more",
    "fewer", "less", "century",
];
pub(super) const AMOUNTS: &[&str] = &[
    "many", "number", "same", "other", "else", "another", "different", "only", "both", "once", "twice",
    "equal",
];
/// Words that show that one more fact is stated.
pub(super) const CLAUSE_WORDS: &[&str] = &[
    "or", "nor", "who", "whom", "whose", "which", "that", "where", "when", "there",
];
pub(super) const PRONOUNS: &[&str] = &[
    "it", "it's", "he", "he's", "she", "she's", "they", "its", "his", "her", "their",
];
pub(super) const DETERMINERS: &[&str] = &["a", "an", "the", "this"];
pub(super) const BE: &[&str] = &["is", "was", "are", "were", "it's", "called", "named"];
/// Words that show that a noun phrase has ended, as a participle does.
pub(super) const AFTER_A_NOUN: &[&str] = &[
    "is", "was", "are", "were", "has", "had", "who", "whose", "which", "with", "born",
];
pub(super) const OPENERS: &[&str] = &["yes", "yeah", "no", "well", "sure", "okay", "right"];
pub(super) const JOINERS: &[&str] = &["and", "but", "while", "whereas", ";"];
pub(super) const GRAMMAR_WORDS: &[&str] = &[
    "a", "an", "the", "is", "are", "was", "were", "be", "been", "has", "have", "had", "do", "does", "did",
    "he", "she", "it", "they", "his", "her", "its", "their", "him", "them", "i", "you", "we", "that", "this",
    "which", "who", "in", "on", "at", "of", "to", "by", "for", "from", "with", "as", "also", "too", "so",
    "there", "then", "some", "any", "one", "least", "someone", "somebody", "something", "somewhere", "anyone",
    "anything", "anywhere", "and", "or", "but", "know", "think", "well", "indeed", "actually", "really",
    "ever", "right", "way", "once",
];

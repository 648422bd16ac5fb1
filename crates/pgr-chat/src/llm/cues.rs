//! Closed classes of words, by which a program is held to its text.

pub(super) const NEGATIONS: &[&str] = &[
    "not", "n't", "never", "cannot", "no", "neither", "nor", "none", "nobody", "nothing", "nowhere",
];
/// Pairs in which a negation denies nothing.
pub(super) const IDIOMS: &[[&str; 2]] = &[
    ["or", "not"], ["not", "only"], ["not", "just"], ["no", ","], ["no", "doubt"], ["no", "."], ["no", "!"],
];
/// Words that turn a negation into a time: "is not free until October".
pub(super) const DELAYS: &[&str] = &["until", "till"];
/// Verbs after which "to buy" does not say that anything was bought.
pub(super) const UNFULFILLED: &[&str] = &[
    "fail", "fails", "failed", "refuse", "refuses", "refused", "declines", "declined", "tries", "tried", "attempts",
    "attempted", "hopes", "hoped", "wants", "wanted", "intends", "intended", "unable", "yet",
];
/// Beginnings of a relation's words by which it denies something itself.
pub(super) const DENYING: &[&str] = &[
    "no", "un", "dis", "contra", "incompat", "ban", "forbid", "prohibit", "exclu", "avoid", "lack", "miss", "without",
    "fail", "refus", "reject", "block", "restrict", "conflict", "intoler", "allerg",
];
pub(super) const ALTERNATIVES: &[&str] = &["or", "nor", "either", "neither", "one", "any", "some"];
pub(super) const YES: &[&str] = &["yes", "y", "true"];
pub(super) const NO: &[&str] = &["no", "n", "false"];
/// Words that state nothing by themselves.
pub(super) const GRAMMAR_WORDS: &[&str] = &[
    "a", "an", "the", "is", "are", "was", "were", "be", "been", "has", "have", "had", "do", "does", "did", "'s", "'re",
    "he", "she", "it", "they", "his", "her", "its", "their", "him", "them", "i", "you", "we", "our", "that", "this",
    "these", "which", "who", "whose", "where", "in", "on", "at", "of", "to", "by", "for", "from", "with", "as", "also",
    "too", "so", "there", "then", "and", "but", "while", "whereas", "although", "though", "however", "yes", "well",
    "indeed", "actually", "really",
];

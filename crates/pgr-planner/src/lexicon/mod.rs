//! General English, read from the text files under `data/`.

pub(crate) mod gender;
pub(crate) mod meanings;
pub(crate) mod nouns;
pub(crate) mod opposites;
pub(crate) mod places;
pub(crate) mod stems;
pub(crate) mod units;
pub(crate) mod wording;
pub(crate) mod words;

/// A data file's lines, without comments and blanks.
fn lines(file: &'static str) -> impl Iterator<Item = &'static str> {
    file.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'))
}

/// The entries of a list.
fn entries(list: &'static str, separator: char) -> impl Iterator<Item = &'static str> {
    list.split(separator).map(str::trim).filter(|entry| !entry.is_empty())
}

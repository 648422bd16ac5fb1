//! Results as text. Styles are always written; the output stream drops them where they do not belong.

pub(crate) mod csv;
pub(crate) mod diagnostic;
pub(crate) mod json;
pub(crate) mod junit;
pub(crate) mod problem;
pub(crate) mod record;
pub(crate) mod report;
pub(crate) mod sarif;
pub(crate) mod scores;
pub(crate) mod usage;

use std::fmt::{self, Display, Formatter};

use pgr::program::is_unprintable;

pub(crate) mod style {
    use anstyle::{AnsiColor, Style};

    pub(crate) const GOOD: Style = AnsiColor::Green.on_default().bold();
    pub(crate) const BAD: Style = AnsiColor::Red.on_default().bold();
    pub(crate) const UNSURE: Style = AnsiColor::Yellow.on_default().bold();
    pub(crate) const ERROR: Style = BAD;
    pub(crate) const HEADING: Style = Style::new().bold();
    pub(crate) const RELATION: Style = AnsiColor::Cyan.on_default();
    pub(crate) const FAINT: Style = Style::new().dimmed();
}

/// Text from the user or the graph, with whatever a terminal would obey written as an escape.
pub(crate) struct Plain<'a>(pub(crate) &'a str);

impl Display for Plain<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut text = String::with_capacity(self.0.len());
        for character in self.0.chars() {
            if is_unprintable(character) {
                text.extend(character.escape_default());
            } else {
                text.push(character);
            }
        }
        f.pad(&text)
    }
}

/// The first `characters` of a text, with an ellipsis if there are more.
pub(crate) fn shortened(text: &str, characters: usize) -> String {
    text.char_indices()
        .nth(characters)
        .map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}

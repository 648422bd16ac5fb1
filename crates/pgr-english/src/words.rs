//! Splits text into words as the treebank does.

use std::ops::Range;

const CLITICS: [&str; 7] = ["n't", "'s", "'re", "'ve", "'ll", "'d", "'m"];
/// Words whose dot does not end a sentence.
const ABBREVIATIONS: &str = "mr mrs ms dr prof st jr sr inc ltd co corp vs etc mt ft approx gen col lt sgt capt \
    jan feb mar apr jun jul aug sep sept oct nov dec";

/// A word or a mark of punctuation.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Token {
    /// The word in lower case, with plain quotes and dashes.
    pub lower: String,
    /// Where it stands in the text, in bytes.
    pub span: Range<usize>,
}

impl Token {
    /// Whether it has a letter or a digit.
    pub fn is_word(&self) -> bool {
        self.lower.chars().any(char::is_alphanumeric)
    }
}

fn plain(character: char) -> char {
    match character {
        '’' | '‘' | '`' | '´' => '\'',
        '“' | '”' | '„' | '«' | '»' => '"',
        '‐' | '‑' | '−' => '-',
        other => other,
    }
}

/// Letters, digits, and the accents that some systems store apart from their letter.
fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || ('\u{300}'..='\u{36f}').contains(&character)
}

fn is_blank(character: char) -> bool {
    character.is_whitespace()
        || character.is_control()
        || matches!(character, '\u{200b}'..='\u{200f}' | '\u{feff}')
}

/// Splits off punctuation and clitics ("did", "n't"), and keeps numbers and abbreviations whole.
pub fn tokenize(text: &str) -> Vec<Token> {
    let (offsets, characters): (Vec<usize>, Vec<char>) =
        text.char_indices().map(|(at, c)| (at, plain(c))).unzip();
    let offset = |at: usize| offsets.get(at).copied().unwrap_or(text.len());
    let token = |range: Range<usize>| Token {
        lower: characters[range.clone()].iter().collect::<String>().to_lowercase(),
        span: offset(range.start)..offset(range.end),
    };
    let mut tokens = Vec::new();
    let mut start = 0;
    while start < characters.len() {
        let end = if is_in_word(characters[start]) { word_end(&characters, start) } else { start + 1 };
        if !is_blank(characters[start]) {
            let whole = token(start..end);
            match CLITICS
                .iter()
                .find(|clitic| whole.lower.len() > clitic.len() && whole.lower.ends_with(**clitic))
            {
                Some(clitic) => {
                    tokens.extend([token(start..end - clitic.len()), token(end - clitic.len()..end)])
                }
                None => tokens.push(whole),
            }
        }
        start = end;
    }
    tokens
}

fn word_end(characters: &[char], start: usize) -> usize {
    let at = |position: usize| characters.get(position).copied().unwrap_or(' ');
    let mut end = start + 1;
    loop {
        let joins = match at(end) {
            '.' | ',' | ':' if at(end - 1).is_ascii_digit() => at(end + 1).is_ascii_digit(),
            '.' => is_initial(characters, end - 1) && is_initial(characters, end + 1),
            '\'' => at(end + 1).is_alphabetic(),
            other => is_in_word(other),
        };
        if !joins {
            break;
        }
        end += 1;
    }
    let word = characters[start..end].iter().collect::<String>().to_lowercase();
    let abbreviated =
        is_initial(characters, end - 1) || ABBREVIATIONS.split_whitespace().any(|short| short == word);
    let more_follows = characters[end..].iter().skip(1).any(|&c| is_in_word(c));
    if at(end) == '.' && abbreviated && more_follows { end + 1 } else { end }
}

/// A letter that stands alone.
fn is_initial(characters: &[char], at: usize) -> bool {
    let joined = |position: Option<usize>| {
        position.and_then(|p| characters.get(p)).is_some_and(|&c| is_in_word(c) || c == '\'' || c == '/')
    };
    characters.get(at).is_some_and(|c| c.is_alphabetic())
        && !joined(at.checked_sub(1))
        && !joined(Some(at + 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split(text: &str) -> String {
        tokenize(text).iter().map(|token| &text[token.span.clone()]).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn clitics_and_punctuation_come_off() {
        assert_eq!(split("O'Neil’s son wasn't Oslo-born."), "O'Neil ’s son was n't Oslo - born .");
    }

    #[test]
    fn numbers_and_abbreviations_stay_whole() {
        assert_eq!(
            split("Dr. J. Roe paid 1,200.50 in the U.S. in 1995.He left."),
            "Dr. J. Roe paid 1,200.50 in the U.S. in 1995 . He left ."
        );
    }
}

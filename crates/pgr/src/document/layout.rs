//! Tells what the lines of a paragraph and the cells of a row are, by how they look.

use std::ops::Range;

use super::notation::{self, ends_like_sentence, opens_like_sentence};
use super::prose::Prose;
use super::{Field, UnitKind};

/// A line this short was ended on purpose, and not wrapped.
const SHORT_LINE: usize = 60;

/// A block stands under the nearest earlier one of a lower rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    Heading(usize),
    BoldTitle,
    /// A bold title that ends in a colon.
    BoldLeadIn,
    Paragraph,
    /// "Label: value" with no bullet.
    Labelled,
    /// An item or a row, inside this many items.
    Listed(usize),
}

pub(super) struct Block {
    pub(super) kind: UnitKind,
    pub(super) rank: Rank,
    pub(super) prose: Prose,
    /// A row's cells.
    pub(super) fields: Vec<Field>,
    /// The start of its line, if the text from there reads the same alone.
    pub(super) restart: Option<usize>,
}

impl Block {
    pub(super) fn new(kind: UnitKind, rank: Rank, prose: Prose) -> Self {
        Self { kind, rank, prose, fields: Vec::new(), restart: None }
    }
}

/// A line, and where it breaks in the source.
pub(super) type Line = (Prose, Range<usize>);

/// One or more lines that belong together.
pub(super) struct Passage {
    prose: Prose,
    has_bullet: bool,
    is_labelled: bool,
}

impl Passage {
    fn new(line: &Prose) -> Self {
        let line = line.tidied();
        let bullet = notation::bullet(&line.text);
        let prose = line.slice(bullet..line.text.len());
        let bold = prose.bold_length();
        let is_labelled = notation::label(&prose.text, bold).is_some()
            && (bold > 0 || (!ends_like_sentence(&prose.text) && prose.text.len() < SHORT_LINE));
        Self { has_bullet: bullet > 0 || notation::opens_with_cross(&prose.text), is_labelled, prose }
    }

    fn is_bold(&self) -> bool {
        !self.prose.text[self.prose.bold_length()..].contains(char::is_alphanumeric)
    }

    fn ends_before(&self, next: &Self) -> bool {
        let text = &self.prose.text;
        let stands_alone = self.is_labelled || self.has_bullet || self.is_bold();
        let is_complete = ends_like_sentence(text) || text.ends_with(':');
        let opens_anew = !next.prose.text.starts_with(char::is_lowercase);
        next.has_bullet
            || ((next.is_labelled || next.is_bold()) && (stands_alone || is_complete))
            || (next.is_labelled && text.len() < SHORT_LINE && opens_anew)
            || (stands_alone && text.len() < SHORT_LINE && opens_anew)
    }

    /// `depth` counts the items around it, and `opens_item` says that it is the first text in the last of them.
    pub(super) fn block(self, depth: usize, opens_item: bool) -> Block {
        let (kind, rank) = match depth {
            1.. => (UnitKind::Item, Rank::Listed(depth - usize::from(opens_item))),
            _ if self.is_bold() && notation::is_title(&self.prose.text) => {
                let leads_in = self.prose.text.ends_with(':');
                (UnitKind::Heading, if leads_in { Rank::BoldLeadIn } else { Rank::BoldTitle })
            }
            _ if self.has_bullet && !self.prose.text.ends_with(':') => (UnitKind::Item, Rank::Listed(0)),
            _ if self.is_labelled => (UnitKind::Item, Rank::Labelled),
            _ => (UnitKind::Sentence, Rank::Paragraph),
        };
        Block::new(kind, rank, self.prose)
    }
}

/// Joins the lines that were only wrapped.
pub(super) fn passages(lines: &[Line]) -> Vec<Passage> {
    // One claim to a line, with no full stops, is a list and not a wrapped paragraph.
    let is_list =
        lines.iter().all(|(line, _)| opens_like_sentence(&line.text) && !ends_like_sentence(&line.text));
    let (mut passages, mut last_break) = (Vec::<Passage>::new(), 0..0);
    for (line, line_break) in lines {
        let next = Passage::new(line);
        match passages.last_mut() {
            _ if next.prose.text.is_empty() => {}
            Some(last) if !is_list && !last.ends_before(&next) => {
                last.prose.push_plain(" ", last_break);
                last.prose.append(&next.prose);
            }
            _ => passages.push(next),
        }
        last_break = line_break.clone();
    }
    for passage in &mut passages {
        passage.prose = with_ticks_as_words(std::mem::take(&mut passage.prose));
    }
    passages
}

/// The text of a heading or a cell.
pub(super) fn joined(lines: &[Line]) -> Prose {
    let mut prose = Prose::default();
    for (line, line_break) in lines {
        prose.append(line);
        prose.push_plain(" ", line_break.clone());
    }
    let prose = with_ticks_as_words(prose.tidied());
    prose.slice(notation::bullet(&prose.text)..prose.text.len())
}

fn with_ticks_as_words(prose: Prose) -> Prose {
    let start = notation::label(&prose.text, prose.bold_length()).map_or(0, |(_, value)| value);
    let Some(word) = notation::yes_or_no(&prose.text[start..]) else { return prose };
    let mut worded = prose.slice(0..start);
    worded.push_plain(word, prose.source_of(start..prose.text.len()));
    worded
}

/// "Header: cell; Header: cell". The words that it adds stand nowhere in the source.
pub(super) fn row(headers: &[String], cells: &[Prose], depth: usize) -> Block {
    let mut block = Block::new(UnitKind::Row, Rank::Listed(depth), Prose::default());
    for (header, cell) in headers.iter().zip(cells).filter(|(_, cell)| !cell.text.is_empty()) {
        let (prose, at) = (&mut block.prose, cell.source_of(0..cell.text.len()).start);
        let mut add = |text: &str, is_wanted: bool| {
            let start = prose.text.len();
            prose.push_plain(if is_wanted { text } else { "" }, at..at);
            start..prose.text.len()
        };
        add("; ", !block.fields.is_empty());
        let label = add(header, true);
        let start = add(": ", !header.is_empty()).end;
        prose.append(cell);
        block.fields.push(Field { label, value: start..prose.text.len() });
    }
    block
}

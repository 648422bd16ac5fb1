//! Finds the prose in Markdown. Plain text is read the same way, so what Markdown would take for code or
//! a heading by accident is kept if it reads like a sentence.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::prose::Prose;

const BULLETS: [char; 5] = ['•', '◦', '▪', '‣', '·'];
/// HTML elements whose content is no claim, and those that only style a stretch of one.
const SILENT_ELEMENTS: [&str; 14] = [
    "pre", "script", "style", "textarea", "title", "summary", "h1", "h2", "h3", "h4", "h5", "h6", "del", "s",
];
const INLINE_ELEMENTS: [&str; 11] =
    ["a", "b", "i", "u", "em", "strong", "span", "mark", "code", "sub", "sup"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Prose,
    Heading,
    /// A row of a table that holds no sentence.
    Row,
}

pub(super) fn blocks(source: &str) -> Vec<(Kind, Prose)> {
    let start = after_front_matter(source);
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS;
    let mut reader = Reader { source, ..Reader::default() };
    for (event, range) in Parser::new_ext(&source[start..], options).into_offset_iter() {
        reader.read(event, start + range.start..start + range.end);
    }
    reader.end_block();
    reader.blocks
}

fn after_front_matter(source: &str) -> usize {
    let text = source.trim_start_matches('\u{feff}');
    let mut lines = text.split_inclusive('\n');
    let mut length = 0;
    let mut next = || lines.next().inspect(|line| length += line.len()).map(str::trim_end);
    let is_field = |line: &str| line.split_once(':').is_some_and(|(key, _)| !key.contains(' '));
    let is_closed = next() == Some("---")
        && next().is_some_and(is_field)
        && std::iter::from_fn(next).any(|line| line == "---");
    source.len() - text.len() + if is_closed { length } else { 0 }
}

fn ends_like_sentence(text: &str) -> bool {
    text.trim_end().trim_end_matches(['"', '\'', '”', '’', ')']).ends_with(['.', '!', '?'])
}

fn opens_like_sentence(text: &str) -> bool {
    text.trim_start().trim_start_matches(['"', '“']).starts_with(char::is_uppercase)
}

#[derive(Default)]
struct Reader<'a> {
    source: &'a str,
    blocks: Vec<(Kind, Prose)>,
    /// The block in hand: its finished lines, each with the break after it, and its current one.
    lines: Vec<(Prose, Range<usize>)>,
    line: Prose,
    cells: Vec<(Prose, usize)>,
    /// The depth in elements whose text is passed over, and in bold ones.
    silenced: usize,
    bold: usize,
    has_regular_text: bool,
    is_fenced: bool,
    in_row: bool,
}

impl Reader<'_> {
    fn read(&mut self, event: Event<'_>, range: Range<usize>) {
        match event {
            Event::Start(Tag::CodeBlock(kind)) => {
                self.end_block();
                let code = &self.source[range];
                let is_prose =
                    opens_like_sentence(code) && ends_like_sentence(code) && !code.contains(['{', '=']);
                self.is_fenced = !(kind == CodeBlockKind::Indented && is_prose);
            }
            Event::End(TagEnd::CodeBlock) => {
                self.is_fenced = false;
                self.end_block();
            }
            Event::Start(Tag::Image { .. } | Tag::Strikethrough | Tag::TableHead) => self.silenced += 1,
            Event::End(TagEnd::Image | TagEnd::Strikethrough | TagEnd::TableHead) => self.silenced -= 1,
            Event::Start(Tag::Strong) => self.bold += 1,
            Event::End(TagEnd::Strong) => self.bold -= 1,
            Event::Start(Tag::Emphasis | Tag::Link { .. }) | Event::End(TagEnd::Emphasis | TagEnd::Link) => {}
            Event::Start(Tag::TableRow) => self.in_row = true,
            Event::End(TagEnd::TableCell) if self.in_row => {
                let cell = self.take_block();
                self.cells.push((cell, range.end));
            }
            Event::End(TagEnd::TableRow) => self.end_row(),
            Event::End(TagEnd::Heading(_)) => {
                let prose = self.take_block();
                let is_ruled_off = !self.source[range].starts_with('#') && ends_like_sentence(&prose.text);
                self.blocks.push((if is_ruled_off { Kind::Prose } else { Kind::Heading }, prose));
            }
            Event::Start(Tag::HtmlBlock) => self.html(range),
            Event::Start(_) | Event::End(_) | Event::Rule => self.end_block(),
            _ if self.silenced > 0 || self.is_fenced => {}
            Event::Text(text) => self.text(&text, range),
            Event::Code(code) => {
                let start = self.source[range.clone()].find(&*code).map(|at| range.start + at);
                self.line.push(&code, start.map_or(range, |start| start..start + code.len()), true);
            }
            Event::SoftBreak | Event::HardBreak => self.lines.push((std::mem::take(&mut self.line), range)),
            Event::InlineHtml(tag) if element(&tag) == "br" => self.line.push(" ", range, false),
            _ => {}
        }
    }

    fn text(&mut self, mut text: &str, mut range: Range<usize>) {
        if let Some(item) = text.strip_prefix(BULLETS).filter(|_| self.line.text.is_empty()) {
            self.end_block();
            range.start += if range.len() == text.len() { text.len() - item.len() } else { 0 };
            text = item;
        }
        self.has_regular_text |= self.bold == 0 && text.contains(char::is_alphanumeric);
        self.line.push(text, range, false);
        self.line.drop_citation();
    }

    /// The text between the tags of a block of HTML.
    fn html(&mut self, range: Range<usize>) {
        self.end_block();
        let (mut at, mut silent) = (range.start, None);
        while at < range.end {
            let rest = &self.source[at..range.end];
            let length = if rest.starts_with('<') {
                let close = if rest.starts_with("<!--") { "-->" } else { ">" };
                rest.find(close).map_or(rest.len(), |end| end + close.len())
            } else {
                rest.find('<').unwrap_or(rest.len())
            };
            let (token, name) = (&rest[..length], element(&rest[..length]));
            match &silent {
                Some(open) if token.starts_with("</") && *open == name => silent = None,
                Some(_) => {}
                None if !token.starts_with('<') => self.text(token, at..at + length),
                None if INLINE_ELEMENTS.contains(&&*name) => {}
                None if SILENT_ELEMENTS.contains(&&*name) && !token.starts_with("</") => silent = Some(name),
                None => self.end_block(),
            }
            at += length;
        }
    }

    fn take_block(&mut self) -> Prose {
        let mut prose = Prose::default();
        for (line, line_break) in self.lines.drain(..) {
            prose.append(&line);
            prose.push(" ", line_break, false);
        }
        prose.append(&std::mem::take(&mut self.line));
        self.has_regular_text = false;
        prose
    }

    fn end_block(&mut self) {
        let lines = || self.lines.iter().map(|(line, _)| &line.text).chain([&self.line.text]);
        // One claim to a line, with no full stops, is a list and not a wrapped paragraph.
        if !self.lines.is_empty()
            && lines().all(|line| opens_like_sentence(line) && !ends_like_sentence(line))
        {
            self.blocks.extend(self.lines.drain(..).map(|(line, _)| (Kind::Prose, line)));
        }
        let is_bold = !self.has_regular_text;
        let prose = self.take_block();
        if prose.has_words(&prose.trimmed()) {
            let is_heading = is_bold && !ends_like_sentence(&prose.text);
            self.blocks.push((if is_heading { Kind::Heading } else { Kind::Prose }, prose));
        }
    }

    fn end_row(&mut self) {
        self.in_row = false;
        let cells = std::mem::take(&mut self.cells);
        if cells.iter().any(|(cell, _)| ends_like_sentence(&cell.text)) {
            self.blocks.extend(cells.into_iter().map(|(cell, _)| {
                (if ends_like_sentence(&cell.text) { Kind::Prose } else { Kind::Row }, cell)
            }));
            return;
        }
        let (mut row, mut last_end) = (Prose::default(), None);
        for (cell, end) in cells.iter().filter(|(cell, _)| !cell.text.is_empty()) {
            if let Some(bar) = last_end.replace(*end) {
                row.push(" | ", bar..bar, false);
            }
            row.append(cell);
        }
        self.blocks.push((Kind::Row, row));
    }
}

/// The name in an HTML tag.
fn element(tag: &str) -> String {
    let name = tag.trim_start_matches(['<', '/']).chars().take_while(char::is_ascii_alphanumeric);
    name.collect::<String>().to_lowercase()
}

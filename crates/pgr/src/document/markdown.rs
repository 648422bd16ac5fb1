//! Finds the prose in Markdown. Plain text is read the same way, so what Markdown would take for code or
//! a heading by accident is kept if it reads like a sentence.

use std::ops::Range;

use pulldown_cmark::{BrokenLink, CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};

use super::layout::{self, Block, Line, Rank};
use super::notation::{ends_like_sentence, is_citation, is_reference_number, opens_like_sentence};
use super::prose::{Prose, Style};
use super::{UnitKind, check_count};
use crate::Error;

/// HTML elements whose content is no claim, and those that only style a stretch of one.
const SILENT_ELEMENTS: [&str; 14] = [
    "pre", "script", "style", "textarea", "title", "summary", "h1", "h2", "h3", "h4", "h5", "h6", "del", "s",
];
const INLINE_ELEMENTS: [&str; 11] =
    ["a", "b", "i", "u", "em", "strong", "span", "mark", "code", "sub", "sup"];

/// Each row repeats its headers, so a longer one is cut.
const HEADER_CHARACTERS: usize = 100;

/// The blocks from `start`, which is 0 or a block's [`restart`](Block::restart).
pub(super) fn blocks(source: &str, start: usize) -> Result<Vec<Block>, Error> {
    let start = if start == 0 { after_front_matter(source) } else { start };
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS;
    let mut reader = Reader { source, ..Reader::default() };
    // A link reads the same whether or not it is defined further down, so that a stream need not wait to see.
    let undefined = |link: BrokenLink<'_>| {
        is_reference_link(source, start + link.span.start..start + link.span.end)
            .then(|| ("".into(), "".into()))
    };
    let parser = Parser::new_with_broken_link_callback(&source[start..], options, Some(undefined));
    let (mut depth, mut restarts) = (0, Vec::new());
    for (event, range) in parser.into_offset_iter() {
        let range = start + range.start..start + range.end;
        let is_outermost = matches!((&event, depth), (Event::Start(_), 0) | (Event::Start(Tag::Item), 1));
        if let Some(line) = is_outermost.then(|| line_start(source, range.start)).flatten() {
            reader.end_block();
            restarts.push((reader.blocks.len(), line));
        }
        depth = depth + usize::from(matches!(event, Event::Start(_)))
            - usize::from(matches!(event, Event::End(_)));
        reader.read(event, range);
        check_count(reader.blocks.len() + reader.lines.len())?;
    }
    reader.end_block();
    for (first, line) in restarts {
        if let Some(block) = reader.blocks.get_mut(first) {
            block.restart = Some(line);
        }
    }
    Ok(reader.blocks)
}

/// The start of the line that `at` opens, unless it is indented.
fn line_start(source: &str, at: usize) -> Option<usize> {
    (source[..at].ends_with('\n') && !source[at..].starts_with([' ', '\t', '\n', '\r'])).then_some(at)
}

/// "[the Danube][1]" is a link. "[1]", "[1][2]" and "x[i][j]" are text.
fn is_reference_link(source: &str, link: Range<usize>) -> bool {
    let words = source[link.clone()].trim_start_matches(['!', '[']).split_once("][").map(|(words, _)| words);
    words.is_some_and(|words| !is_citation(words, ']'))
        && !source[..link.start].ends_with(char::is_alphanumeric)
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

#[derive(Default)]
struct Reader<'a> {
    source: &'a str,
    blocks: Vec<Block>,
    /// The block in hand: its finished lines, and its current one.
    lines: Vec<Line>,
    line: Prose,
    headers: Vec<String>,
    cells: Vec<Prose>,
    /// The depth in elements whose text is passed over, in bold ones, and in items.
    silenced: usize,
    bold: usize,
    items: usize,
    /// Whether the innermost item has had no text yet.
    opens_item: bool,
    is_fenced: bool,
    in_citation: bool,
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
            Event::Start(Tag::Image { .. } | Tag::Strikethrough) => self.silenced += 1,
            Event::End(TagEnd::Image | TagEnd::Strikethrough) => self.silenced -= 1,
            Event::Start(Tag::Strong) => self.bold += 1,
            Event::End(TagEnd::Strong) => self.bold -= 1,
            Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis) => {}
            Event::Start(Tag::Link { link_type: LinkType::Shortcut | LinkType::Reference, .. })
                if !is_reference_link(self.source, range.clone()) =>
            {
                self.read(Event::Text(self.source[range.clone()].into()), range);
                self.in_citation = true;
            }
            Event::FootnoteReference(_) => self.read(Event::Text(self.source[range.clone()].into()), range),
            Event::Start(Tag::Link { .. }) => {
                // "[1](url)" cites what ends before it, and "Apollo [11](url)" does not.
                let words = self.source[range].trim_start_matches('[').split(']').next();
                self.in_citation = words.is_some_and(is_reference_number)
                    && self.line.text.trim_end().ends_with(['.', '!', '?']);
            }
            Event::End(TagEnd::Link) => self.in_citation = false,
            Event::Start(Tag::Item) => {
                self.end_block();
                (self.items, self.opens_item) = (self.items + 1, true);
            }
            Event::End(TagEnd::Item) => {
                self.end_block();
                (self.items, self.opens_item) = (self.items - 1, false);
            }
            Event::End(TagEnd::TableCell) => {
                let cell = layout::joined(&self.take_lines());
                self.cells.push(cell);
            }
            Event::End(TagEnd::TableHead) => {
                let header =
                    |cell: Prose| cell.text.trim_end_matches(':').chars().take(HEADER_CHARACTERS).collect();
                self.headers = self.cells.drain(..).map(header).collect();
            }
            Event::End(TagEnd::TableRow) => {
                self.blocks.push(layout::row(&self.headers, &std::mem::take(&mut self.cells), self.items));
            }
            Event::End(TagEnd::Heading(level)) => {
                let lines = self.take_lines();
                let prose = layout::joined(&lines);
                let is_prose = || {
                    ends_like_sentence(&prose.text) || pgr_english::sentences(&prose.text, |_| true).len() > 1
                };
                if !self.source[range].starts_with('#') && is_prose() {
                    // It was only ruled off from what follows.
                    self.lines = lines;
                    self.end_block();
                } else {
                    self.blocks.push(Block::new(UnitKind::Heading, Rank::Heading(level as usize), prose));
                }
            }
            Event::Start(Tag::HtmlBlock) => self.html(range),
            Event::Start(_) | Event::End(_) | Event::Rule => self.end_block(),
            _ if self.silenced > 0 || self.is_fenced || self.in_citation => {}
            Event::Text(text) => self.text(&text, range),
            Event::Code(code) => {
                let start = self.source[range.clone()].find(&*code).map(|at| range.start + at);
                self.line.push(&code, start.map_or(range, |start| start..start + code.len()), Style::Code);
            }
            Event::SoftBreak | Event::HardBreak => self.lines.push((std::mem::take(&mut self.line), range)),
            Event::InlineHtml(tag) if element(&tag) == "br" => self.line.push_plain(" ", range),
            _ => {}
        }
    }

    fn text(&mut self, text: &str, range: Range<usize>) {
        self.line.push(text, range, if self.bold > 0 { Style::Bold } else { Style::Plain });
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

    fn take_lines(&mut self) -> Vec<Line> {
        self.lines.push((std::mem::take(&mut self.line), 0..0));
        std::mem::take(&mut self.lines)
    }

    fn end_block(&mut self) {
        for passage in layout::passages(&self.take_lines()) {
            self.blocks.push(passage.block(self.items, std::mem::take(&mut self.opens_item)));
        }
    }
}

/// The name in an HTML tag.
fn element(tag: &str) -> String {
    let name = tag.trim_start_matches(['<', '/']).chars().take_while(char::is_ascii_alphanumeric);
    name.collect::<String>().to_lowercase()
}

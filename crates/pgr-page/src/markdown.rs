//! Markdown as a tree of blocks whose text knows where it stands in the source, so that a view can mark it.
//!
//! The tree holds no address and no HTML: a link is its words, an image its description, and a tag is text.

use std::ops::Range;

use pulldown_cmark::{Alignment, Event, Options, Parser, Tag, TagEnd};
use serde::Serialize;

/// Blocks that are nested deeper than this are shown at this depth.
const DEPTH: usize = 32;
/// After this many of the parser's events the rest is plain text, so that the tree stays small.
const EVENTS: usize = 200_000;

#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum Part {
    Block(Block),
    Run(Run),
}

#[derive(Default, Serialize)]
pub(crate) struct Block {
    /// The HTML element that shows it.
    tag: &'static str,
    span: [usize; 2],
    /// The number of a list's first item.
    #[serde(skip_serializing_if = "Option::is_none")]
    start: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    align: Option<&'static str>,
    parts: Vec<Part>,
}

/// Text in one style. It is as long as its span, unless the source has it another way, such as `&amp;`.
#[derive(Serialize)]
pub(crate) struct Run {
    text: String,
    span: [usize; 2],
    #[serde(skip_serializing_if = "Vec::is_empty")]
    styles: Vec<&'static str>,
}

pub(crate) fn parts(source: &str) -> Vec<Part> {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    let start = source.len() - source.trim_start_matches('\u{feff}').len();
    let mut tree = Tree::default();
    let mut events = Parser::new_ext(&source[start..], options).into_offset_iter();
    for (event, range) in events.by_ref().take(EVENTS) {
        tree.read(event, start + range.start..start + range.end, source);
    }
    while !tree.open.is_empty() {
        tree.close();
    }
    if let Some((_, next)) = events.find(|(event, _)| !matches!(event, Event::End(_))) {
        tree.styles.clear();
        tree.text(&source[start + next.start..], start + next.start..source.len());
    }
    tree.parts
}

#[derive(Default)]
struct Tree {
    parts: Vec<Part>,
    /// The blocks in hand, the outermost first, and how many more are too deep to be kept.
    open: Vec<Block>,
    too_deep: usize,
    /// The styles in force, each with how often it has been opened.
    styles: Vec<(&'static str, usize)>,
    alignments: Vec<Alignment>,
}

impl Tree {
    fn read(&mut self, event: Event<'_>, range: Range<usize>, source: &str) {
        match event {
            Event::Start(tag) => match style(tag.to_end()) {
                Some(style) => *self.depth_in(style) += 1,
                None => self.open(tag, range),
            },
            Event::End(tag) => match style(tag) {
                Some(style) => *self.depth_in(style) -= 1,
                None => self.close(),
            },
            Event::Code(code) => {
                let start = source[range.clone()].find(&*code).map(|at| range.start + at);
                *self.depth_in("code") += 1;
                self.text(&code, start.map_or(range, |start| start..start + code.len()));
                *self.depth_in("code") -= 1;
            }
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => self.text(&text, range),
            // A chat shows the lines that were written, and each may be a claim of its own.
            Event::SoftBreak | Event::HardBreak => self.text("\n", range),
            Event::TaskListMarker(is_done) => self.text(if is_done { "☑ " } else { "☐ " }, range),
            Event::Rule => {
                self.add(Part::Block(Block {
                    tag: "hr",
                    span: [range.start, range.end],
                    ..Block::default()
                }));
            }
            _ => self.text(&source[range.clone()], range),
        }
    }

    fn depth_in(&mut self, style: &'static str) -> &mut usize {
        let at = self.styles.iter().position(|(name, _)| *name == style).unwrap_or_else(|| {
            self.styles.push((style, 0));
            self.styles.len() - 1
        });
        &mut self.styles[at].1
    }

    fn text(&mut self, text: &str, range: Range<usize>) {
        let styles = self.styles.iter().filter(|(_, depth)| *depth > 0).map(|(style, _)| *style).collect();
        self.add(Part::Run(Run { text: text.to_owned(), span: [range.start, range.end], styles }));
    }

    fn open(&mut self, tag: Tag<'_>, range: Range<usize>) {
        if self.open.len() == DEPTH {
            self.too_deep += 1;
            return;
        }
        let mut block = Block { span: [range.start, range.end], ..Block::default() };
        block.tag = match tag {
            Tag::Heading { level, .. } => ["h1", "h2", "h3", "h4", "h5", "h6"][level as usize - 1],
            Tag::BlockQuote(_) => "blockquote",
            Tag::CodeBlock(_) | Tag::HtmlBlock | Tag::MetadataBlock(_) => "pre",
            Tag::List(None) => "ul",
            Tag::List(start) => {
                block.start = start;
                "ol"
            }
            Tag::Item => "li",
            Tag::FootnoteDefinition(label) => {
                let (text, span) = (format!("[^{label}]"), [range.start; 2]);
                block.parts.push(Part::Run(Run { text, span, styles: Vec::new() }));
                "aside"
            }
            Tag::Table(alignments) => {
                self.alignments = alignments;
                "table"
            }
            Tag::TableHead | Tag::TableRow => "tr",
            Tag::TableCell => {
                let (is_head, column) = match &self.open[..] {
                    [.., table, row] => (table.parts.is_empty(), row.parts.len()),
                    _ => (false, 0),
                };
                block.align = match self.alignments.get(column) {
                    Some(Alignment::Center) => Some("center"),
                    Some(Alignment::Right) => Some("end"),
                    _ => None,
                };
                if is_head { "th" } else { "td" }
            }
            _ => "p",
        };
        self.open.push(block);
    }

    fn close(&mut self) {
        if self.too_deep > 0 {
            self.too_deep -= 1;
        } else if let Some(block) = self.open.pop() {
            self.add(Part::Block(block));
        }
    }

    fn add(&mut self, part: Part) {
        self.open.last_mut().map_or(&mut self.parts, |block| &mut block.parts).push(part);
    }
}

/// The HTML element for what only styles a stretch of text.
fn style(tag: TagEnd) -> Option<&'static str> {
    match tag {
        TagEnd::Emphasis | TagEnd::Image => Some("em"),
        TagEnd::Strong => Some("strong"),
        TagEnd::Strikethrough => Some("del"),
        TagEnd::Link => Some("u"),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The tree, with each run as its styles, its text, and its source where that differs.
    fn shown(source: &str, parts: &[Part]) -> String {
        let show = |part: &Part| match part {
            Part::Block(block) => format!("{}({})", block.tag, shown(source, &block.parts)),
            Part::Run(Run { text, span, styles }) => {
                let written = &source[span[0]..span[1]];
                let written = if written == text { String::new() } else { format!("={written}") };
                format!(
                    "{}{text}{written}",
                    String::from_iter(styles.iter().map(|style| format!("{style}:")))
                )
            }
        };
        Vec::from_iter(parts.iter().map(show)).join("|")
    }

    #[test]
    fn text_keeps_its_place_and_no_address_or_tag_survives() {
        for (source, expected) in [
            ("\u{feff}# É\n\n**a *b*** `c`", "h1(É)|p(strong:a |strong:em:b| |code:c)"),
            ("- a &amp; b\n  1. c", "ul(li(a |&=&amp;| b|ol(li(c))))"),
            ("| a |\n|-|\n| b |", "table(tr(th(a))|tr(td(b)))"),
            ("[a](b.html) ![c](d.png) <i>", "p(u:a| |em:c| |<i>)"),
            ("<div>a</div>", "pre(<div>a</div>)"),
        ] {
            assert_eq!(shown(source, &parts(source)), expected);
        }
    }

    #[test]
    fn a_long_document_ends_as_plain_text_and_loses_none() {
        let source = "- a\n".repeat(EVENTS);
        let tree = shown(&source, &parts(&source));
        assert_eq!((tree.matches('a').count(), tree.matches("li(").count()), (EVENTS, EVENTS.div_ceil(3)));
    }

    #[test]
    fn deep_nesting_keeps_its_text() {
        let source = ">".repeat(100_000) + " a";
        assert_eq!(shown(&source, &parts(&source)), "blockquote(".repeat(DEPTH) + "a" + &")".repeat(DEPTH));
    }
}

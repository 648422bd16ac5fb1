use std::sync::LazyLock;

use pgr_graph::Index;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

static NAMES: LazyLock<Index> =
    LazyLock::new(|| Index::from_triples([("Malcolm X", "born", "Omaha"), ("Yahoo! Japan", "in", "Tokyo")]));

fn read(source: &str) -> Vec<Unit> {
    parts(source, &*NAMES).unwrap()
}

fn outline(source: &str) -> Vec<String> {
    let line = |Unit { text, place, kind, .. }| match kind {
        UnitKind::Heading => format!("# {text}"),
        _ => format!("{}:{} {text}", place.line, place.column),
    };
    read(source).into_iter().map(line).collect()
}

/// Each unit with its kind, and what it stands under.
fn tree(source: &str) -> Vec<String> {
    let units = read(source);
    let line = |unit: &Unit| {
        let lead_in = unit.lead_in.map(|index| format!(" < {}", units[index].text)).unwrap_or_default();
        format!("{:?} {}{lead_in}", unit.kind, unit.text)
    };
    units.iter().map(line).collect()
}

#[test]
fn a_document_has_a_greatest_number_of_units() {
    let graph = Index::from_triples([("a", "b", "c")]);
    let refusal = parts(&"a\n".repeat(limits::DOCUMENT_UNITS + 2), &graph).unwrap_err().to_string();
    assert_eq!(refusal, "past the limit of 500000 sentences, items and rows in a document");
}

#[test]
fn an_item_stands_under_its_parent_its_lead_in_or_its_heading() {
    let source = "# Teas\n\n## Chai\n- Price: 19\n\nWe like it. It comes in:\n\n1. **Tins**\n   - Small. It is red.\n   - 500\n\n\
        2. Bags\n   **Count:** 20\n\nThat is all.\n\n## Mate\nIt is new.";
    let expected = [
        "Heading Teas",
        "Heading Chai < Teas",
        "Item Price: 19 < Chai",
        "Sentence We like it. < Chai",
        "Sentence It comes in: < Chai",
        "Item Tins < It comes in:",
        "Item Small. < Tins",
        "Item It is red. < Small.",
        "Item 500 < Tins",
        "Item Bags < It comes in:",
        "Item Count: 20 < Bags",
        "Sentence That is all. < Chai",
        "Heading Mate < Teas",
        "Sentence It is new. < Mate",
    ];
    assert_eq!(tree(source), expected);
}

#[test]
fn labels_bold_lines_and_emoji_need_no_list() {
    let source = "🍵 **Chai**\n**Price:** $19\n**Organic**: ✅\nStock: 39\n\n**Chai costs more than Mate**\n\n\
        **Teas of the World**\n\nIt has:\n✅ A tin\n1️⃣ A spoon\n❌ A lid\n\n**Mate**\nis green.\n\n**Total: $40**";
    let expected = [
        "Heading Chai",
        "Item Price: $19 < Chai",
        "Item Organic: Yes < Chai",
        "Item Stock: 39 < Chai",
        "Sentence Chai costs more than Mate < Chai",
        "Heading Teas of the World",
        "Sentence It has: < Teas of the World",
        "Item A tin < It has:",
        "Item A spoon < It has:",
        "Item ❌ A lid < It has:",
        "Sentence Mate is green. < Teas of the World",
        "Item Total: $40 < Mate is green.",
    ];
    assert_eq!(tree(source), expected);
}

#[test]
fn a_row_is_read_under_its_header() {
    let source = "Compare:\n\n| | X1 | **X2** |\n|-|-|-|\n| Price | $5 | $7 [1] |\n| Wi-Fi | ✔️ | ❌ No |\n| Ports | | ✅ 2 |";
    let expected = ["Price; X1: $5; X2: $7", "Wi-Fi; X1: Yes; X2: No", "Ports; X2: 2"];
    assert_eq!(tree(source)[1..], expected.map(|row| format!("Row {row} < Compare:")));
    let written = |unit: &Unit, range: Range<usize>| {
        let [start, end] = unit.place.locate([range.start, range.end]);
        &source[start..end]
    };
    let units = read(source);
    assert_eq!(written(&units[1], units[1].fields[2].value.clone()), "$7");
    assert_eq!(written(&units[2], units[2].fields[1].label.start..units[2].fields[1].value.end), "✔️");
}

#[test]
fn citations_are_dropped_and_other_brackets_are_not() {
    let source = "It is old [1][2, 3].[^1] It is big【4:0†source】. It is wet (Source: atlas.pdf, p. 4).[5](a.html) \
        It fell (in part) [1945].";
    let expected = ["It is old.", "It is big.", "It is wet.", "It fell (in part) [1945]."];
    assert_eq!(tree(source), expected.map(|text| format!("Sentence {text}")));
}

#[test]
fn markup_is_not_claimed() {
    let source = "---\ntitle: Rivers are wet.\n---\n# Ulm is big.\n\n**Ulm** lies on\nthe [Danube](x.html).[1] It is `old`[2].\n\n\
        ```\nUlm is small.\n```\n\n    let x = 1;\n\n**Early life**\n\n- Bern is ~~not~~ Swiss ![Bern is big.](b.png)\n\
        > Écu &amp; co. met. Is it so?\n\n`ls -l`\n\n<!-- Ulm is new. -->\n<div><h2>Basel</h2>It is <b>Swiss</b>.</div>\n\n\
        | a | b |\n|---|---|\n| Ulm | Danube |\n| | Bern is old. |\n";
    let expected = [
        "# Ulm is big.",
        "6:1 Ulm lies on the Danube.",
        "7:26 It is old.",
        "# Early life",
        "17:3 Bern is  Swiss",
        "18:3 Écu & co. met.",
        "18:22 Is it so?",
        "23:20 It is Swiss.",
        "27:3 a: Ulm; b: Danube",
        "28:5 b: Bern is old.",
    ];
    assert_eq!(outline(source), expected);
    assert_eq!(outline(&format!("\u{feff}{}", source.replace('\n', "\r\n"))), expected);
}

#[test]
fn plain_text_is_not_mistaken_for_markup() {
    assert_eq!(outline("\tUlm is big.\n\nBern is old.\n---\n"), ["1:2 Ulm is big.", "3:1 Bern is old."]);
    assert_eq!(outline("Ulm is big\nBern is old"), ["1:1 Ulm is big", "2:1 Bern is old"]);
    assert_eq!(outline("• Ulm is big\r• it is old"), ["1:3 Ulm is big", "2:3 it is old"]);
    assert_eq!(outline("Ulm is far from\nBern."), ["1:1 Ulm is far from Bern."]);
    assert_eq!(outline("I met Malcolm X. Bern is old."), ["1:1 I met Malcolm X.", "1:18 Bern is old."]);
}

#[test]
fn words_lead_back_to_their_source() {
    let source = "> Él &amp; **Ulm** lie\n> on the *Danube*.";
    let [Unit { text, place, .. }] = &read(source)[..] else { panic!() };
    for (words, written) in [("Ulm", "Ulm"), ("&", "&amp;"), ("lie on", "lie\n> on"), ("Danube", "Danube")] {
        let at = text.find(words).unwrap();
        let [start, end] = place.locate([at, at + words.len()]);
        assert_eq!(&source[start..end], written);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(2000) })]

    #[test]
    fn any_markup_gives_places_within_the_source(
        pieces in prop::collection::vec(
            prop::sample::select(vec![
                "Él", "a", "X", ". ", "?", " ", "\t", "\n", "\n\n", "\r", "    ", "**", "`", "```", "[1]", "[", "](x)", "![",
                "&amp;", "&nGt;", "<p>", "<", "<!--", "|", "|-|\n", "- ", "> ", "# ", "---", "•", "~~", "\\", "\0", "[^a]: ",
                ": ", " – ", "✅", "❌", "【1】", "(Source: a)", "|a|b|\n|-|-|\n",
            ]),
            0..24,
        ),
    ) {
        let source = pieces.concat();
        for (index, Unit { text, place, lead_in, fields, .. }) in read(&source).into_iter().enumerate() {
            prop_assert!(source.get(place.span[0]..place.span[1]).is_some());
            prop_assert!(lead_in.is_none_or(|lead_in| lead_in < index));
            for Field { label, value } in fields {
                let [start, end] = place.locate([label.start, value.end]);
                prop_assert!(text.get(label).is_some() && text.get(value).is_some() && source.get(start..end).is_some());
            }
        }
    }
}

/// Each unit, and after how many bytes the stream gave it.
fn streamed<'a>(pieces: impl IntoIterator<Item = &'a str>) -> Vec<(usize, Unit)> {
    let (graph, mut growing, mut given) = (&*NAMES, Growing::default(), Vec::new());
    for piece in pieces {
        growing.push(piece, graph).unwrap();
        given.resize(growing.units().len(), growing.text().len());
    }
    growing.finish(graph).unwrap();
    given.resize(growing.units().len(), usize::MAX);
    given.into_iter().zip(growing.units().to_vec()).collect()
}

fn characters(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive(|_| true)
}

/// What a record depends on. A place's pieces may be cut differently.
fn seen(unit: &Unit) -> impl PartialEq + std::fmt::Debug + use<> {
    let Unit { text, place, kind, lead_in, fields } = unit.clone();
    (text, place.line, place.column, place.span, kind, lead_in, fields)
}

#[test]
fn a_stream_gives_a_unit_as_soon_as_nothing_can_change_it() {
    // Each unit is given at its caret.
    for marked in [
        "It costs $5. ^It weighs 2 kg.\n^\nIt is red. ^",
        "# Tents\n^Ours are:\n\n^- **Solo:** $5\n- ^Duo is new. ^It is red.\n^\n| a | b |\n|-|-|\n| 1 | 2 |\n^| 3 |",
        "It is *old. Very* ^old. ^It is ~5 km. It is far.\n\n^^It is [new][1]. ^Yes.\n^\n[1]: x.html",
    ] {
        let source = marked.replace('^', "");
        let mut expected = Vec::from_iter(marked.match_indices('^').enumerate().map(|(n, (at, _))| at - n));
        let given = Vec::from_iter(streamed(characters(&source)).into_iter().map(|(at, _)| at));
        expected.resize(given.len(), usize::MAX);
        assert_eq!(given, expected, "{marked:?}");
    }
}

#[test]
fn a_stream_reads_each_byte_a_bounded_number_of_times() {
    let work = |source: &str| {
        let (graph, mut growing) = (&*NAMES, Growing::default());
        source
            .as_bytes()
            .chunks(40)
            .for_each(|piece| growing.push(str::from_utf8(piece).unwrap(), graph).unwrap());
        growing.bytes_read
    };
    for (opening, repeated) in
        [("", "It is old. "), ("", "- It is old.\n"), ("| a |\n|-|\n", "| b c |\n"), ("```\n", "x = 1\n")]
    {
        let [short, long] = [5_000, 20_000]
            .map(|bytes| work(&(opening.to_owned() + &repeated.repeat(bytes / repeated.len()))));
        assert!(long < 5 * short, "{repeated:?}: {short} and then {long}");
    }
}

#[rustfmt::skip]
const STREAMED: [&str; 53] = [
    "It is old. ", "Él is 3.5 kg. ", "I met Malcolm X. ", "Yahoo! Japan ", "Dr. ", "5 in. ", "Price: $19", "and so ", "Big ", "It has:",
    "? ", " ", "\n", "\n", "\n\n", "\n\n", "\r\n", "\n- ", "\n  - ", "\n1. ", "\n> ", "\n# ", "\n---\n", "\n• ", "\n✅ ", "\n❌ ", "\n    ",
    "**", "**Bold** ", "**Size:** ", "*", "_", "`", "~", "\n```\n", "[1] ", "[1][2] ", "[it][1] ", "[^a] ", "[a. B](x) ", "(Source: a. B) ", "(", ")",
    "\n\n[1]: x.html\n\n", "\n\n[^a]: ", "<b>", "\n\n<div>", "<!-- ", " -->", "\n| A. B | c |\n|-|-|\n", "\n| d | e. F |\n", " – ", "&amp; ",
];

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(1000) })]

    #[test]
    fn a_stream_has_the_units_of_the_whole_text(
        pieces in prop::collection::vec(prop::sample::select(&STREAMED[..]), 0..16),
        sizes in prop::collection::vec(1..12usize, 1..5),
    ) {
        let source = pieces.concat();
        let (all, mut sizes) = (Vec::from_iter(characters(&source)), sizes.into_iter().cycle());
        let mut rest = &all[..];
        let chunks = Vec::from_iter(std::iter::from_fn(|| {
            let size = sizes.next()?.min(rest.len());
            rest.split_off(..size).filter(|chunk| !chunk.is_empty()).map(<[&str]>::concat)
        }));
        let units = Vec::from_iter(streamed(chunks.iter().map(String::as_str)).iter().map(|(_, unit)| seen(unit)));
        prop_assert_eq!(units, Vec::from_iter(read(&source).iter().map(seen)), "{:?}", source);
    }
}

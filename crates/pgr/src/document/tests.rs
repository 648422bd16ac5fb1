use pgr_graph::Index;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn read(source: &str) -> Vec<Part> {
    parts(source, &Index::from_triples([("Malcolm X", "born", "Omaha")])).unwrap()
}

fn outline(source: &str) -> Vec<String> {
    let line = |part| match part {
        Part::Heading(text) => format!("# {text}"),
        Part::Sentence(text, place) => format!("{}:{} {text}", place.line, place.column),
        Part::Other(text, ..) => format!("? {text}"),
    };
    read(source).into_iter().map(line).collect()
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
        "? Is it so?",
        "23:20 It is Swiss.",
        "? Ulm | Danube",
        "28:5 Bern is old.",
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
    let [Part::Sentence(text, place)] = &read(source)[..] else { panic!() };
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
            ]),
            0..24,
        ),
    ) {
        let source = pieces.concat();
        for part in read(&source) {
            if let Part::Sentence(_, place) | Part::Other(_, place, _) = part {
                prop_assert!(source.get(place.span[0]..place.span[1]).is_some());
            }
        }
    }
}

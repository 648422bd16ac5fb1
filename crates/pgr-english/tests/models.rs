//! The real encoder and the shipped parser.

use pgr_english::{Encoder, EncoderSource, ModelError, Parser, Slot};

#[test]
fn the_models_parse_and_embed() {
    let (encoder, parser) = (Encoder::load(&EncoderSource::hub()).unwrap(), Parser::load().unwrap());

    let sentence = [Slot::Name, Slot::Word("was"), Slot::Word("painted"), Slot::Word("by"), Slot::Name];
    let trees = parser.parse(&encoder, &sentence, 0).unwrap();
    let arcs: Vec<_> = trees[0].arcs.iter().map(|arc| (arc.relation.as_str(), arc.head)).collect();
    let expected = [
        ("nsubj:pass", Some(2)),
        ("aux:pass", Some(2)),
        ("root", None),
        ("case", Some(4)),
        ("obl:agent", Some(2)),
    ];
    assert_eq!(arcs, expected);
    assert!(matches!(parser.parse(&encoder, &[Slot::Name; 600], 0), Err(ModelError::TooLong { .. })));

    let batch =
        encoder.embed(&["place of birth", "date of death", "was born in", "", "net annual revenue"]).unwrap();
    let likeness = |a: usize, b: usize| batch[a].iter().zip(&batch[b]).map(|(a, b)| a * b).sum::<f32>();
    assert!(likeness(0, 2) > likeness(0, 4) + 0.2);
    assert_eq!(
        encoder.embed(&["was born in"]).unwrap()[0],
        batch[2],
        "a vector must not depend on its batch"
    );
}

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

    let batch = encoder.embed(&["place of birth", "date of death", "was born in", "", "net annual revenue"]);
    let likeness = |a: usize, b: usize| batch[a].iter().zip(&batch[b]).map(|(a, b)| a * b).sum::<f32>();
    assert!(likeness(0, 2) > likeness(0, 4) + 0.2);
    assert_eq!(encoder.embed(&["was born in"])[0], batch[2], "a vector must not depend on its batch");
}

/// Every 64th number of the vectors that ONNX Runtime 1.32 gives for the same file.
#[test]
fn the_encoder_agrees_with_another_runtime() {
    let encoder = Encoder::load(&EncoderSource::hub()).unwrap();
    for (text, expected) in [
        ("place of birth", [-0.00389, 0.00314, -0.01727, 0.00139, -0.0188, -0.00125]),
        (
            "Zoë's café was founded in 1921, long before the railway reached the town.",
            [0.04197, -0.0182, -0.10889, 0.06682, 0.02468, -0.02147],
        ),
    ] {
        for (own, expected) in encoder.embed(&[text])[0].iter().step_by(64).zip(expected) {
            assert!((own - expected).abs() < 2e-4, "{text}: {own} is not {expected}");
        }
    }
}

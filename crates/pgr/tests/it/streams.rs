//! Answers that arrive in pieces.

use std::sync::Arc;

use pgr::{Options, Record, Verifier, limits};
use serde_json::json;

use crate::{answer_sets, library};

fn streamed(
    verifier: &Arc<Verifier>,
    question: Option<&str>,
    text: &str,
    random: &mut fastrand::Rng,
) -> [Vec<Record>; 2] {
    let (mut stream, mut early, mut rest) = (verifier.stream(question).unwrap(), Vec::new(), text);
    let longest = [1, 6, 40, 400][random.usize(..4)];
    while !rest.is_empty() {
        let (piece, later) = rest.split_at(rest.ceil_char_boundary(random.usize(1..=longest)));
        early.extend(stream.push(piece).unwrap());
        rest = later;
    }
    [early, stream.finish().unwrap()]
}

#[test]
fn a_stream_gives_the_records_of_the_whole_text_however_it_is_cut() {
    let (mut random, models) =
        (fastrand::Rng::with_seed(1), Verifier::without_data(Options::default()).unwrap());
    let (mut early, mut all) = (0, 0);
    for (verifier, answers) in answer_sets(&models) {
        let verifier = Arc::new(verifier);
        for answer in random.choose_multiple(answers, 2) {
            let (text, question) = (answer["text"].as_str().unwrap(), answer["question"].as_str());
            let whole = Vec::from_iter(verifier.check_answer(question, text).unwrap());
            let parts = streamed(&verifier, question, text, &mut random);
            assert_eq!(json!(parts.concat()), json!(whole), "{text}");
            (early, all) = (early + parts[0].len(), all + whole.len());
        }
    }
    assert!(4 * early > 3 * all, "only {early} of {all} records came before the end");
}

#[test]
fn a_piece_past_the_limit_is_refused_and_the_stream_goes_on() {
    let verifier = Arc::new(Verifier::new(library(), Options::default()).unwrap());
    let mut stream = verifier.stream(None).unwrap();
    assert!(stream.push("Ada Quill was born").unwrap().is_empty());
    let refusal = stream.push(&" ".repeat(limits::DOCUMENT_BYTES)).unwrap_err();
    assert!(refusal.to_string().contains("bytes in a document"), "{refusal}");
    let records = std::thread::spawn(move || stream.push(" in Eastby. ").unwrap()).join().unwrap();
    assert_eq!(records[0].findings[0].replacement.as_ref().unwrap().text, "Norwick");
}

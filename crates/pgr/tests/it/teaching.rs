//! What a user teaches is kept, and applies to later sentences of that kind.

use pgr::Verdict::{self, Refuted, Supported};
use pgr::{Options, Verifier, Vocabulary};

use crate::shapes::on;

const STAFF: [(&str, &str); 2] = [
    ("offices.csv", "id,name,town,desks_left\n1,North Office,Leeds,4\n2,Quay Office,Hull,0\n"),
    (
        "staff.csv",
        "id,name,office_id,hired,grade\n1,Ann Lee,1,2004,G7\n2,Bo Nash,2,2019,G2\n3,Cy Pike,2,2008,G2\n",
    ),
];

fn taught(vocabulary: &str) -> Verifier {
    let mut options = Options::default();
    options.vocabulary = Vocabulary::parse(vocabulary).unwrap();
    on(&STAFF, options)
}

/// The verdict as a claim, which is also that in a document.
fn verdict(verifier: &Verifier, text: &str) -> Verdict {
    let verdict = verifier.verify(text, &[]).verdict;
    assert_eq!(verifier.check(text).unwrap().next().unwrap().verdict, verdict, "{text}");
    verdict.unwrap()
}

#[test]
fn a_line_teaches_a_column_a_value_a_path_or_who_we_are() {
    for (line, true_claim, false_claim) in [
        ("has headroom = desks_left", "The North Office has headroom.", "The Quay Office has headroom."),
        ("old guard = G7", "Ann Lee is old guard.", "Bo Nash is old guard."),
        ("toils in = office_id / town", "Ann Lee toils in Leeds.", "Ann Lee toils in Hull."),
        ("we = North Office", "We are based in Leeds.", "We are based in Hull."),
    ] {
        let verifier = taught(line);
        assert_eq!(
            [true_claim, false_claim].map(|claim| verdict(&verifier, claim)),
            [Supported, Refuted],
            "{line}"
        );
    }
}

#[test]
fn a_path_chooses_between_two_references_to_one_table() {
    let files = [
        ("ports.csv", "id,name,country\n1,Oban,Scotland\n2,Cork,Ireland\n3,Brest,France\n"),
        ("ferries.csv", "id,name,from_port_id,to_port_id\n1,Sea Lark,1,2\n2,Grey Tern,2,3\n3,Red Gull,3,1\n"),
    ];
    let mut options = Options::default();
    options.vocabulary = Vocabulary::parse("ends up in = to_port_id / country").unwrap();
    let verifier = on(&files, options);
    let claims = ["The Sea Lark ends up in Ireland.", "The Sea Lark ends up in Scotland."];
    assert_eq!(claims.map(|claim| verdict(&verifier, claim)), [Supported, Refuted]);
}

#[test]
fn a_corrected_program_serves_sentences_with_other_names_and_numbers() {
    let program = "hired = SEARCH('Ann Lee', 'hired', None)  # when\nVERIFY(COMPARE(hired, '<', 2010))";
    let lesson = Vocabulary::lesson("Ann Lee saw the\n2010 flood.", &pgr::program::parse(program).unwrap());
    let (before, after) = (taught(""), taught(&lesson));
    assert_ne!(verdict(&before, "Cy Pike saw the 2010 flood."), Supported);
    for (claim, expected) in [
        ("Cy Pike saw the 2010 flood.", Supported),
        ("Bo Nash saw the 2010 flood", Refuted),
        ("Cy Pike saw the 2006 flood.", Refuted),
    ] {
        assert_eq!(verdict(&after, claim), expected, "{claim}");
    }
    // No word is lost in a gap.
    for claim in ["Cy Pike never saw the 2010 flood.", "Cy Pike and Bo Nash saw the 2010 flood."] {
        assert_eq!(after.verify(claim, &[]).program, before.verify(claim, &[]).program, "{claim}");
    }
}

#[test]
fn a_lesson_with_no_valid_program_is_refused_by_its_line() {
    let error = Vocabulary::parse("we = Acme\nAnn is here => VERIFY(").unwrap_err().to_string();
    assert!(error.contains("line 2"), "{error}");
}

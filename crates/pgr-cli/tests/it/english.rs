//! Commands that read English. They use the real encoder, which is downloaded once.

use serde_json::{Value, json};

use crate::{Folder, Ran, SPACE, records};

const TRUE: &str = "Neil Armstrong was born in Wapakoneta.";
const FALSE: &str = "Neil Armstrong was born in Klushino.";
const QUESTION: &str = "Who discovered Titan?";

fn pgr(folder: &Folder, args: &[&str], stdin: &str) -> Ran {
    folder.pgr(&[args, &["--graph", SPACE, "--format", "json"]].concat(), stdin)
}

fn lines(rows: &[Value]) -> String {
    rows.iter().map(|row| format!("{row}\n")).collect()
}

#[test]
fn a_record_is_the_same_alone_in_a_batch_and_replayed() {
    let folder = Folder::new();
    let cases = [(TRUE, "supported", 0), (FALSE, "refuted", 1)];
    let batch = pgr(
        &folder,
        &["verify", "--input", "-"],
        &lines(&cases.map(|(claim, ..)| json!({ "id": 1, "claim": claim }))),
    );
    assert_eq!((batch.status, batch.stdout.lines().count()), (0, 2), "{}", batch.stderr);
    for ((claim, verdict, status), record) in cases.into_iter().zip(records(&batch.stdout)) {
        assert_eq!(record["verdict"], verdict, "{record}");
        let alone = pgr(&folder, &["verify", claim], "");
        assert_eq!((alone.status, &records(&alone.stdout)[0]), (status, &record));
        let replayed =
            pgr(&folder, &["run", "-", "--encoder", "nowhere"], record["program"].as_str().unwrap());
        assert_eq!(records(&replayed.stdout)[0]["steps"], record["steps"]);
    }
}

#[test]
fn a_bad_row_does_not_stop_a_batch() {
    let ran = pgr(
        &Folder::new(),
        &["verify", "--input", "-"],
        &format!("\nnonsense\n{}", json!({ "claim": TRUE })),
    );
    let summary: Vec<_> =
        records(&ran.stdout).iter().map(|record| json!([record["id"], record["verdict"]])).collect();
    assert_eq!((ran.status, summary), (2, vec![json!([1, "error"]), json!([2, "supported"])]));
    assert!(ran.stderr.contains("line 2"), "{}", ran.stderr);
}

#[test]
fn a_question_is_answered_with_its_path() {
    let record = &records(&pgr(&Folder::new(), &["ask", QUESTION], "").stdout)[0];
    assert_eq!(record["answers"], json!(["Christiaan Huygens"]), "{record}");
    assert_eq!(record["evidence"], json!([["Titan", "discovered_by", "Christiaan Huygens"]]));
}

#[test]
fn a_programs_phrase_is_grounded() {
    let ran = pgr(
        &Folder::new(),
        &["run", "-"],
        "r = MATCH(('Neil Armstrong', 'born in', 'Wapakoneta'))\nVERIFY(r)",
    );
    assert_eq!(records(&ran.stdout)[0]["evidence"], json!([["Neil Armstrong", "birth_place", "Wapakoneta"]]));
}

#[test]
fn eval_scores_each_sort_of_row_and_writes_the_misses() {
    let folder = Folder::new();
    let rows = lines(&[
        json!({ "claim": TRUE, "label": true, "kind": "a", "entities": ["Neil Armstrong", "Wapakoneta"] }),
        json!({ "claim": FALSE, "verdict": "refuted", "kind": "a" }),
        json!({ "claim": TRUE, "verdict": "unknown", "kind": "b", "why": "wrong on purpose" }),
        json!({ "question": QUESTION, "answers": ["Christiaan Huygens", "Nobody"] }),
        json!({ "claim": "This row is past the limit." }),
    ]);
    let ran = pgr(&folder, &["eval", "--input", "-", "--misses", "misses", "--limit", "4"], &rows);
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    let report = &records(&ran.stdout)[0];
    for (path, count, total) in [
        ("/claims/accuracy", 2, 3),
        ("/claims/kinds/a/accuracy", 2, 2),
        ("/claims/falsely_supported", 1, 2),
        ("/claims/baseline", 1, 1),
        ("/questions/hits_at_1", 1, 1),
        ("/questions/exact", 0, 1),
    ] {
        let share = report.pointer(path).unwrap();
        assert_eq!((&share["count"], &share["total"]), (&json!(count), &json!(total)), "{path}");
    }
    assert_eq!(report["claims"]["confusion"]["unknown"], json!({ "supported": 1 }));
    let misses = records(&folder.read("misses"));
    assert_eq!(Vec::from_iter(misses.iter().map(|miss| &miss["id"])), [3, 4]);
    assert_eq!(misses[0]["gold"]["why"], "wrong on purpose");
}

//! Reading rows, and keeping their order.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};

use pgr::{Row, Rows, limits, map_in_order};
use serde_json::json;

use crate::{library, verifier};

const THREADS: NonZeroUsize = NonZeroUsize::new(4).unwrap();

fn rows(bytes: &[u8]) -> Vec<Row> {
    Rows::new(bytes).map(Result::unwrap).collect()
}

#[test]
fn results_keep_the_order_of_their_items() {
    let mut results = Vec::new();
    let work = |n: u32| {
        (0..n % 5).for_each(|_| std::thread::yield_now());
        n
    };
    let sink = |n| {
        results.push(n);
        Ok::<(), ()>(())
    };
    map_in_order(0..1000, THREADS, work, sink).unwrap();
    assert_eq!(results, Vec::from_iter(0..1000));
}

#[test]
fn an_endless_batch_stops_with_its_sink_having_read_little_ahead() {
    let read = AtomicUsize::new(0);
    let items = (0..).inspect(|_| _ = read.fetch_add(1, Ordering::Relaxed));
    assert_eq!(map_in_order(items, THREADS, |n: u32| n, |n| if n < 10 { Ok(()) } else { Err(n) }), Err(10));
    assert!(read.into_inner() < 200);
}

#[test]
fn encodings_and_blank_lines_change_nothing() {
    let saved =
        "\u{feff}{\"claim\": \"é\"}\r\n\r\n  \r\n{\"id\": \"b\", \"claim\": \"x\"}\r\n{\"claim\": \"y\"}";
    let utf16: Vec<u8> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [saved.as_bytes(), &utf16] {
        let read: Vec<_> = rows(bytes).iter().map(|row| json!([row.id(), row.field("claim")])).collect();
        assert_eq!(read, [json!([1, "é"]), json!(["b", "x"]), json!([3, "y"])]);
    }
}

#[test]
fn a_bad_row_is_an_error_that_names_its_line() {
    let long_claim = json!({ "claim": "a ".repeat(limits::TEXT_BYTES) }).to_string();
    let long_line = "x".repeat(limits::LINE_BYTES + 10);
    let cases: [(&[u8], &str); 9] = [
        (b"{\"claim\": ", "not valid JSON"),
        (b"[]", "not a JSON object"),
        (b"{\"claim\": \"\xcb\xf3\xed\xe0\"}", "not UTF-8"),
        (long_line.as_bytes(), "bytes in a line"),
        (b"{\"text\": \"x\"}", "no \"claim\""),
        (b"{\"claim\": 3}", "must be a string"),
        (b"{\"claim\": \" \"}", "empty"),
        (b"{\"claim\": \"x\", \"entities\": \"x\"}", "list of strings"),
        (long_claim.as_bytes(), "bytes in a claim"),
    ];
    let rows = rows(&cases.map(|(line, _)| line).join(&b"\n\n"[..]));
    assert_eq!(rows.len(), cases.len());
    let verifier = verifier(library(), |_| {});
    for (at, (row, (_, cause))) in rows.iter().zip(cases).enumerate() {
        let error = verifier.verify_row(row).error.unwrap();
        assert!(error.starts_with(&format!("line {}: ", 2 * at + 1)) && error.contains(cause), "{error}");
    }
}

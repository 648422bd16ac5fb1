//! A file of claims gives rows, and ends after any failure.

#![no_main]

use libfuzzer_sys::fuzz_target;

fuzz_target!(|bytes: &[u8]| {
    let rows: Vec<_> = pgr::Rows::new(bytes).collect();
    assert!(rows.len() <= bytes.len());
    assert!(rows.iter().rev().skip(1).all(Result::is_ok));
});

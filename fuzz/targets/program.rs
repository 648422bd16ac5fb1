//! A program prints as it parses, and runs without a fault.

#![no_main]

use libfuzzer_sys::fuzz_target;
use pgr::program::parse;
use pgr_fuzz::{assert_sound, space};

fuzz_target!(|source: &str| {
    match parse(source) {
        Ok(program) => {
            assert_eq!(parse(&program.to_string()).as_ref(), Ok(&program));
            assert_sound(space(), &space().run(&program));
        }
        Err(error) => assert!(error.span().is_none_or(|span| source.get(span).is_some())),
    }
});

//! A value prints as it parses, and a name's key is its own key.

#![no_main]

use libfuzzer_sys::fuzz_target;

fuzz_target!(|text: &str| _ = pgr_fuzz::value(text));

//! Each sentence of a document has a place in it. No encoder is loaded, so the sentences are not read.

#![no_main]

use libfuzzer_sys::fuzz_target;

fuzz_target!(|document: &str| _ = pgr_fuzz::document(pgr_fuzz::space(), document));

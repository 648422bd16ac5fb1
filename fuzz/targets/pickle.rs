//! A pickle is read as a graph and as claims, or is refused.

#![no_main]

use libfuzzer_sys::fuzz_target;
use pgr::Rows;
use pgr::graph::ReadOptions;
use pgr::graph::syntax::pickle::Pickle;

fuzz_target!(|bytes: &[u8]| {
    if Pickle::read(bytes).is_ok() {
        Rows::new(bytes).for_each(drop);
        pgr_fuzz::index(bytes, &ReadOptions::default());
    }
});

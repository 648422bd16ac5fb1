//! A value prints as it parses, and a name's key is its own key.

#![no_main]

use libfuzzer_sys::fuzz_target;
use pgr::graph::{Value, name_key};

fuzz_target!(|text: &str| {
    assert_eq!(name_key(&name_key(text)), name_key(text));
    if let Some(value) = Value::parse(text) {
        let again = Value::parse(&value.to_string()).expect("a printed value parses");
        assert_eq!([value.matches(&again), again.matches(&value)], [Some(true); 2]);
    }
});

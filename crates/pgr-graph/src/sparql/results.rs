//! A reply in SPARQL's JSON results format.
//!
//! `sparesults` would refuse a whole reply for Virtuoso's `nodeID://b1` blank nodes, or for one invalid IRI.

use std::collections::HashMap;
use std::fmt;

use serde::de::{IgnoredAny, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::cell::Cell;

/// The most rows that one query asks for.
pub(super) const PAGE_ROWS: usize = 100_000;

type Bindings = Vec<HashMap<String, Cell>>;

#[derive(Deserialize)]
pub(super) struct Reply {
    pub(super) results: Results,
    /// QLever's account of a query that failed late.
    pub(super) exception: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct Results {
    /// At most one row more than a page, which shows that the server sent too many.
    #[serde(deserialize_with = "one_page")]
    pub(super) bindings: Bindings,
}

fn one_page<'de, D: Deserializer<'de>>(json: D) -> Result<Bindings, D::Error> {
    struct Page;

    impl<'de> Visitor<'de> for Page {
        type Value = Bindings;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("an array of rows")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Bindings, A::Error> {
            let mut rows = Vec::new();
            while let Some(row) = items.next_element()? {
                rows.push(row);
                if rows.len() > PAGE_ROWS {
                    while items.next_element::<IgnoredAny>()?.is_some() {}
                    break;
                }
            }
            Ok(rows)
        }
    }

    json.deserialize_seq(Page)
}

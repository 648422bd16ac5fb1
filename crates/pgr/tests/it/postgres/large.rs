//! A large table stays on the server.

use pgr::graph::Graph;

use super::server::Base;
use super::{open, outcome};
use crate::verifier;

const ROWS: u64 = 400_000;

fn sales() -> String {
    format!(
        "CREATE TABLE shops (id integer PRIMARY KEY, name text, country text, fee_pct integer);
        INSERT INTO shops VALUES (1, 'Harbour', 'Norway', 5), (2, 'Hilltop', 'France', 10), (3, 'Market', 'Norway', 15);
        CREATE TABLE sales (sale_id bigint PRIMARY KEY, shop_id integer, channel text, amount_usd numeric(10, 2), sold date, coupon text);
        INSERT INTO sales SELECT n, 1 + n % 3, (ARRAY['web', 'till', 'phone', NULL])[1 + n % 4], n::bigint * 7919 % 400009 / 100.0,
            DATE '2020-01-01' + n / 400, CASE WHEN n = 399999 THEN 'SPRING' END
        FROM generate_series(1, {ROWS}) AS n;
        ALTER TABLE sales ADD FOREIGN KEY (shop_id) REFERENCES shops;
        ANALYZE"
    )
}

#[test]
#[ignore = "needs .ci/postgres"]
fn selections_and_aggregates_send_few_rows() {
    let base = Base::new("large", &sales());
    let database = open(&base, "");
    assert!(database.rows_received() < 6_000, "{} on opening", database.rows_received());
    assert!(database.catalogue().unwrap().tables[0].rows.abs_diff(ROWS) < ROWS / 10);
    let verifier = verifier(database.clone(), |_| {});
    let start = "s = SEARCH(None, 'sale_id', ANY); amount = SEARCH(s, 'amount_usd', None); web = MATCH(s, 'channel', 'Web')
        own = SEARCH('sale 250000', 'amount_usd', None); dearer = COMPARE(amount, '>', own)";
    let own = "(SELECT amount_usd FROM sales WHERE sale_id = 250000)";
    let norway = "shop_id IN (1, 3)";
    for (program, selected, filter) in [
        ("n = COUNT(s); ANSWER(n)", "count(*)", "true"),
        ("n = COUNT(s, not web); ANSWER(n)", "count(*)", "channel <> 'web'"),
        ("n = COUNT(amount, web); ANSWER(n)", "count(DISTINCT amount_usd)", "channel = 'web'"),
        (
            "y = MATCH(s, 'sold', 2021); n = SUM(amount, web and y); ANSWER(n)",
            "trim_scale(sum(amount_usd))",
            "channel = 'web' AND extract(year FROM sold) = 2021",
        ),
        (
            "m = MEAN(SEARCH(ANY, 'amount_usd', None)); c = COMPARE(amount, '>', m); n = COUNT(s, c); ANSWER(n)",
            "count(*)",
            "amount_usd > (SELECT avg(amount_usd) FROM sales)",
        ),
        (
            "d = SEARCH(s, 'sold', None); n = GREATEST(d, dearer); ANSWER(n)",
            "max(sold)",
            &format!("amount_usd > {own}"),
        ),
        ("n = LEAST(amount, web); ANSWER(n)", "trim_scale(min(amount_usd))", "channel = 'web'"),
        (
            "n = RANK(own, amount, 'highest', web); ANSWER(n)",
            "count(*) + 1",
            &format!("channel = 'web' AND amount_usd > {own}"),
        ),
        ("c = MATCH(s, [('shop_id', 'country')], 'Norway'); n = COUNT(s, c); ANSWER(n)", "count(*)", norway),
        (
            "h = SEARCH(None, 'country', 'Norway'); t = SEARCH(None, 'shop_id', h); a = SEARCH(t, 'amount_usd', None); n = SUM(a); ANSWER(n)",
            "trim_scale(sum(amount_usd))",
            norway,
        ),
        ("t = SEARCH(None, 'rdf:type', 'sales'); n = COUNT(t); ANSWER(n)", "count(*)", "true"),
        ("c = SEARCH(s, 'channel', None); n = COUNT(c); ANSWER(n)", "count(DISTINCT channel)", "true"),
        (
            "d = SEARCH(s, 'sold', None); n = COUNT(s, COMPARE(PART(d, 'month'), '==', 2)); ANSWER(n)",
            "count(*)",
            "extract(month FROM sold) = 2",
        ),
        ("n = COUNT(s, MISSING(s, 'channel')); ANSWER(n)", "count(*)", "channel IS NULL"),
        (
            "fee = SEARCH(s, [('shop_id', 'fee_pct')], None); n = SUM(EACH(s, PRODUCT(amount, fee)), web); ANSWER(n)",
            "trim_scale(sum(amount_usd * shop_id * 0.05))",
            "channel = 'web'",
        ),
        ("c = MATCH(s, 'coupon', 'spring'); ANSWER(s, c)", "sale_id", "coupon = 'SPRING'"),
        (
            "c = COMPARE(amount, '>', 4001); VERIFY(not c)",
            "CASE count(*) WHEN 0 THEN 'Supported' END",
            "amount_usd > 4001",
        ),
    ] {
        let before = database.rows_received();
        let expected = base.sql(&format!("SELECT {selected} FROM sales WHERE {filter}"));
        assert_eq!(outcome(&verifier, &format!("{start}; {program}")), expected, "{program}");
        let sent = database.rows_received() - before;
        println!("{sent} rows for {program}");
        assert!(sent < 400, "{sent} rows for {program}");
    }

    // What the server cannot do is refused, and not copied.
    let before = database.rows_received();
    let refused = outcome(
        &verifier,
        &format!("{start}; r = RATIO(amount, own); c = COMPARE(r, '>', 2); n = COUNT(s, c); ANSWER(n)"),
    );
    assert!(refused.contains("past the limit of 100000 rows"), "{refused}");
    assert!(database.rows_received() - before < 400);
}

#[test]
#[ignore = "needs .ci/postgres"]
fn a_view_without_end_is_opened_from_its_first_rows() {
    let view = "CREATE VIEW ticks AS SELECT n AS tick_id, n % 7 AS level FROM (SELECT generate_series(1, 1000000000000) AS n) AS every";
    let database = open(&Base::new("endless", view), "");
    let verifier = verifier(database.clone(), |_| {});
    assert_eq!(
        outcome(&verifier, "t = SEARCH(None, 'tick_id', ANY); r = MATCH(t, 'level', 6); VERIFY(r)"),
        "Supported"
    );
    assert!(database.rows_received() < 5_100);
}

use pgr_graph::{Quantity, Unit};
use proptest::prelude::*;

use crate::seeded;

#[test]
fn quantities_are_read_as_people_write_them() {
    for (text, amount, unit, step) in [
        ("$1.5M", 1.5, "USD millions", 0.1),
        ("US$ 2 billion", 2.0, "USD billions", 1.0),
        ("£3m", 3.0, "GBP millions", 1.0),
        ("$5 million CAD", 5.0, "CAD millions", 1.0),
        ("-$5.25", -5.25, "USD", 0.01),
        ("($1,200)", -1200.0, "USD", 1.0),
        ("12 €", 12.0, "EUR", 1.0),
        ("$19/month", 19.0, "USD/month", 1.0),
        ("1,200 kg", 1200.0, "kg", 1.0),
        ("–4.2%", -4.2, "%", 0.1),
        ("890\u{202f}000 000", 890e6, "", 1.0),
        ("1,00,000", 1e5, "", 1.0),
        ("13.3\"", 13.3, "inch", 0.1),
        ("13-inch", 13.0, "inch", 1.0),
        ("45k", 45.0, "thousands", 1.0),
        ("5000mAh", 5000.0, "mAh", 1.0),
        ("90 km/h", 90.0, "km/h", 1.0),
        ("2h 05m", 125.0, "min", 1.0),
        ("5'11\"", 71.0, "inch", 1.0),
        (".5", 0.5, "", 0.1),
        ("1.5e3", 1500.0, "", 100.0),
    ] {
        let read = Quantity::parse(text).unwrap_or_else(|| panic!("{text}"));
        let shown = read.unit.map(|unit| unit.to_string()).unwrap_or_default();
        assert_eq!((read.amount, shown.as_str(), read.step), (amount, unit, step), "{text}");
    }
    for text in
        "01730|1,5|1.2.3|1990s|5G|4-5|EUR-12|A4|101 Helena|12 34|(5|1e999|12345678901234567891".split('|')
    {
        assert_eq!(Quantity::parse(text), None, "{text}");
    }
}

#[test]
fn units_convert_within_a_dimension() {
    for (amount, from, to, expected) in [
        (1.2, "$bn", "USD millions", Some(1200.0)),
        (3.0, "thousands", "kg", Some(3000.0)),
        (750.0, "USD millions", "billions", Some(0.75)),
        (2.0, "yr", "mo", Some(24.0)),
        (32.0, "°F", "°C", Some(0.0)),
        (10.0, "USD/month", "USD per year", Some(120.0)),
        (1.0, "kg", "km", None),
        (1.0, "%", "USD", None),
        (1.0, "kg/day", "kg", None),
    ] {
        assert_eq!(
            Unit::parse(from).unwrap().convert(amount, &Unit::parse(to).unwrap()),
            expected,
            "{from} {to}"
        );
    }
    assert_eq!(Unit::parse("°C").unwrap().convert_difference(5.0, &Unit::parse("°F").unwrap()), Some(9.0));
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn a_quantity_is_finite_and_its_unit_parses_back(text in "[-–($€]{0,2}[0-9.,' ]{1,7}(e9| ?(k|M|bn|m|ft|%|/|h|°C|é|\\)|5)){0,3}") {
        if let Some(quantity) = Quantity::parse(&text) {
            prop_assert!(quantity.amount.is_finite());
            prop_assert_eq!(quantity.unit.as_ref().and_then(|unit| Unit::parse(&unit.to_string())), quantity.unit);
        }
    }
}

//! The kind, the unit and the values of a table's columns.

use pgr_graph::{Direction, Graph, ReadOptions};

use crate::{load_with, options};

/// The kind and unit of a column with these cells, and then what each row holds: its values, else its
/// spellings in quotes, else `-`.
fn read_with(title: &str, cells: &[&str], options: &ReadOptions) -> String {
    let rows =
        cells.iter().enumerate().map(|(row, cell)| format!("r{row},\"{}\"\n", cell.replace('"', "\"\"")));
    let text = format!("name,\"{title}\"\n{}", String::from_iter(rows));
    let graph = load_with(&[("t.csv", text.as_bytes())], options).unwrap();
    let column = &graph.catalogue().unwrap().tables[0].columns[1];
    let held = (0..cells.len()).map(|row| {
        let row = graph.find_spellings(&[&format!("r{row}")]).unwrap().concat();
        let edges = graph.edges(&row, column.relation, Direction::Forward, 9).unwrap();
        let tails = graph.nodes(&Vec::from_iter(edges.iter().map(|edge| edge.tail))).unwrap();
        let shown = tails
            .iter()
            .map(|tail| tail.value.map_or(format!("'{}'", tail.spelling), |value| value.to_string()));
        Some(Vec::from_iter(shown).join("+")).filter(|shown| !shown.is_empty()).unwrap_or("-".into())
    });
    let unit = column.unit.as_ref().map(|unit| format!(" {unit}")).unwrap_or_default();
    format!("{}{unit}: {}", column.kind, Vec::from_iter(held).join(" "))
}

fn check(cases: &[(&str, &[&str], &str)]) {
    let read = |title, cells| read_with(title, cells, &ReadOptions::default());
    let results = cases.iter().map(|(title, cells, expected)| (title, read(title, cells), expected));
    let wrong = Vec::from_iter(results.filter(|(_, read, expected)| read != *expected));
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn no_false_and_zero_are_not_yes() {
    check(&[
        ("contains_nuts", &["No", "Yes", "n/a"], "flag: 0 1 -"),
        ("inStock", &["TRUE", "false"], "flag: 1 0"),
        ("discontinued", &["0", "1", "0"], "flag: 0 1 0"),
        ("sealed", &["Y", "N", "Yes (IP67)", "partly"], "flag: 1 0 1 'partly'"),
        ("children", &["0", "1"], "quantity: 0 1"),
        ("sex", &["F", "F", "F", "M"], "category: 'F' 'F' 'F' 'M'"),
    ]);
}

#[test]
fn a_placeholder_is_no_value_unless_it_is_a_category() {
    check(&[
        ("employees", &["N/A", "340", "NULL", "-", "None", "NA"], "quantity: - 340 - - - -"),
        ("spouse", &["None", "Cara Tull", "n/a"], "text: - 'Cara Tull' -"),
        ("allergen", &["None", "Nuts", "Nuts"], "category: 'None' 'Nuts' 'Nuts'"),
        ("area", &["NA", "EMEA", "APAC"], "text: 'NA' 'EMEA' 'APAC'"),
        ("colour", &["NA", "red"], "text: - 'red'"),
    ]);
}

#[test]
fn a_title_gives_a_unit() {
    let units = "price_usd=USD|Weight (kg)=kg|battery_life_hrs=h|screen_in=inch|revenue_musd=USD millions|\
        revenue (USD millions)=USD millions|warranty_months=month|margin_pct=%|milliseconds=ms|weightKg=kg|\
        Sales ($000s)=USD thousands|Revenue, EUR (millions)=EUR millions|% change=%|temp_c=°C|batteryMah=mAh|\
        top speed (km/h)=km/h|area_m2=m2|population_m=millions|height_m=m|runtime_min=min|years_experience=yr|\
        price_usd_2023=USD|fee (€/month)=EUR/month|protein_g=g|PRICE_GBP=GBP|Price ($)=USD|RAM（GB）=GB|\
        price_min=|opt_in=|vitamin_c=|price_per_kg=|sales last 30 days=|day=|units_in_stock=|rating=|goals=";
    let read = |title: &str| read_with(title, &["12", "3.5"], &ReadOptions::default());
    let cases = units.split('|').filter_map(|case| case.split_once('='));
    let is_wrong = |(_, unit, read): &(_, &str, String)| {
        *read != format!("{}: 12 3.5", format!("quantity {unit}").trim())
    };
    let wrong = Vec::from_iter(cases.map(|(title, unit)| (title, unit, read(title))).filter(is_wrong));
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn numbers_are_stored_in_the_columns_unit() {
    check(&[
        ("dose", &["10 mg", "2 g", "40 mg", "7"], "quantity mg: 10 2000 40 '7'"),
        ("price", &["€12", "€30", "$9"], "quantity EUR: 12 30 '$9'"),
        ("revenue", &["$1.5M", "$900K"], "quantity USD: 1500000 900000"),
        ("revenue (USD millions)", &["750", "$110", "$1.2B"], "quantity USD millions: 750 110 1200"),
        ("followers", &["1.5m", "20k", "300"], "quantity: 1500000 20000 300"),
        ("net income", &["(1,200)", "3,400", "–5", "1 000"], "quantity: -1200 3400 -5 1000"),
        ("growth", &["-3.5%", "4.2%", "high"], "quantity %: -3.5 4.2 'high'"),
        ("mass", &["1.234", "2,5"], "quantity: 1234 2.5"),
    ]);
}

#[test]
fn dates_and_years_are_dates() {
    check(&[
        ("release date", &["12-Mar-98", "05-Jun-04", "1988-02-01"], "date: 1998-03-12 2004-06-05 1988-02-01"),
        ("seen", &["6/7/21 14:30", "6/20/21 9:00 AM"], "date: 2021-06-07 2021-06-20"),
        ("seen", &["06/07/1969", "01/01/1970"], "date: '06/07/1969' 1970-01-01"),
        ("order date", &["20240131"], "date: 2024-01-31"),
        ("order date", &["45322"], "date: 2024-01-31"),
        ("released", &["45322"], "date: 2024-01-31"),
        ("founded", &["1994", "1602"], "date: 1994 1602"),
        ("crowned", &["1994", "1902", "2001"], "date: 1994 1902 2001"),
        ("price", &["1994", "1902", "2001"], "quantity: 1994 1902 2001"),
        ("quarter", &["2020-Q1", "2020-Q1"], "category: '2020-Q1' '2020-Q1'"),
    ]);
}

#[test]
fn codes_keep_their_zeros_and_signs() {
    check(&[
        ("zip", &["01730", "90210"], "code: '01730' '90210'"),
        ("branch", &["007", "120"], "code: '007' '120'"),
        ("blood type", &["A+", "O-"], "code: 'A+' 'O-'"),
        ("version", &["3.12", "3.10"], "code: '3.12' '3.10'"),
    ]);
}

#[test]
fn a_list_is_a_list_and_a_place_is_not() {
    check(&[
        ("colour", &["Red|Blue", "Red"], "list: 'Blue'+'Red' 'Red'"),
        ("starring", &["Al Reed, Bo Lind", "Bo Lind"], "list: 'Al Reed'+'Bo Lind' 'Bo Lind'"),
        ("days", &["Mon/Wed", "Wed / Fri"], "list: 'Mon'+'Wed' 'Fri'+'Wed'"),
        ("region", &["Asia/Pacific", "Europe"], "text: 'Asia/Pacific' 'Europe'"),
        ("tags", &["['a', 'b']", "[]"], "list: 'a'+'b' -"),
        ("based in", &["Cork, Ireland", "Lyon, France"], "text: 'Cork, Ireland' 'Lyon, France'"),
        ("part", &["Nut &amp; Bolt"], "text: 'Nut &amp; Bolt'"),
        ("makers", &["Acme, Inc.", "Borel"], "text: 'Acme, Inc.' 'Borel'"),
        ("pros", &["Light; it lasts for a whole day."], "text: 'Light; it lasts for a whole day.'"),
    ]);
}

#[test]
fn a_convention_that_shows_late_counts() {
    let mut text = String::from("name,mass,seen,note\n");
    text.extend((0..40_000).map(|row| format!("r{row},1.250,06/07/1969,x\n")));
    let graph = crate::load("t.csv", text + "last,\"2,5\",20/07/1969,x\n").unwrap();
    let value = |spelling| crate::node(&graph, spelling).value.unwrap().to_string();
    assert_eq!([value("1.250"), value("06/07/1969")], ["1250", "1969-07-06"]);
}

#[test]
fn options_override_what_was_decided() {
    let typed = |given: &str| options(|options| options.column_types = vec![given.parse().unwrap()]);
    assert_eq!(read_with("Size", &["2", "3 kg"], &typed("size=quantity:g")), "quantity g: 2 3000");
    assert_eq!(read_with("size", &["2", "3"], &typed("size=code")), "code: '2' '3'");
    assert_eq!(read_with("city", &["a, b"], &typed("city=list")), "list: 'a'+'b'");
    let missing = options(|options| options.missing = Some(vec!["-99".into()]));
    assert_eq!(read_with("state", &["-99", "Unknown"], &missing), "text: - 'Unknown'");
    let stray = load_with(&[("t.csv", b"name,size\na,1")], &typed("sise=code")).unwrap_err().to_string();
    assert!(stray.contains(r#"names "sise", but the columns are ["name", "size"]"#), "{stray}");
}

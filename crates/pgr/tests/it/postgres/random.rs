//! Programs about the shop, with every step and with joins in both directions.

use fastrand::Rng;

/// A table: some ways to its rows, its columns with constants for each, and its ways to other tables.
struct Table {
    rows: &'static [&'static str],
    names: &'static str,
    columns: &'static [(&'static str, &'static str)],
    joins: &'static [(&'static str, usize)],
}

const TABLES: [Table; 9] = [
    Table {
        rows: &[
            "'products.name', ANY",
            "'name', ANY",
            "'category', 'furniture'",
            "'rdf:type', 'products'",
            "'in_stock', 'yes'",
            "'tags', 'sale'",
        ],
        names: "'Pine Plank';'twin lamp';'Oak Mirror';'product 12';'Absent'",
        columns: &[
            ("'price_usd'", "50;'12.5';0;VALUE(0.05, 'USD thousands', 0.005);VALUE(3, 'EUR');1000"),
            ("'cost_usd'", "50.1;VALUE(25, None, 2.5);'$10'"),
            ("'Weight \"net\" (kg)'", "0.1;'1200 g';VALUE(2, 'lb', 0.5)"),
            ("'dose'", "'500 mg';VALUE(2, 'g');'a pinch';100"),
            ("'launched'", "2020;'2020-02-29';'March 2021';'2021-03-25';VALUE(2021)"),
            ("'in_stock'", "'yes';'false';VALUE(1)"),
            ("'organic'", "'yes';'No'"),
            ("'category'", "'Kitchen';'DÉCOR';'Garden';['Kitchen', 'Furniture']"),
            ("'colours'", "'Red';'blue';'Pink'"),
            ("'tags'", "'new';'Gift'"),
            ("'zip'", "'01730';1730"),
            ("'supplier_id'", "'Alder and Sons';1;'кедр';'Idle Hands'"),
            ("[('supplier_id', 'country')]", "'Norway';'france'"),
        ],
        joins: &[("'supplier_id'", 1), ("'~order_lines.product_id'", 4)],
    },
    Table {
        rows: &["'suppliers.name', ANY", "'country', 'Norway'", "'founded', 1987"],
        names: "'Cafe Brule';'Birch Works';\"O'Dell Mills\"",
        columns: &[
            ("'country'", "'France';'Peru'"),
            ("'founded'", "1987;'1987-05-01';2000"),
            ("'name'", "'Birch Works'"),
        ],
        joins: &[("'~supplier_id'", 0)],
    },
    Table {
        rows: &["'full name', ANY", "'city', 'Oslo'"],
        names: "'Ada Marr';'Quill, Ben';'emile nib'",
        columns: &[
            ("'city'", "'sao paulo';'Lyon'"),
            ("'last_name'", "'Marr'"),
            ("'full name'", "'Ada Marr';'Cy Ink'"),
        ],
        joins: &[("'~customer_id'", 3)],
    },
    Table {
        rows: &[
            "'orders.order_id', ANY",
            "'status', 'shipped'",
            "'placed', 2021",
            "'customer_id', 'Ada Marr'",
        ],
        names: "'order 1030';1077",
        columns: &[
            ("'freight'", "20;VALUE(10, None, 5)"),
            ("'placed'", "2020;'June 2021';'2020-12-31'"),
            ("'status'", "'open';'Lost'"),
            ("'customer_id'", "'Ben Marr'"),
        ],
        joins: &[("'customer_id'", 2), ("'~order_lines.order_id'", 4)],
    },
    Table {
        rows: &["'quantity', ANY", "'rdf:type', 'order_lines'", "[('product_id', 'category')], 'Kitchen'"],
        names: "'Absent'",
        columns: &[
            ("'quantity'", "3;2.5;6"),
            ("[('product_id', 'price_usd')]", "50"),
            ("'order_id'", "'order 1030';1031"),
            ("'product_id'", "'Pine Plank';12"),
        ],
        joins: &[("'order_lines.order_id'", 3), ("'order_lines.product_id'", 0), ("'~order line'", 5)],
    },
    Table {
        rows: &["'refund_id', ANY"],
        names: "'refund 3'",
        columns: &[("'amount'", "5;2.25"), ("[('order line', 'quantity')]", "2")],
        joins: &[("'order line'", 4)],
    },
    Table {
        rows: &["'visitor', ANY", "'visitor', 'Gus'"],
        names: "'Fay'",
        columns: &[("'minutes'", "20;'0.5 h'"), ("'visitor'", "'Hal';'ivy'")],
        joins: &[],
    },
    Table {
        rows: &["'town', ANY", "'year', 2010"],
        names: "'Eastby'",
        columns: &[("'rain_mm'", "600;'70 cm'"), ("'year'", "2005;'2005-03-01'"), ("'town'", "'Norwick'")],
        joins: &[],
    },
    Table {
        rows: &["'district', 'île-neuve'"],
        names: "\"vieux moulin d'ete\";'Meter fcca'",
        columns: &[("'level'", "50;400"), ("'rated'", "'1500 W';50"), ("'district'", "'North'")],
        joins: &[],
    },
];

struct Writer<'a> {
    rng: &'a mut Rng,
    lines: Vec<String>,
}

pub(super) fn program(rng: &mut Rng) -> String {
    let mut writer = Writer { rng, lines: Vec::new() };
    let (row, table) = writer.rows();
    let conclusion = match writer.rng.u8(..8) {
        0 | 1 => format!("VERIFY({}({row} and {}))", writer.any("not ;"), writer.condition(&row, table, 2)),
        2 => format!("ANSWER({row}, {})", writer.condition(&row, table, 2)),
        3 => format!("ANSWER({}, {})", writer.cell(&row, table).0, writer.condition(&row, table, 1)),
        4 => {
            let number = writer.number(&row, table, 2);
            format!("VERIFY({})", writer.compared(&number, "0;3;20;50"))
        }
        _ => format!("ANSWER({})", writer.number(&row, table, 2)),
    };
    format!("{}\n{conclusion}", writer.lines.join("\n"))
}

impl Writer<'_> {
    fn one<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    fn any(&mut self, choices: &'static str) -> &'static str {
        self.one(&Vec::from_iter(choices.split(';')))
    }

    fn step(&mut self, operation: String) -> String {
        self.lines.push(format!("s{} = {operation}", self.lines.len()));
        format!("s{}", self.lines.len() - 1)
    }

    fn rows(&mut self) -> (String, &'static Table) {
        let table = &TABLES[self.one(&[0, 0, 0, 0, 0, 1, 2, 3, 3, 4, 4, 5, 6, 7, 8])];
        let way = self.one(table.rows);
        let row = self.step(format!("SEARCH(None, {way})"));
        if self.rng.u8(..4) == 0 { self.joined(&row, table).unwrap_or((row, table)) } else { (row, table) }
    }

    fn joined(&mut self, row: &str, table: &Table) -> Option<(String, &'static Table)> {
        let (relation, other) = self.rng.choice(table.joins)?;
        Some((self.step(format!("SEARCH({row}, {relation}, None)")), &TABLES[*other]))
    }

    /// A variable over one of the row's cells, and constants for it. The first columns hold amounts.
    fn cell(&mut self, row: &str, table: &Table) -> (String, &'static str) {
        let among = self.rng.usize(1..=table.columns.len());
        let (column, constants) = self.one(&table.columns[..among]);
        (self.step(format!("SEARCH({row}, {column}, None)")), constants)
    }

    fn compared(&mut self, side: &str, constants: &'static str) -> String {
        let (sign, constant) = (self.any("==;!=;<;<=;>;>="), self.any(constants));
        let [left, right] = if self.rng.u8(..4) == 0 { [constant, side] } else { [side, constant] };
        self.step(format!("COMPARE({left}, '{sign}', {right})"))
    }

    fn number(&mut self, row: &str, table: &'static Table, depth: u8) -> String {
        let condition = if self.rng.u8(..4) > 0 {
            format!(", {}", self.condition(row, table, depth))
        } else {
            String::new()
        };
        let (cell, constants) = self.cell(row, table);
        let operation = match self.any("rows;rows;COUNT;SUM;MEAN;LEAST;GREATEST;RANK;EACH") {
            "rows" => format!("COUNT({row}{condition})"),
            "EACH" => {
                let (other, function) = (self.cell(row, table).0, self.any("SUM;SUM;MEAN;GREATEST"));
                format!("{function}(EACH({row}, PRODUCT({cell}, {other})){condition})")
            }
            "RANK" => {
                format!("RANK({}, {cell}, '{}'{condition})", self.any(constants), self.any("highest;lowest"))
            }
            function => format!("{function}({cell}{condition})"),
        };
        self.step(operation)
    }

    fn condition(&mut self, row: &str, table: &'static Table, depth: u8) -> String {
        match self.rng.u8(..if depth == 0 { 12 } else { 21 }) {
            0..=3 => {
                let (column, constants) = self.one(table.columns);
                let end = if self.rng.u8(..8) == 0 { "ANY" } else { self.any(constants) };
                self.step(format!("MATCH({row}, {column}, {end})"))
            }
            4..=6 => {
                let (cell, constants) = self.cell(row, table);
                self.compared(&cell, constants)
            }
            7 => {
                let (sign, name) = (self.any("==;!="), self.any(table.names));
                self.step(format!("COMPARE({row}, '{sign}', {name})"))
            }
            8 => {
                let subject = if self.rng.bool() { row } else { self.any(table.names) };
                let [own, other] = [row, subject].map(|subject| self.cell(subject, table).0);
                let sign = self.any("==;!=;<;>=");
                self.step(format!("COMPARE({own}, '{sign}', {other})"))
            }
            9 => {
                let (cell, part) = (self.cell(row, table).0, self.any("year;month;day"));
                let part = self.step(format!("PART({cell}, '{part}')"));
                self.compared(&part, "2020;2;25")
            }
            10 => {
                let relation = self.rng.choice(table.joins).map_or(self.one(table.columns).0, |join| join.0);
                self.step(format!("MISSING({row}, {relation})"))
            }
            11 => {
                let (cell, words) = (self.cell(row, table).0, self.any("marr;sons;decor;red;500 mg;2020"));
                self.step(format!("CONTAINS({cell}, '{words}')"))
            }
            12 | 13 => format!("not {}", self.condition(row, table, depth - 1)),
            14 | 15 => match self.joined(row, table) {
                Some((other, table)) => self.condition(&other, table, depth - 1),
                None => self.step("UNCHECKED('words')".to_owned()),
            },
            16 => {
                let way = self.one(table.rows);
                let others = self.step(format!("SEARCH(None, {way})"));
                let ((cell, _), number) = (self.cell(row, table), self.number(&others, table, 0));
                self.step(format!("COMPARE({cell}, '>=', {number})"))
            }
            _ => {
                let [a, b] = [(); 2].map(|()| self.condition(row, table, depth - 1));
                format!("({a} {} {b})", self.any("and;and;or"))
            }
        }
    }
}

//! Several tables as one graph: their keys, the names of their rows, folders, schemas and corrections.

use std::fs;

use pgr_graph::{Catalogue, Direction, Graph, GraphError, Index, ReadOptions, Table, build_index, name_key};

use crate::{facts, load, spellings};

const TRADE: [(&str, &str); 8] = [
    (
        "Customers.csv",
        "CustomerID,CompanyName,ContactName,City\nHARBM,Harbor Mills,Jo Ray,Leeds\nNORDV,Nordvik,Al Roe,Oslo\n",
    ),
    (
        "Employees.csv",
        "EmployeeID,LastName,FirstName,Title,ReportsTo\n1,Marr,Cy,Seller,2.0\n2,Voss,Di,Head,\n3,Tull,Ben,Seller,2.0\n",
    ),
    ("EmployeeTerritories.csv", "EmployeeID,TerritoryID\n1,01581\n1,01730\n2,02116\n"),
    ("Order Details.csv", "OrderID,ProductID,UnitPrice,Quantity\n1030,1,4.5,2\n1030,2,3,1\n1031,1,5,3\n"),
    (
        "Orders.csv",
        "OrderID,CustomerID,EmployeeID,OrderDate,ShipVia,ShipName\n1030,NORDV,1,2024-05-01,2,Nordvik AS\n1031,HARBM,3,2024-05-02,1,Harbor Depot\n",
    ),
    ("Products.csv", "ProductID,ProductName,UnitPrice,Orders\n1,Oak Plank,5,2\n2,Rag Paper,3,1\n"),
    ("Shippers.csv", "ShipperID,CompanyName,Phone\n1,Swift Post,555-1\n2,Slow Boat,555-2\n"),
    (
        "Territories.csv",
        "TerritoryID,TerritoryDescription,RegionID\n01581,Westboro,1\n01730,Bedford,1\n02116,Boston,2\n",
    ),
];

fn try_folder(files: &[(&str, &str)]) -> Result<Index, GraphError> {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    let output = folder.path().join("graph.pgr");
    build_index(&[folder.path().into()], &output, &ReadOptions::default())?;
    Index::open(output)
}

fn folder(files: &[(&str, &str)]) -> Index {
    try_folder(files).unwrap()
}

fn tables(graph: &Index) -> &[Table] {
    &graph.catalogue().unwrap().tables
}

/// Each as `table.column>table.key`.
pub(crate) fn references(graph: &Index) -> Vec<String> {
    let columns =
        tables(graph).iter().flat_map(|table| table.columns.iter().map(move |column| (table, column)));
    let described = columns.filter_map(|(table, column)| {
        let reference = column.reference.as_ref()?;
        let target = &tables(graph)[reference.table];
        let key = reference.key.map_or("", |key| &target.columns[key].title);
        Some(format!("{}.{}>{}.{key}", table.name, column.title, target.name))
    });
    described.collect()
}

fn namings(graph: &Index) -> Vec<&str> {
    tables(graph).iter().map(|table| &*table.columns[table.naming].title).collect()
}

fn found(graph: &Index, name: &str) -> Vec<String> {
    spellings(graph, &graph.find_names(&[&name_key(name)]).unwrap()[0])
}

pub(crate) fn assert_facts(graph: &Index, wanted: &[&str]) {
    let facts = facts(graph);
    wanted
        .iter()
        .for_each(|fact| assert!(facts.iter().any(|own| own == fact), "{fact} is not in {facts:#?}"));
}

pub(crate) fn notes(graph: &Index) -> String {
    Vec::from_iter(graph.files().unwrap().into_iter().flat_map(|file| file.notes)).join("\n")
}

#[test]
fn references_and_names_are_told_from_titles_and_values() {
    let graph = folder(&TRADE);
    assert_eq!(
        references(&graph),
        [
            "EmployeeTerritories.EmployeeID>Employees.EmployeeID",
            "EmployeeTerritories.TerritoryID>Territories.TerritoryID",
            "Employees.ReportsTo>Employees.EmployeeID",
            "Order Details.OrderID>Orders.OrderID",
            "Order Details.ProductID>Products.ProductID",
            "Orders.CustomerID>Customers.CustomerID",
            "Orders.EmployeeID>Employees.EmployeeID",
            "Orders.ShipVia>Shippers.ShipperID",
        ]
    );
    assert_eq!(
        namings(&graph),
        [
            "CompanyName",
            "EmployeeID",
            "full name",
            "OrderID",
            "OrderID",
            "ProductName",
            "CompanyName",
            "TerritoryDescription"
        ]
    );
    assert_facts(
        &graph,
        &[
            "Cy Marr|ReportsTo|Di Voss",
            "1030|ShipVia|Slow Boat",
            "order detail (order 1030, Rag Paper)|OrderID|1030",
            "order detail (order 1030, Rag Paper)|ProductID|Rag Paper",
            "order detail (order 1030, Rag Paper)|Quantity|1",
            "employee territory (Di Voss, Boston)|TerritoryID|Boston",
        ],
    );
    for (name, spelling) in [
        ("Order #1030", "1030"),
        ("Marr, Cy", "Cy Marr"),
        ("product 2", "Rag Paper"),
        ("shipper 2", "Slow Boat"),
    ] {
        assert_eq!(found(&graph, name), [spelling]);
    }
    assert_eq!(spellings(&graph, &graph.find_words("paper", 9).unwrap()), ["Rag Paper"]);
}

#[test]
fn a_table_has_its_own_relations_and_is_its_rows_class() {
    let graph = folder(&TRADE);
    let shippers = tables(&graph).iter().find(|table| table.name == "Shippers").unwrap();
    let naming = shippers.columns[shippers.naming].relation;
    let relation = &graph.relations()[naming.0 as usize];
    assert_eq!((&*relation.spelling, relation.iri.as_deref()), ("CompanyName", Some("Shippers.CompanyName")));
    let rows = Vec::from_iter(graph.sample(naming, 9).unwrap().iter().map(|edge| edge.head));
    assert_eq!(spellings(&graph, &rows), ["Slow Boat", "Swift Post"]);
    let class = graph.relations().iter().position(|own| own.spelling == Catalogue::CLASS).unwrap();
    let shipper = graph.find_names(&["shipper"]).unwrap().concat();
    let members = graph.edges(&shipper, pgr_graph::RelationId(class as u32), Direction::Backward, 9).unwrap();
    assert_eq!(Vec::from_iter(members.iter().map(|edge| edge.head)), rows);

    let parts = folder(&[("sales_2023.csv", "item,kg\nRod,2\n"), ("sales_2024.csv", "item,kg\nPeg,3\n")]);
    assert_eq!(tables(&parts)[0].columns[1].relation, tables(&parts)[1].columns[1].relation);
}

#[test]
fn what_is_evidence_of_a_reference() {
    let staff = ("staff.csv", "id,name\n1,Ada\n2,Ben\n3,Cy\n");
    type Files<'a> = &'a [(&'a str, &'a str)];
    let cases: [(Files, &[&str]); 12] = [
        (&[staff, ("rooms.csv", "id,name,floor,desk_id\n1,Hall,2,1\n2,Den,1,3\n")], &[]),
        (&[("a.csv", "item_id,name\n1,Rod\n2,Peg\n"), ("b.csv", "item_id,name\n1,Ulm\n2,Rye\n")], &[]),
        (
            &[
                ("films.csv", "id,name,rating,year\n1,Up,2,2009\n2,Her,1,2013\n"),
                ("ratings.csv", "id,name\n1,G\n2,R\n"),
            ],
            &[],
        ),
        (&[("staff.csv", "id,name,direct_reports,manager_rating\n1,Ada,2,3\n2,Ben,1,1\n3,Cy,1,2\n")], &[]),
        (&[("a.csv", "line_no,name\n1,Rod\n2,Peg\n"), ("b.csv", "name,line_no\nUlm,1\nRye,1\n")], &[]),
        (
            &[staff, ("teams.csv", "id,name,manager_id,size\n1,Red,2,5\n2,Blue,1,5\n")],
            &["teams.manager_id>staff.id"],
        ),
        (
            &[staff, ("clients.csv", "id,name,SupportRepId,city\n1,Oak,3,Ulm\n2,Elm,3,Rye\n")],
            &["clients.SupportRepId>staff.id"],
        ),
        (&[staff, ("pay.csv", "staff_id,salary\n1,50\n2,60\n")], &["pay.staff_id>staff.id"]),
        (&[staff, ("tasks.csv", "name,staff_ids\nMop,1;2\nDust,3\n")], &["tasks.staff_ids>staff.id"]),
        (
            &[("cities.csv", "cityid,name\n1,Ulm\n2,Rye\n"), ("inns.csv", "name,cityid\nSwan,2\nBell,2\n")],
            &["inns.cityid>cities.cityid"],
        ),
        (
            &[("dbo.Movies.csv", "id,title\n1,Up\n2,Her\n"), ("shows.csv", "name,late_movie_id\nEve,2\n")],
            &["shows.late_movie_id>dbo.Movies.id"],
        ),
        (&[staff, ("books.csv", "title,writer\nAda,Ben\nDune,Cy\n")], &["books.writer>staff.name"]),
    ];
    for (files, expected) in cases {
        assert_eq!(references(&folder(files)), expected, "{files:?}");
    }
    assert_facts(&folder(cases[8].0), &["Mop|staff_ids|Ada", "Mop|staff_ids|Ben", "Dust|staff_ids|Cy"]);
    assert_eq!(found(&folder(cases[11].0), "Ada").len(), 2);
}

#[test]
fn a_cell_that_leads_to_no_row_is_counted() {
    let graph = folder(&[("cars.csv", "name,maker_id\nZip,1\nZag,9\n"), ("makers.csv", "id,name\n1,Oak\n")]);
    assert_facts(&graph, &["Zip|maker_id|Oak", "Zag|maker_id|9"]);
    assert_eq!(tables(&graph)[0].columns[1].unread, 1);
    assert!(notes(&graph).contains("\"9\" stand for no one row of \"makers\""));
}

#[test]
fn a_schema_in_any_dialect_declares_keys() {
    let schemas = [
        "CREATE TABLE inns (n INT PRIMARY KEY, name TEXT DEFAULT 'a;b', at INT REFERENCES towns); -- references x\n\
         CREATE TABLE IF NOT EXISTS towns (name TEXT, k NUMERIC(4, 0) NOT NULL, PRIMARY KEY (k));",
        "CREATE TABLE public.inns (n integer);\nALTER TABLE ONLY public.inns\n ADD CONSTRAINT f FOREIGN KEY (at) REFERENCES public.towns(k);",
        "/*!40101 SET x */; CREATE TABLE `inns` (`n` int COMMENT 'it\\'s', KEY `i` (`at`),\n\
         CONSTRAINT `f` FOREIGN KEY (`at`) REFERENCES `towns` (`k`)) ENGINE=InnoDB;",
        "CREATE TABLE [dbo].[Towns] ([K] int, CONSTRAINT [p] PRIMARY KEY CLUSTERED ([K] ASC))\nGO\n\
         ALTER TABLE [dbo].[Inns] WITH CHECK ADD CONSTRAINT [f] FOREIGN KEY([At]) REFERENCES [dbo].[Towns]\nGO",
    ];
    let tables =
        [("inns.csv", "n,name,at,beds\n1,Swan,2,1\n2,Bell,1,2\n"), ("towns.csv", "name,k\nUlm,1\nRye,2\n")];
    assert!(references(&folder(&tables)).is_empty());
    for schema in schemas {
        let graph = folder(&[tables[0], tables[1], ("schema.sql", schema)]);
        assert_eq!(references(&graph), ["inns.at>towns.k"], "{schema}");
        assert_facts(&graph, &["Swan|at|Rye"]);
    }
    for (cut, _) in schemas[2].char_indices().step_by(7) {
        assert_facts(&folder(&[tables[0], ("schema.sql", &schemas[2][..cut])]), &["Swan|beds|1"]);
    }
}

#[test]
fn the_user_corrects_references_names_and_types() {
    let with = |corrections| try_folder(&[&TRADE[..], &[("pgr.toml", corrections)]].concat());
    let graph = with(
        "[orders]\nname = 'ShipName'\nreferences = { ShipVia = false, EmployeeID = 'shippers' }\n\
         [Territories]\nreferences.RegionID = 'Products.ProductID'\n[products]\ntypes.UnitPrice = 'quantity:EUR'\n[stock]",
    );
    let graph = graph.unwrap();
    assert_facts(
        &graph,
        &["Nordvik AS|ShipVia|2", "Nordvik AS|EmployeeID|Swift Post", "Boston|RegionID|Rag Paper"],
    );
    assert_eq!(tables(&graph)[5].columns[2].unit, pgr_graph::Unit::parse("EUR"));
    assert!(notes(&graph).contains("the table \"stock\", which was not read"));
    for (corrections, message) in [
        ("[orders]\nname = 'Nope'", "lack \"Nope\""),
        ("[orders]\n\nnaming = 'ShipName'", "pgr.toml, line 3: unknown field `naming`"),
        ("[orders]\ntypes.ShipVia = 'number'", "\"number\" is no kind"),
        ("[orders]\nreferences.ShipVia = 3", "a reference is"),
    ] {
        let error = with(corrections).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn what_is_not_data_is_passed_over_with_a_note() {
    let others = [
        ("README.txt", "Our data, for you.\nRead it, please.\n"),
        ("claims.jsonl", "{\"claim\": \"Io is a moon.\"}\n"),
        ("empty.csv", ""),
        (".hidden.csv", "a"),
        ("~$open.xlsx", "a"),
    ];
    let graph = folder(
        &[&others[..], &[("moons.txt", "name\tradius\nIo\t1821\n"), ("unused.csv", "id,name\n")]].concat(),
    );
    assert_eq!(facts(&graph), ["Io|name|Io", "Io|radius|1821"]);
    let notes = notes(&graph);
    assert!(["README.txt", "claims.jsonl", "empty.csv"].iter().all(|name| notes.contains(name)), "{notes}");
    assert!(try_folder(&others).unwrap_err().to_string().contains("holds no table"));
    let broken = try_folder(&[TRADE[0], ("broken.xlsx", "PK\u{3}\u{4}")]);
    assert!(broken.unwrap_err().to_string().contains("broken.xlsx"));
}

#[test]
fn rows_are_found_as_people_name_them() {
    let graph =
        load("t.csv", "name,formed\nNirvana_(band),1987\nLow (band),1993\nLow,1977\n\"Marr, Cy\",1963\n")
            .unwrap();
    assert_eq!(found(&graph, "Nirvana"), ["Nirvana_(band)"]);
    assert_eq!(found(&graph, "Low"), ["Low"]);
    assert_eq!(found(&graph, "Cy Marr"), ["Marr, Cy"]);
    let graph = load("g.csv", "Layla,composer,\"Marr, Cy\"\nLayla,label,\"Oak, Inc.\"\n").unwrap();
    assert_eq!(found(&graph, "Cy Marr"), ["Marr, Cy"]);
    assert!(found(&graph, "Inc. Oak").is_empty());
    let graph = load("films.csv", "id,title\n300,Her\n7,300\n").unwrap();
    assert!(found(&graph, "film 300").is_empty());
}

#[test]
fn tables_about_the_same_things_share_their_rows() {
    let graph = folder(&[
        ("area.csv", "country,area\nTarsk,5\nOrm,7\n"),
        ("people.csv", "country,population\nOrm,90\nTarsk,40\n"),
    ]);
    assert_eq!(found(&graph, "Tarsk").len(), 1);
    let graph = folder(&[("bands.csv", "name,formed\nLow,1993\n"), ("albums.csv", "name,tracks\nLow,11\n")]);
    assert_eq!(found(&graph, "Low").len(), 2);
}

#[test]
fn a_long_table_has_things_and_periods() {
    let lands =
        ["China", "Hong Kong, China", "Korea, Rep.", "Korea, Dem. Rep.", "Congo, Rep.", "Yemen, Rep."];
    let commas = format!(
        "country,year,pop\n{}",
        lands.map(|own| format!("{own:?},1952,5\n{own:?},2007,9\n")).concat()
    );
    let cases = [
        ("name,year,value\nNorth,2019,410\nNorth,2020,520\nSouth,2019,300\nSouth,2020,350\n", "name / year"),
        (
            "id,continent,country,year,pop\n1,Asia,Orm,1952,4\n2,Asia,Orm,2007,9\n3,Asia,Ur,1952,5\n4,Asia,Ur,2007,8\n",
            "country / year",
        ),
        (
            "quarter,region,item,sold\nQ1 2020,N,Rod,1\nQ1 2020,N,Peg,1\nQ1 2020,S,Rod,2\nQ2 2020,N,Rod,5\nQ2 2020,S,Rod,2\nQ2 2020,S,Peg,3\n",
            "region item / quarter",
        ),
        (
            "city,year,month,rain\nUlm,2020,1,5\nUlm,2020,2,6\nUlm,2021,1,7\nRye,2020,1,5\nRye,2021,2,3\n",
            "city / year month",
        ),
        (&commas, "country / year"),
        ("date,close\n2024-01-02,5\n2024-01-03,6\n", " / date"),
        ("name,department,salary\nSam,Sales,40000\nSam,Legal,70000\nDi,Sales,45000\n", ""),
        (
            "name,genre,year,mins\nUp,kids,2009,96\nHer,love,2013,126\nCoco,kids,2013,105\nOne,love,2009,99\n",
            "",
        ),
        (
            "order_id,status,day_sent,total\n1,sent,2024-01-02,5\n2,lost,2024-01-03,6\n3,sent,2024-01-05,6\n",
            "",
        ),
    ];
    for (text, expected) in cases {
        let graph = load("t.csv", text).unwrap();
        let table = &tables(&graph)[0];
        let titles =
            |all: &[usize]| Vec::from_iter(all.iter().map(|at| &*table.columns[*at].title)).join(" ");
        let series =
            table.series.as_ref().map(|own| format!("{} / {}", titles(&own.things), titles(&own.periods)));
        assert_eq!(series.unwrap_or_default(), expected, "{text}");
        assert_eq!(graph.sample(table.columns[table.naming].relation, 99).unwrap().len() as u64, table.rows);
    }
    let graph = folder(&[
        ("mills.csv", "id,name\n1,North\n2,South\n"),
        ("output.csv", "mill_id,year,tons\n1,2019,410\n1,2020,520\n2,2019,300\n2,2020,350\n"),
    ]);
    assert_facts(&graph, &["output (North, 2019)|tons|410", "output (North, 2019)|mill_id|North"]);
    assert_eq!(found(&graph, "North"), ["North"]);
}

//! Databases on the server that `.ci/postgres` starts.

#![allow(dead_code, reason = "two crates' tests share it")]

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

pub(crate) const SHOP: &str = concat!(include_str!("schema.sql"), include_str!("rows.sql"));

/// `FOLDER` has the server's socket and certificates; there are also `PORT` and `PASSWORD`.
pub(crate) fn setting(name: &str) -> String {
    std::env::var(format!("PGR_TEST_POSTGRES_{name}")).expect("run .ci/postgres")
}

pub(crate) struct Base(&'static str);

impl Base {
    /// The user `reader` may read every table that `script` makes, and no more.
    pub(crate) fn new(name: &'static str, script: &str) -> Self {
        Self("postgres")
            .sql(&format!("DROP DATABASE IF EXISTS {name} WITH (FORCE); CREATE DATABASE {name};"));
        Self(name).sql(&format!("{script}; GRANT SELECT ON ALL TABLES IN SCHEMA public TO reader;"));
        Self(name)
    }

    /// Runs statements as the owner.
    pub(crate) fn sql(&self, script: &str) -> String {
        let mut psql = Command::new("psql")
            .args(["-XqAt", "--set", "ON_ERROR_STOP=1", "--username", "owner", "--dbname", self.0])
            .args(["--host", &setting("FOLDER"), "--port", &setting("PORT")])
            .envs([
                ("PGDATESTYLE", "ISO"),
                ("PGCLIENTENCODING", "UTF8"),
                ("PGOPTIONS", "-c client_min_messages=warning"),
            ])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        psql.stdin.take().unwrap().write_all(script.as_bytes()).unwrap();
        let output = psql.wait_with_output().unwrap();
        assert!(output.status.success(), "{script}");
        String::from_utf8(output.stdout).unwrap().trim_end().to_owned()
    }

    /// It has no password.
    pub(crate) fn url(&self, user: &str, parameters: &str) -> String {
        format!("postgres://{user}@127.0.0.1:{}/{}?{parameters}", setting("PORT"), self.0)
    }

    pub(crate) fn url_with_password(&self, parameters: &str) -> String {
        self.url(&format!("reader:{}", setting("PASSWORD").replace('/', "%2F")), parameters)
    }

    /// Writes the shop's schema, and a CSV file for each table.
    pub(crate) fn export(&self, folder: &Path) {
        std::fs::write(folder.join("schema.sql"), include_str!("schema.sql")).unwrap();
        let selections = self.sql(
            "SELECT table_name, string_agg(format(CASE data_type WHEN 'ARRAY' THEN 'array_to_string(%1$I, ''|'') AS %1$I'
                ELSE '%1$I::text' END, column_name), ', ' ORDER BY ordinal_position)
            FROM information_schema.columns WHERE table_schema = 'public' GROUP BY 1",
        );
        for (table, columns) in selections.lines().filter_map(|line| line.split_once('|')) {
            let rows = self.sql(&format!(
                "COPY (SELECT {columns} FROM {table} ORDER BY {table}.*) TO STDOUT (FORMAT csv, HEADER)"
            ));
            std::fs::write(folder.join(format!("{table}.csv")), rows).unwrap();
        }
    }
}

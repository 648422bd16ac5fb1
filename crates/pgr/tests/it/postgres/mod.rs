//! A real PostgreSQL server, which `.ci/postgres` starts.

mod faults;
mod large;
mod random;
mod same_as_files;
mod server;

use std::sync::Arc;

use pgr::graph::{Database, ReadOptions};

use self::server::Base;

fn open(base: &Base, parameters: &str) -> Arc<Database> {
    Arc::new(Database::open(&base.url_with_password(parameters), &ReadOptions::default()).unwrap())
}

/// The answers to a program, or else its verdict, or else its error.
fn outcome(verifier: &pgr::Verifier, source: &str) -> String {
    let record = crate::run(verifier, source);
    let answers = record.answers.map(|answers| answers.join(", "));
    record.error.or(answers).unwrap_or_else(|| format!("{:?}", record.verdict.unwrap()))
}

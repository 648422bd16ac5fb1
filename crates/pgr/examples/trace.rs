//! Prints what the planner logs beside each record. `training/train_chooser.py` learns from it.
//!
//! Each line of standard input is `{"graph", "text", "question"?}` to check an answer, `{"graph", "claim", "closed"?}`
//! to verify a claim, or `{"graph", "question"}` to ask. Each line of output is `{"records", "log"}`.

use std::error::Error;
use std::path::PathBuf;
use std::sync::Mutex;

use pgr::graph::ReadOptions;
use pgr::{Options, Verifier, World};
use serde::Deserialize;
use serde_json::json;

#[derive(Deserialize)]
struct Job {
    graph: PathBuf,
    text: Option<String>,
    claim: Option<String>,
    question: Option<String>,
    #[serde(default)]
    closed: bool,
}

struct Lines(Mutex<Vec<[String; 2]>>);

static LINES: Lines = Lines(Mutex::new(Vec::new()));

impl log::Log for Lines {
    fn enabled(&self, _: &log::Metadata<'_>) -> bool {
        true
    }

    fn log(&self, record: &log::Record<'_>) {
        self.0
            .lock()
            .into_iter()
            .for_each(|mut lines| lines.push([record.target().to_owned(), record.args().to_string()]));
    }

    fn flush(&self) {}
}

fn main() -> Result<(), Box<dyn Error>> {
    log::set_logger(&LINES).map_err(|error| error.to_string())?;
    log::set_max_level(log::LevelFilter::Trace);
    let mut opened: Option<(PathBuf, Verifier)> = None;
    for line in std::io::stdin().lines() {
        let Job { graph, text, claim, question, closed } = serde_json::from_str(&line?)?;
        let (graph, verifier) = match opened.take().filter(|(path, _)| *path == graph) {
            Some(same) => same,
            None => {
                let mut options = Options::default();
                options.world = if closed { World::Closed } else { World::Open };
                let verifier = Verifier::new(pgr::graph::open(&graph, &ReadOptions::default())?, options)?;
                (graph, verifier)
            }
        };
        let records = match (text, claim) {
            (Some(text), _) => verifier.check_answer(question.as_deref(), &text)?.collect(),
            (None, Some(claim)) => vec![verifier.verify(&claim, &[])],
            (None, None) => vec![verifier.ask(&question.unwrap_or_default(), &[])],
        };
        let log = std::mem::take(&mut *LINES.0.lock()?);
        println!("{}", json!({ "records": records, "log": log }));
        opened = Some((graph, verifier));
    }
    Ok(())
}

//! `pgr check`

mod answers;
mod documents;
mod gate;
mod printer;

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use self::gate::Gate;
use crate::Status;
use crate::args::{Format, OutputArgs, ThreadArgs, VerifierArgs};
use crate::failure::Failure;
use crate::input::is_standard_stream;

pub(crate) const EXAMPLES: &str = "Examples:
  pgr check --graph examples/space.tsv examples/answer.md
  chatbot | pgr check --graph facts.ttl --question \"Who founded Acme?\" --strict -
  pgr check --graph examples/products.csv --corrected examples/product-answer.md
  pgr check --graph facts.ttl docs/*.md --output results.sarif
  pgr check --input answers.jsonl --min-score 0.9 --output reports.jsonl";

#[derive(Args)]
pub(crate) struct CheckArgs {
    /// Plain text or Markdown; "-" is standard input, which is checked as it arrives
    #[arg(value_name = "DOCUMENT", required_unless_present = "input", conflicts_with = "input")]
    documents: Vec<PathBuf>,
    /// Answers as rows with a "text", and perhaps an "id", a "question" and their own "data"
    #[arg(long, short, value_name = "FILE")]
    input: Option<PathBuf>,
    /// What the document answers; it says what "it" or a bare "Price: $19" is about
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, conflicts_with = "input")]
    question: Option<String>,
    #[command(flatten)]
    gate: Gate,
    /// Print only the document, with the data's values in place of wrong ones
    #[arg(long, conflicts_with_all = ["input", "format"])]
    corrected: bool,
    /// Write to this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// How to print results [default: text; with --output, by its ending: .html, .xml, .sarif, or else json]
    #[arg(long, value_enum)]
    format: Option<Form>,
    #[command(flatten)]
    threads: ThreadArgs,
    #[command(flatten)]
    verifier: VerifierArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Form {
    /// Like a compiler's diagnostics
    Text,
    /// One JSON object for each sentence, item and row, or for each answer of --input
    Json,
    /// For one document, a page that needs no other file
    Html,
    /// For --input, a row of scores for each answer
    Csv,
    /// JUnit XML, with a test for each sentence
    Junit,
    /// SARIF 2.1.0, with a result for each wrong or unknown fact
    Sarif,
}

pub(crate) fn run(args: &CheckArgs) -> Result<Status, Failure> {
    let inputs = Vec::from_iter(args.inputs());
    inputs.iter().try_for_each(|path| args.verifier.graph.leave_standard_input_to(path))?;
    let is_single = args.documents.len() == 1;
    let problem = match args.form() {
        _ if inputs.iter().filter(|path| is_standard_stream(path)).count() > 1 => {
            "standard input can be read only once"
        }
        _ if args.corrected && !is_single => "--corrected prints one document; use --input for many",
        Form::Html if !is_single => "HTML shows one document; use --format junit or sarif for many",
        Form::Csv if args.input.is_none() => {
            "CSV holds the scores of --input; use --format json for documents"
        }
        _ => {
            return args
                .input
                .as_deref()
                .map_or_else(|| documents::run(args), |path| answers::run(path, args));
        }
    };
    Err(Failure::Flags(problem))
}

impl CheckArgs {
    fn inputs(&self) -> impl Iterator<Item = &Path> {
        self.documents.iter().chain(&self.input).map(PathBuf::as_path)
    }

    fn form(&self) -> Form {
        let file = self.output.as_deref().filter(|path| !is_standard_stream(path) && !self.corrected);
        let ending = file.map(|file| file.extension().unwrap_or_default().to_string_lossy().to_lowercase());
        self.format.unwrap_or(match ending.as_deref() {
            None => Form::Text,
            Some("html" | "htm") => Form::Html,
            Some("xml") => Form::Junit,
            Some("sarif") => Form::Sarif,
            Some("csv") if self.input.is_some() => Form::Csv,
            Some(_) => Form::Json,
        })
    }

    /// Whether what is printed holds the corrected document, and so waits for all of its records.
    fn shows_corrected(&self) -> bool {
        self.corrected || self.form() == Form::Html
    }

    fn destination(&self) -> OutputArgs {
        let format = match self.form() {
            Form::Json | Form::Sarif => Format::Json,
            Form::Csv => Format::Csv,
            Form::Text | Form::Html | Form::Junit => Format::Text,
        };
        OutputArgs { output: self.output.clone(), format: Some(format) }
    }

    /// A dry run prints no results, so a file's ending says nothing of its form.
    fn estimate_destination(&self) -> OutputArgs {
        OutputArgs { output: None, format: self.format.and(self.destination().format) }
    }
}

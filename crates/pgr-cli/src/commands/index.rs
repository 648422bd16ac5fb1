//! `pgr index`

use std::path::PathBuf;

use indicatif::{HumanBytes, HumanCount};
use pgr::graph::{ReadOptions, Summary, build_index};

use crate::args::IndexArgs;
use crate::failure::{Failure, unless_closed};
use crate::output::{Output, protect};
use crate::render::Plain;
use crate::{Status, progress};

pub(crate) fn run(args: &IndexArgs) -> Result<Status, Failure> {
    protect(&args.files.iter().map(PathBuf::as_path).collect::<Vec<_>>(), &args.output)?;
    let Summary { triples, nodes, relations, bytes, .. } =
        progress::spinning("Indexing", || build_index(&args.files, &args.output, &ReadOptions::default()))?;
    let data =
        serde_json::json!({ "triples": triples, "nodes": nodes, "relations": relations, "bytes": bytes });
    let text = format!(
        "{}: {} triples, {} nodes, {} relations, {}\n",
        Plain(&args.output.to_string_lossy()),
        HumanCount(triples),
        HumanCount(nodes),
        HumanCount(relations),
        HumanBytes(bytes),
    );
    unless_closed(Output::standard(args.format).print(&data, text))?;
    Ok(Status::Success)
}

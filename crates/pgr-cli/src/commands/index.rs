//! `pgr index`

use std::path::PathBuf;

use indicatif::{HumanBytes, HumanCount};
use pgr::graph::{Index, Summary, build_index, build_name_index};
use serde_json::json;

use crate::args::IndexArgs;
use crate::failure::{Failure, unless_closed};
use crate::output::{Output, protect};
use crate::render::Plain;
use crate::{Status, graph, progress};

pub(crate) fn run(args: &IndexArgs) -> Result<Status, Failure> {
    protect(&args.files.iter().map(PathBuf::as_path).collect::<Vec<_>>(), &args.output)?;
    if args.names_from.is_none() {
        args.reading.refuse_named_graphs()?;
    }
    let mut options = args.reading.options();
    let Summary { triples, nodes, relations, bytes, .. } = progress::indexing("Indexing", |draw| {
        options.on_progress = Some(draw);
        match &args.names_from {
            Some(url) => build_name_index(url, &args.output, &options),
            None => build_index(&args.files, &args.output, &options),
        }
    })?;
    let name = args.output.to_string_lossy();
    if args.names_from.is_some() {
        let text =
            format!("{}: the names of {} nodes, {}\n", Plain(&name), HumanCount(nodes), HumanBytes(bytes));
        unless_closed(Output::standard(args.format).print(&json!({ "nodes": nodes, "bytes": bytes }), text))?;
        return Ok(Status::Success);
    }
    let files = Index::open(&args.output)?.files()?;
    files.iter().for_each(graph::warn);
    let data = json!({
        "triples": triples,
        "nodes": nodes,
        "relations": relations,
        "bytes": bytes,
        "bad_lines": files.iter().map(|file| file.bad_lines).sum::<u64>(),
        "empty_values": files.iter().map(|file| file.empty_values).sum::<u64>(),
    });
    let text = format!(
        "{}: {} triples, {} nodes, {} relations, {}\n",
        Plain(&name),
        HumanCount(triples),
        HumanCount(nodes),
        HumanCount(relations),
        HumanBytes(bytes),
    );
    unless_closed(Output::standard(args.format).print(&data, text))?;
    Ok(Status::Success)
}

//! `pgr mcp`

use clap::Args;

use crate::args::VerifierArgs;
use crate::failure::Failure;
use crate::service::{Data, Loading};
use crate::{Status, mcp};

pub(crate) const EXAMPLES: &str = "Example, as an entry in an assistant's configuration:
  {\"mcpServers\": {\"pgr\": {\"command\": \"pgr\", \"args\": [\"mcp\", \"--graph\", \"/data/facts.ttl\"]}}}";

#[derive(Args)]
#[command(mut_arg("paths", |graph| graph.required(false)))]
pub(crate) struct McpArgs {
    #[command(flatten)]
    verifier: VerifierArgs,
}

pub(crate) fn run(args: McpArgs) -> Result<Status, Failure> {
    let failed = |cause| Failure::Serve { name: "standard input and output".to_owned(), cause };
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    // Standard output blocks a thread too.
    let runtime =
        super::serve::runtime(cores.max(args.verifier.chat.llm_concurrency.into()) + 1).map_err(failed)?;
    // A download of the encoder could time the handshake out.
    let data = Data::follow(args.verifier, Loading::OnFirstUse)?;
    let result = runtime.block_on(mcp::converse(data));
    runtime.shutdown_background();
    result.map(|()| Status::Success).map_err(failed)
}

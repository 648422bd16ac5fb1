//! `pgr serve`

use std::io::{self, Write};
use std::net::{SocketAddr, ToSocketAddrs};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use clap::Args;
use tokio::runtime::{Builder, Runtime};

use crate::args::{Method, ThreadArgs, VerifierArgs};
use crate::failure::Failure;
use crate::serve::{Access, Server, Uploads, Workers, listen};
use crate::service::{Data, Loading};
use crate::{Status, input};

pub(crate) const EXAMPLES: &str = "Examples:
  pgr serve --graph examples/space.tsv
  curl localhost:8737/v1/verify -d '{\"claim\": \"Titan orbits Saturn.\"}'
  pgr serve --graph facts.pgr --listen 0.0.0.0:8737 --token-file token.txt";

const TOKEN_BYTES: usize = 4096;

#[derive(Args)]
#[command(mut_arg("paths", |graph| graph.required(false)))]
pub(crate) struct ServeArgs {
    /// Where to listen; port 0 takes a free one. Beyond loopback, give a token or --no-token
    #[arg(long, value_name = "HOST:PORT", default_value = "127.0.0.1:8737", value_parser = address)]
    listen: SocketAddr,
    /// A file with the token that requests must bear [env: PGR_TOKEN, the token itself]
    #[arg(long, value_name = "FILE")]
    token_file: Option<PathBuf>,
    /// Serve anyone who can reach the address
    #[arg(long, conflicts_with = "token_file")]
    no_token: bool,
    /// A name that the Host header may have, such as a proxy's; repeat it for each
    #[arg(long, value_name = "NAME")]
    allow_host: Vec<String>,
    /// The most bytes in a request's body
    #[arg(long, value_name = "BYTES", default_value_t = 4 << 20)]
    max_body: usize,
    /// The time for one request, its wait in the queue included
    #[arg(long, value_name = "SECONDS", default_value_t = 120, value_parser = clap::value_parser!(u64).range(1..=86_400))]
    timeout: u64,
    /// How many requests may wait for a thread
    #[arg(long, value_name = "N", default_value_t = 256)]
    queue: u16,
    #[command(flatten)]
    threads: ThreadArgs,
    #[command(flatten)]
    verifier: VerifierArgs,
}

fn address(text: &str) -> Result<SocketAddr, String> {
    let found = text.to_socket_addrs().ok().and_then(|addresses| addresses.min_by_key(SocketAddr::is_ipv6));
    found.ok_or_else(|| "give an address and a port, such as 127.0.0.1:8737".to_owned())
}

pub(crate) fn run(args: ServeArgs) -> Result<Status, Failure> {
    let failed = |cause| Failure::Serve { name: args.listen.to_string(), cause };
    let (access, threads) = (args.access()?, args.threads.count(&args.verifier).get());
    let workers = Workers::new(threads, args.queue.into());
    let server = Server {
        access,
        uploads: Arc::new(Uploads::new(args.max_body, workers.capacity())),
        workers,
        timeout: Duration::from_secs(args.timeout),
        is_free: args.verifier.method == Method::Builtin,
        examples: Default::default(),
        data: Data::follow(args.verifier, Loading::AtOnce)?,
    };
    let runtime = runtime(threads).map_err(failed)?;
    let announce = |address| _ = writeln!(io::stderr(), "Listening on http://{address}/");
    let result = runtime.block_on(listen(args.listen, server, announce));
    // Work that outlived its request has nobody to answer.
    runtime.shutdown_background();
    result.map(|()| Status::Success).map_err(failed)
}

/// One thread moves bytes, and up to `blocking` others run the verifier.
pub(super) fn runtime(blocking: usize) -> io::Result<Runtime> {
    Builder::new_current_thread().enable_all().max_blocking_threads(blocking).build()
}

impl ServeArgs {
    fn access(&self) -> Result<Access, Failure> {
        let token = match &self.token_file {
            Some(path) => Some(input::text(path, TOKEN_BYTES)?),
            None if self.no_token => None,
            None => std::env::var_os("PGR_TOKEN")
                .filter(|token| !token.is_empty())
                .map(|token| token.to_string_lossy().into()),
        };
        let token = token.map(|token| token.trim().to_owned());
        if token
            .as_ref()
            .is_some_and(|token| token.is_empty() || !token.bytes().all(|byte| byte.is_ascii_graphic()))
        {
            return Err(Failure::Flags("the token must be one word of visible ASCII characters"));
        }
        let is_loopback = self.listen.ip().to_canonical().is_loopback();
        if !is_loopback && token.is_none() && !self.no_token {
            return Err(Failure::Flags(
                "other machines can reach this address: give --token-file or set PGR_TOKEN, or else give --no-token",
            ));
        }
        let hosts = (is_loopback || !self.allow_host.is_empty()).then(|| self.allow_host.clone());
        Ok(Access { token, hosts })
    }
}

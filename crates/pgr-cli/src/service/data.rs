//! The data in use, which a thread replaces when its files change.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{fs, thread};

use axum::http::Uri;
use pgr::graph::{ReadOptions, Store};
use pgr::{Error, ErrorKind, Verifier};
use serde_json::Value;

use super::shown::Versioned;
use crate::args::VerifierArgs;
use crate::failure::Failure;
use crate::follow::Follower;
use crate::render::Plain;
use crate::setup::Purpose;
use crate::{input, secrets};

/// A reply holds all of a document's records at once, where the command prints each and lets it go.
pub(crate) const DOCUMENT_UNITS: usize = 50_000;

/// The version of an endpoint or a database, which is read at each request.
const LIVE: &str = "live";
/// The name and version of the data that a request brings.
const REQUEST: &str = "request";
/// Those of a server that has none.
const NONE: &str = "none";

/// The data as it was at one time.
pub(crate) struct Edition {
    pub(crate) verifier: Arc<Verifier>,
    /// It holds no folder, password or key.
    pub(crate) name: String,
    pub(crate) version: String,
    pub(super) relation_sizes: Option<Vec<u64>>,
    vocabulary: Vec<u8>,
}

/// When the encoder is loaded.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Loading {
    AtOnce,
    OnFirstUse,
}

pub(crate) struct Data(Mutex<State>);

struct State {
    edition: Arc<Edition>,
    /// Why newer files are not in use.
    problem: Option<String>,
}

impl Data {
    pub(crate) fn follow(args: VerifierArgs, loading: Loading) -> Result<Arc<Self>, Failure> {
        if args.chat.dry_run {
            return Err(Failure::Flags("a server has no --dry-run; estimate with verify, ask or check"));
        }
        let follower = followed_paths(&args).map(Follower::new);
        let edition = Arc::new(Edition::open(&args, None, loading)?);
        let data = Arc::new(Self(Mutex::new(State { edition, problem: None })));
        if let Some(follower) = follower {
            let shared = Arc::clone(&data);
            let follow = move || {
                let read = || Edition::open(&args, Some(&shared.edition()), loading);
                follower.run(|| read().map_err(|failure| failure.to_string()), |read| shared.update(read))
            };
            let started = thread::Builder::new().spawn(follow);
            started.map_err(|cause| Failure::Read { name: data.edition().name.clone(), cause })?;
        }
        Ok(data)
    }

    pub(crate) fn edition(&self) -> Arc<Edition> {
        Arc::clone(&self.state().edition)
    }

    /// The data for a request, which may bring its `own`.
    pub(crate) fn edition_for(&self, own: Option<Value>) -> Result<Arc<Edition>, Error> {
        match (own, self.edition()) {
            (Some(own), edition) => edition.with_data(&own).map(Arc::new),
            (None, edition) if edition.has_data() => Ok(edition),
            _ => Err(Error::BadInput("give \"data\": this server was started without --graph".to_owned())),
        }
    }

    /// The data in use, and why newer files are not.
    pub(crate) fn condition(&self) -> (Arc<Edition>, Option<String>) {
        let state = self.state();
        (Arc::clone(&state.edition), state.problem.clone())
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn update(&self, read: Result<Option<Edition>, String>) {
        let (old, old_problem) = self.condition();
        let (edition, problem) = match read {
            Ok(new) => (new.map_or_else(|| Arc::clone(&old), Arc::new), None),
            Err(problem) => (Arc::clone(&old), Some(secrets::hidden(&problem))),
        };
        let (name, version) = (Plain(&edition.name), &edition.version);
        let news = match &problem {
            Some(problem) => format!("warning: still using version {version} of {name}: {}", Plain(problem)),
            None => format!("Using version {version} of {name}"),
        };
        let is_news = problem != old_problem || *version != old.version;
        *self.state() = State { edition, problem };
        if is_news {
            _ = writeln!(io::stderr(), "{news}");
        }
    }
}

/// `None` if there is no file, or if one is a pipe, which cannot be read again.
fn followed_paths(args: &VerifierArgs) -> Option<Vec<PathBuf>> {
    let paths = args.graph.paths.iter().chain(&args.graph.names).chain(&args.vocabulary);
    let paths =
        Vec::from_iter(paths.filter(|path| input::is_standard_stream(path) || path.exists()).cloned());
    let is_lasting = |path: &PathBuf| !input::is_standard_stream(path) && (path.is_file() || path.is_dir());
    (!paths.is_empty() && paths.iter().all(is_lasting)).then_some(paths)
}

impl Edition {
    /// It shares the models of the `last` one, and what is left of `--max-calls`.
    fn open(args: &VerifierArgs, last: Option<&Self>, loading: Loading) -> Result<Self, Failure> {
        let vocabulary = args.vocabulary.iter().filter(|path| path.is_file()).flat_map(fs::read);
        let vocabulary = vocabulary.flatten().collect::<Vec<u8>>();
        let mut options = args.options(Purpose::Read)?;
        options.max_units = DOCUMENT_UNITS;
        let (mut version, mut relation_sizes) = (NONE.to_owned(), None);
        let (name, verifier) = if args.graph.paths.is_empty() {
            (NONE.to_owned(), Verifier::without_data(options)?)
        } else {
            // The flags are about the served files, and would misread a request's.
            options.data = ReadOptions::default();
            let store = args.graph.open_to_serve()?;
            version = LIVE.to_owned();
            if let Store::Index(index) = &store {
                let mut sum = crc32fast::Hasher::new_with_initial(index.checksum()?);
                sum.update(&vocabulary);
                (version, relation_sizes) = (format!("{:08x}", sum.finalize()), index.relation_sizes()?);
            }
            let (name, graph) = (name(&store, &args.graph.paths), store.into_graph());
            match last.filter(|last| last.vocabulary == vocabulary) {
                Some(last) => (name, last.verifier.with_graph(graph)?),
                None => (name, Verifier::new(graph, options)?),
            }
        };
        if loading == Loading::AtOnce {
            verifier.load()?;
        }
        Ok(Self { verifier: Arc::new(verifier), name, version, relation_sizes, vocabulary })
    }

    pub(super) fn with_data(&self, data: &Value) -> Result<Self, Error> {
        // The fault is the request's, where that of a served file is the server's.
        let blame = |error: Error| match error.kind() {
            ErrorKind::Graph => Error::BadInput(error.to_string()),
            _ => error,
        };
        let verifier = Arc::new(self.verifier.with_data(data).map_err(blame)?);
        let (name, version) = (REQUEST.to_owned(), REQUEST.to_owned());
        Ok(Self { verifier, name, version, relation_sizes: None, vocabulary: Vec::new() })
    }

    pub(crate) fn has_data(&self) -> bool {
        self.version != NONE
    }

    pub(crate) fn versioned<T>(&self, reply: T) -> Versioned<T> {
        Versioned { reply, data_version: self.version.clone() }
    }
}

fn name(store: &Store, paths: &[PathBuf]) -> String {
    match store {
        Store::Index(_) => Vec::from_iter(paths.iter().map(|path| file_name(path))).join(", "),
        Store::Database(database) => database.report().name.rsplit('/').next().unwrap_or_default().to_owned(),
        // Some services put a key in the path.
        _ => paths.iter().find_map(|url| host(url)).unwrap_or_default(),
    }
}

fn file_name(path: &Path) -> String {
    let real = path.canonicalize().ok();
    let name = path.file_name().or_else(|| real.as_deref()?.file_name());
    input::name(name.map_or(path, Path::new))
}

fn host(url: &Path) -> Option<String> {
    Some(url.to_str()?.trim().parse::<Uri>().ok()?.host()?.to_owned())
}

//! One query over HTTP, with its retries.

use std::net::IpAddr;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant, SystemTime};
use std::{env, thread};

use base64::Engine;
use http_auth::{DigestClient, PasswordParams};
use ureq::Body;
use ureq::http::{HeaderMap, Response, Uri};
use ureq::tls::{RootCerts, TlsConfig};

use crate::{Credentials, EndpointOptions, GraphError, limits, locked};

const USER_AGENT: &str =
    concat!("pgr/", env!("CARGO_PKG_VERSION"), " (checks claims against a knowledge graph)");
const CONNECT_WAIT: Duration = Duration::from_secs(10);
const RETRIES: u32 = 3;
const FIRST_WAIT: Duration = Duration::from_millis(250);
/// Wikidata allows five.
const MOST_AT_ONCE: usize = 4;
const QUOTED_CHARACTERS: usize = 300;

pub(super) struct Client {
    agent: ureq::Agent,
    url: String,
    /// The URL without its query, which may hold a key.
    pub(super) shown: String,
    authorization: Option<String>,
    login: Option<(String, String)>,
    /// Takes the place of `authorization` once the server has asked for it, as Virtuoso's `/sparql-auth` does.
    digest: Mutex<Option<DigestClient>>,
    /// The URL's path and query, which a digest covers.
    target: String,
    secrets: Vec<String>,
    timeout: Duration,
    turns: Mutex<Turns>,
    turn_is_free: Condvar,
    pub(super) queries: AtomicU64,
    /// Virtuoso tells `"a"` from `"a"^^xsd:string`, and needs its own form of paging.
    pub(super) is_virtuoso: AtomicBool,
}

struct Turns {
    taken: usize,
    /// A server that asks for a pause asks it of every thread.
    not_before: Instant,
}

struct Failure {
    problem: String,
    may_pass: bool,
    retry_after: Option<Duration>,
}

impl Client {
    pub(super) fn new(url: &str, options: &EndpointOptions) -> Result<Self, GraphError> {
        // A bad URL is not quoted back, since it may hold a secret.
        let invalid =
            |problem: &str| GraphError::Endpoint { endpoint: "the endpoint".into(), problem: problem.into() };
        let malformed = || invalid("its URL must look like https://example.org/sparql");
        let uri: Uri = url.trim().parse().map_err(|_| malformed())?;
        let (Some(scheme @ ("http" | "https")), Some(authority)) = (uri.scheme_str(), uri.authority()) else {
            return Err(malformed());
        };
        if authority.as_str().contains('@') {
            return Err(invalid(
                "its URL cannot hold a password; set PGR_SPARQL_USER and PGR_SPARQL_PASSWORD",
            ));
        }
        let (authorization, mut secrets) = match &options.credentials {
            None => (None, Vec::new()),
            Some(Credentials::Bearer(token)) if token.trim().bytes().all(|byte| byte.is_ascii_graphic()) => {
                (Some(format!("Bearer {}", token.trim())), vec![token.trim().to_owned()])
            }
            Some(Credentials::Bearer(_)) => {
                return Err(invalid("its token holds a space or a character outside ASCII; copy it again"));
            }
            Some(Credentials::Basic(user, password)) => {
                let encoded = base64::engine::general_purpose::STANDARD.encode(format!("{user}:{password}"));
                (Some(format!("Basic {encoded}")), vec![encoded, password.clone()])
            }
        };
        secrets.extend(uri.query().map(str::to_owned));
        secrets.retain(|secret| !secret.is_empty());
        let chosen = options.user_agent.clone().or_else(|| env::var("PGR_SPARQL_USER_AGENT").ok());
        let user_agent =
            chosen.as_deref().map(str::trim).filter(|text| !text.is_empty()).unwrap_or(USER_AGENT);
        if !user_agent.bytes().all(|byte| byte == b' ' || byte.is_ascii_graphic()) {
            return Err(invalid("PGR_SPARQL_USER_AGENT must be one line of ASCII"));
        }
        #[allow(deprecated, reason = "ring builds with a C compiler alone")]
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
        let config = ureq::Agent::config_builder()
            .tls_config(tls.build())
            .user_agent(user_agent)
            .http_status_as_error(false)
            // Queries and credentials go only to the server that the user named.
            .max_redirects(0)
            .max_idle_connections_per_host(MOST_AT_ONCE)
            .timeout_connect(Some(CONNECT_WAIT));
        let host = authority.host().trim_matches(['[', ']']);
        let is_local = host == "localhost" || host.parse().is_ok_and(|address: IpAddr| address.is_loopback());
        Ok(Self {
            agent: if is_local { config.proxy(None) } else { config }.build().into(),
            url: uri.to_string(),
            shown: format!("{scheme}://{authority}{}", uri.path()),
            authorization,
            login: match &options.credentials {
                Some(Credentials::Basic(user, password)) => Some((user.clone(), password.clone())),
                _ => None,
            },
            digest: Mutex::default(),
            target: uri.path_and_query().map_or("/", |target| target.as_str()).to_owned(),
            secrets,
            timeout: options.timeout,
            turns: Mutex::new(Turns { taken: 0, not_before: Instant::now() }),
            turn_is_free: Condvar::new(),
            queries: AtomicU64::new(0),
            is_virtuoso: AtomicBool::new(false),
        })
    }

    pub(super) fn error(&self, problem: impl Into<String>) -> GraphError {
        GraphError::Endpoint { endpoint: self.shown.clone(), problem: problem.into() }
    }

    /// The body of the reply to a query.
    pub(super) fn ask(&self, query: &str) -> Result<Vec<u8>, GraphError> {
        let is_full = |turns: &mut Turns| turns.taken == MOST_AT_ONCE;
        self.turn_is_free
            .wait_while(locked(&self.turns), is_full)
            .unwrap_or_else(PoisonError::into_inner)
            .taken += 1;
        let result = self.ask_with_retries(query);
        locked(&self.turns).taken -= 1;
        self.turn_is_free.notify_one();
        result
    }

    fn ask_with_retries(&self, query: &str) -> Result<Vec<u8>, GraphError> {
        let (start, mut retries) = (Instant::now(), 0);
        loop {
            let pause = locked(&self.turns).not_before.saturating_duration_since(Instant::now());
            if pause + start.elapsed() >= self.timeout {
                return Err(
                    self.error(format!("it asks for a pause of {} s, past the time limit", pause.as_secs()))
                );
            }
            thread::sleep(pause);
            let failure = match self.exchange(query, self.timeout.saturating_sub(start.elapsed())) {
                Ok(body) => return Ok(body),
                Err(failure) => failure,
            };
            if let Some(until) = failure.retry_after.and_then(|wait| Instant::now().checked_add(wait)) {
                let mut turns = locked(&self.turns);
                turns.not_before = turns.not_before.max(until);
            }
            let wait = failure.retry_after.unwrap_or(FIRST_WAIT * 2u32.pow(retries));
            if !failure.may_pass || retries == RETRIES || wait >= self.timeout.saturating_sub(start.elapsed())
            {
                return Err(self.error(failure.problem));
            }
            thread::sleep(wait);
            retries += 1;
        }
    }

    fn send(
        &self,
        query: &str,
        authorization: Option<String>,
        within: Duration,
    ) -> Result<Response<Body>, Failure> {
        self.queries.fetch_add(1, Ordering::Relaxed);
        // The `query` parameter can only read. Updates travel in another.
        let mut request = self.agent.post(&self.url).header("accept", "application/sparql-results+json");
        if let Some(authorization) = authorization {
            request = request.header("authorization", authorization);
        }
        let request = request.config().timeout_global(Some(within)).build();
        request.send_form([("query", query)]).map_err(|error| self.broken(error))
    }

    /// The header for the next request. A `challenge` replaces the last one.
    fn digest(&self, challenge: Option<DigestClient>) -> Option<String> {
        let ((username, password), mut digest) = (self.login.as_ref()?, locked(&self.digest));
        *digest = challenge.or(digest.take());
        digest
            .as_mut()?
            .respond(&PasswordParams { username, password, uri: &self.target, method: "POST", body: None })
            .ok()
    }

    fn exchange(&self, query: &str, within: Duration) -> Result<Vec<u8>, Failure> {
        let start = Instant::now();
        let mut response =
            self.send(query, self.digest(None).or_else(|| self.authorization.clone()), within)?;
        // Virtuoso names its scheme only to a request that tries none.
        if response.status() == 401
            && self.login.is_some()
            && !response.headers().contains_key("www-authenticate")
        {
            response = self.send(query, None, within.saturating_sub(start.elapsed()))?;
        }
        if response.status() == 401
            && let Some(answer) =
                digest_challenge(response.headers()).and_then(|challenge| self.digest(Some(challenge)))
        {
            response = self.send(query, Some(answer), within.saturating_sub(start.elapsed()))?;
        }
        let body = response
            .body_mut()
            .with_config()
            .limit(limits::REPLY_BYTES)
            .read_to_vec()
            .map_err(|error| self.broken(error))?;
        let header = |name| header(response.headers(), name);
        if header("server").is_some_and(|server| server.starts_with("Virtuoso")) {
            self.is_virtuoso.store(true, Ordering::Relaxed);
        }
        let status = response.status().as_u16();
        let problem = match status {
            200 => match header("x-sql-state").filter(|state| *state != "00000") {
                None => return Ok(body),
                Some(state) => {
                    let said = format!("{state} {}", header("x-sql-message").unwrap_or_default());
                    format!("it stopped before the reply was whole: {}", self.quote(said.as_bytes()))
                }
            },
            300..=399 => {
                let place = self.quote(header("location").unwrap_or("another URL").as_bytes());
                format!("it redirects to {place}; if that is right, give that URL")
            }
            403 | 429 if String::from_utf8_lossy(&body).to_lowercase().contains("user-agent") => format!(
                "HTTP {status}; set PGR_SPARQL_USER_AGENT to a name and a way to reach you: {}",
                self.quote(&body)
            ),
            401 | 403 => format!(
                "HTTP {status}; check PGR_SPARQL_TOKEN, or PGR_SPARQL_USER and PGR_SPARQL_PASSWORD: {}",
                self.quote(&body)
            ),
            404 | 405 => format!(
                "HTTP {status}; the URL must be that of the query service, which often ends in /sparql or /query"
            ),
            _ => format!("HTTP {status}: {}", self.quote(&body)),
        };
        let may_pass = matches!(status, 429 | 502..=504);
        Err(Failure { problem, may_pass, retry_after: retry_after(response.headers()).filter(|_| may_pass) })
    }

    fn broken(&self, error: ureq::Error) -> Failure {
        let (problem, may_pass) = match error {
            ureq::Error::Timeout(ureq::Timeout::Connect) => ("no connection in time".to_owned(), false),
            ureq::Error::Timeout(_) => {
                (format!("no whole reply within the limit of {} s", self.timeout.as_secs()), false)
            }
            ureq::Error::BodyExceedsLimit(_) => {
                (limits::past(limits::REPLY_BYTES >> 20, "MiB in a reply"), false)
            }
            ureq::Error::Io(cause) if cause.kind() != std::io::ErrorKind::ConnectionRefused => {
                (format!("the connection failed: {cause}"), true)
            }
            other => (format!("no connection: {}", self.quote(other.to_string().as_bytes())), false),
        };
        Failure { problem, may_pass, retry_after: None }
    }

    /// A server's words on one short line, without any secret.
    pub(super) fn quote(&self, said: &[u8]) -> String {
        let said = String::from_utf8_lossy(said).into_owned();
        let said = self.secrets.iter().fold(said, |said, secret| said.replace(secret, "[secret]"));
        said.split_whitespace()
            .flat_map(|word| word.chars().chain([' ']))
            .take(QUOTED_CHARACTERS)
            .collect::<String>()
            .trim_end()
            .to_owned()
    }
}

fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    Some(headers.get(name)?.to_str().ok()?.trim())
}

fn digest_challenge(headers: &HeaderMap) -> Option<DigestClient> {
    let lines = headers.get_all("www-authenticate").iter().filter_map(|line| line.to_str().ok());
    let mut challenges = lines.filter_map(|line| http_auth::parse_challenges(line).ok()).flatten();
    challenges.find_map(|challenge| DigestClient::try_from(&challenge).ok())
}

fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let text = header(headers, "retry-after")?;
    let until_date = || httpdate::parse_http_date(text).ok()?.duration_since(SystemTime::now()).ok();
    text.parse::<u32>().ok().map(|seconds| Duration::from_secs(seconds.into())).or_else(until_date)
}

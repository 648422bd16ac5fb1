//! One HTTP exchange.

use std::io::ErrorKind;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use serde_json::Value;
use ureq::http::{HeaderMap, Uri};
use ureq::tls::{RootCerts, TlsConfig};

use crate::{ChatError, Settings};

const REPLY_BYTES: u64 = 16 << 20;
const CONNECT_WAIT: Duration = Duration::from_secs(10);
const QUOTED_CHARACTERS: usize = 300;

/// The one query that a URL may have. Azure's older routes need it, and take the key in a header of their own.
const API_VERSION: &str = "?api-version=";

pub(crate) struct Transport {
    agent: ureq::Agent,
    pub(crate) endpoint: String,
    key: Option<String>,
}

pub(crate) struct Response {
    pub(crate) status: u16,
    pub(crate) retry_after: Option<Duration>,
    pub(crate) body: String,
}

/// Why there is no response.
pub(crate) enum Breakdown {
    NoConnection(String),
    Interrupted(String),
    TooLong(u64),
    TimedOut,
}

impl Transport {
    pub(crate) fn new(settings: &Settings) -> Result<Self, ChatError> {
        let (endpoint, is_local) = endpoint(&settings.url)?;
        let key = settings.key.as_deref().map(str::trim).filter(|key| !key.is_empty());
        if key.is_some_and(|key| !key.bytes().all(|byte| byte.is_ascii_graphic())) {
            let message = "the chat server's key holds a space or a character outside ASCII: copy it again";
            return Err(ChatError::Settings(message.into()));
        }
        #[allow(deprecated, reason = "ring builds with a C compiler alone")]
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
        let config = ureq::Agent::config_builder()
            .tls_config(tls.build())
            .user_agent(concat!("pgr/", env!("CARGO_PKG_VERSION")))
            .http_status_as_error(false)
            // Claims and the key go only to the server that the user named.
            .max_redirects(0)
            .max_idle_connections(settings.concurrency)
            .max_idle_connections_per_host(settings.concurrency)
            .timeout_connect(Some(CONNECT_WAIT));
        let config = if is_local { config.proxy(None) } else { config };
        Ok(Self { agent: config.build().into(), endpoint, key: key.map(str::to_owned) })
    }

    /// `within` bounds the whole exchange: a busy server may send blank lines for ever.
    pub(crate) fn post(&self, body: &Value, within: Duration) -> Result<Response, Breakdown> {
        let mut request = self.agent.post(&self.endpoint).content_type("application/json");
        if let Some(key) = &self.key {
            request = request.header("authorization", format!("Bearer {key}"));
            if self.endpoint.contains(API_VERSION) {
                request = request.header("api-key", key);
            }
        }
        let mut response = request.config().timeout_global(Some(within)).build().send(body.to_string())?;
        let bytes = response.body_mut().with_config().limit(REPLY_BYTES).read_to_vec()?;
        Ok(Response {
            status: response.status().as_u16(),
            retry_after: retry_after(response.headers()),
            body: String::from_utf8_lossy(&bytes).into_owned(),
        })
    }

    /// A server's words on one short line, without the key or anything that a terminal would obey.
    pub(crate) fn quote(&self, said: &str) -> String {
        let said = self.key.as_ref().map_or_else(|| said.to_owned(), |key| said.replace(key, "[key]"));
        let is_gap = |c: char| {
            c.is_whitespace()
                || c.is_control()
                || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        };
        let line = said.split(is_gap).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
        match line.char_indices().nth(QUOTED_CHARACTERS) {
            Some((end, _)) => format!("{}...", &line[..end]),
            None => line,
        }
    }
}

impl From<ureq::Error> for Breakdown {
    fn from(error: ureq::Error) -> Self {
        use ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, UnexpectedEof};
        match &error {
            ureq::Error::Timeout(ureq::Timeout::Connect) => Self::NoConnection(error.to_string()),
            ureq::Error::Timeout(_) => Self::TimedOut,
            ureq::Error::BodyExceedsLimit(_) => Self::TooLong(REPLY_BYTES),
            ureq::Error::Protocol(_) => Self::Interrupted(error.to_string()),
            ureq::Error::Io(io) => match io.kind() {
                BrokenPipe | ConnectionAborted | ConnectionReset | UnexpectedEof => {
                    Self::Interrupted(io.to_string())
                }
                _ => Self::NoConnection(io.to_string()),
            },
            _ => Self::NoConnection(error.to_string()),
        }
    }
}

/// The chat route under `url`, and whether it is on this machine.
fn endpoint(url: &str) -> Result<(String, bool), ChatError> {
    // The URL is not quoted back, since it may hold a secret.
    let invalid = |rule: &str| ChatError::Settings(format!("the chat server's URL {rule}"));
    let malformed = || invalid("must start with http:// or https://, as in http://127.0.0.1:8080/v1");
    let uri: Uri = url.trim().parse().map_err(|_| malformed())?;
    let (Some(scheme @ ("http" | "https")), Some(authority)) = (uri.scheme_str(), uri.authority()) else {
        return Err(malformed());
    };
    if authority.as_str().contains('@') {
        return Err(invalid("cannot hold a password: put the key in PGR_LLM_KEY"));
    }
    let query = uri.query().map(|query| format!("?{query}")).unwrap_or_default();
    let is_version = |version: &str| version.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
    if !query.is_empty() && !query.strip_prefix(API_VERSION).is_some_and(is_version) {
        return Err(invalid(
            "can hold no query but api-version: put a key in PGR_LLM_KEY. For Azure, it may simply end in /openai/v1",
        ));
    }
    let base = match uri.path().trim_end_matches('/') {
        "" => "/v1",
        path => path.strip_suffix("/chat/completions").unwrap_or(path),
    };
    let host = authority.host().trim_matches(['[', ']']);
    let is_local = host == "localhost" || host.parse().is_ok_and(|address: IpAddr| address.is_loopback());
    Ok((format!("{scheme}://{authority}{base}/chat/completions{query}"), is_local))
}

fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let header = |name| Some(headers.get(name)?.to_str().ok()?.trim());
    let seconds = |text: &str, unit: f64| Duration::try_from_secs_f64(text.parse::<f64>().ok()? * unit).ok();
    header("retry-after-ms").and_then(|text| seconds(text, 1e-3)).or_else(|| {
        let text = header("retry-after")?;
        seconds(text, 1.0)
            .or_else(|| httpdate::parse_http_date(text).ok()?.duration_since(SystemTime::now()).ok())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_is_taken_as_people_write_it() {
        for url in ["http://localhost:1", " http://localhost:1/v1/", "http://localhost:1/v1/chat/completions"]
        {
            assert_eq!(endpoint(url), Ok(("http://localhost:1/v1/chat/completions".into(), true)), "{url}");
        }
        let elsewhere = ("https://example.test/api/chat/completions".into(), false);
        assert_eq!(endpoint("https://example.test/api"), Ok(elsewhere));
    }

    #[test]
    fn a_bad_url_is_named_and_not_repeated() {
        for url in
            ["", "localhost:1", "ftp://localhost", "http://me:secret@localhost", "http://localhost?k=secret"]
        {
            let message = endpoint(url).unwrap_err().to_string();
            assert!(message.contains("URL") && !message.contains("secret"), "{message}");
        }
    }

    #[test]
    fn a_wait_is_read_from_milliseconds_then_seconds_then_a_date() {
        let wait = |pairs: &[(&'static str, &str)]| {
            let header =
                |&(name, value): &(&'static str, &str)| (name.parse().unwrap(), value.parse().unwrap());
            retry_after(&pairs.iter().map(header).collect())
        };
        assert_eq!(
            wait(&[("retry-after", "7"), ("retry-after-ms", "250")]),
            Some(Duration::from_millis(250))
        );
        assert_eq!(wait(&[("retry-after", "7")]), Some(Duration::from_secs(7)));
        assert!(wait(&[("retry-after", "Tue, 01 Jan 2999 00:00:00 GMT")]) > Some(Duration::from_secs(3600)));
        assert_eq!(wait(&[("retry-after", "-1")]), None);
        assert_eq!(wait(&[("retry-after", "soon")]), None);
    }
}

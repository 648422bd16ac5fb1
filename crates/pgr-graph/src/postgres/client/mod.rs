//! Queries over a few connections, which are made as they are needed.

mod address;
mod session;
mod socket;
mod tls;

use std::io::{self, ErrorKind};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use address::Address;
pub(crate) use address::after_scheme;
use rustls::ClientConfig;
use session::Session;

use crate::{GraphError, locked};

const MOST_AT_ONCE: usize = 4;
/// A firewall drops a connection that has long been idle, and tells neither end.
const LONGEST_IDLE: Duration = Duration::from_secs(60);

/// One row of a reply, as text.
pub(super) type Fields = Vec<Option<String>>;

pub(super) struct Client {
    pub(super) address: Address,
    tls: Arc<ClientConfig>,
    timeout: Duration,
    pool: Mutex<Pool>,
    turn_is_free: Condvar,
    pub(super) rows_received: AtomicU64,
}

#[derive(Default)]
struct Pool {
    idle: Vec<(Session, Instant)>,
    busy: usize,
}

enum Failure {
    Lost(io::Error),
    /// The server's SQLSTATE and its words.
    Refused {
        code: String,
        message: String,
    },
    Own(String),
}

impl From<io::Error> for Failure {
    fn from(cause: io::Error) -> Self {
        Self::Lost(cause)
    }
}

impl From<&str> for Failure {
    fn from(problem: &str) -> Self {
        Self::Own(problem.to_owned())
    }
}

impl Client {
    pub(super) fn new(url: &str, timeout: Duration) -> Result<Self, GraphError> {
        let address = Address::parse(url, |name| std::env::var(name).ok())
            .map_err(|problem| GraphError::Endpoint { endpoint: "the database".into(), problem })?;
        let tls = tls::config(&address)
            .map_err(|problem| GraphError::Endpoint { endpoint: address.to_string(), problem })?;
        let (pool, turn_is_free, rows_received) = Default::default();
        Ok(Self {
            timeout: address.query_timeout.unwrap_or(timeout),
            address,
            tls,
            pool,
            turn_is_free,
            rows_received,
        })
    }

    pub(super) fn error(&self, problem: impl Into<String>) -> GraphError {
        GraphError::Endpoint { endpoint: self.address.to_string(), problem: problem.into() }
    }

    /// The rows of a query that gives `N` fields.
    pub(super) fn rows<const N: usize>(
        &self,
        sql: &str,
        values: &[String],
    ) -> Result<Vec<[Option<String>; N]>, GraphError> {
        let rows = self.query(sql, values)?.into_iter().map(Fields::try_into);
        rows.collect::<Result<_, _>>().map_err(|_| self.garbled())
    }

    pub(super) fn garbled(&self) -> GraphError {
        self.error("its reply is not what was asked for")
    }

    pub(super) fn query(&self, sql: &str, values: &[String]) -> Result<Vec<Fields>, GraphError> {
        self.attempt(sql, values).map_err(|failure| self.explained(failure))
    }

    /// `None` if the server lacks a feature or a catalogue that the query uses, or the user a right.
    pub(super) fn if_offered(&self, sql: &str, values: &[String]) -> Result<Option<Vec<Fields>>, GraphError> {
        match self.attempt(sql, values) {
            Err(Failure::Refused { code, .. }) if code.starts_with("42") || code.starts_with("0A") => {
                Ok(None)
            }
            reply => reply.map(Some).map_err(|failure| self.explained(failure)),
        }
    }

    fn attempt(&self, sql: &str, values: &[String]) -> Result<Vec<Fields>, Failure> {
        let turn = Turn::of(self);
        let mut session = turn.session()?;
        let rows = session.query(sql, values, self.timeout)?;
        locked(&self.pool).idle.push((session, Instant::now()));
        self.rows_received.fetch_add(rows.len() as u64, Ordering::Relaxed);
        Ok(rows)
    }

    fn explained(&self, failure: Failure) -> GraphError {
        let seconds = self.timeout.as_secs_f64();
        self.error(match failure {
            Failure::Lost(cause) => match cause.kind() {
                ErrorKind::TimedOut => "the server did not answer in time".to_owned(),
                ErrorKind::UnexpectedEof => "the connection was lost".to_owned(),
                _ => format!("the connection was lost: {cause}"),
            },
            Failure::Refused { code, message } if code == "57014" => {
                format!("{message}; a query may take {seconds} s, which query_timeout in the URL raises")
            }
            Failure::Refused { message: problem, .. } | Failure::Own(problem) => problem,
        })
    }
}

/// The right to one connection.
struct Turn<'a>(&'a Client);

impl<'a> Turn<'a> {
    fn of(client: &'a Client) -> Self {
        let pool = client.turn_is_free.wait_while(locked(&client.pool), |pool| pool.busy == MOST_AT_ONCE);
        pool.unwrap_or_else(PoisonError::into_inner).busy += 1;
        Self(client)
    }

    fn session(&self) -> Result<Session, Failure> {
        loop {
            let idle = locked(&self.0.pool).idle.pop();
            let Some((mut session, since)) = idle else { return Session::open(&self.0.address, &self.0.tls) };
            if since.elapsed() < LONGEST_IDLE && session.is_usable() {
                return Ok(session);
            }
        }
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        locked(&self.0.pool).busy -= 1;
        self.0.turn_is_free.notify_one();
    }
}

//! Finished replies, in an SQLite file that several processes may share.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use rusqlite::{Connection, OptionalExtension, TransactionBehavior, params};
use serde_json::json;
use sha2::{Digest, Sha256};

use crate::reply::Reply;
use crate::{ChatError, Request, Usage};

/// "pgrc", so that someone else's database is never written to.
const APPLICATION_ID: i32 = 0x7067_7263;
const FORMAT_VERSION: i32 = 1;
const LOCK_WAIT: Duration = Duration::from_secs(30);

/// A hash of the server, the model and the request. Prompts are not stored.
pub(crate) type Key = [u8; 32];

/// The key of a request as it was asked, before it is adapted to the server.
pub(crate) fn key(endpoint: &str, model: &str, request: &Request) -> Key {
    let Request { messages, temperature, top_p, max_tokens, stop, grammar, former_messages: _ } = request;
    let identity = json!([endpoint, model, messages, temperature, top_p, max_tokens, stop, grammar]);
    Sha256::digest(identity.to_string()).into()
}

pub(crate) struct Cache {
    path: PathBuf,
    connection: Mutex<Connection>,
}

impl Cache {
    pub(crate) fn open(path: &Path) -> Result<Self, ChatError> {
        if let Some(folder) = path.parent() {
            std::fs::create_dir_all(folder).map_err(|cause| fault(path, cause))?;
        }
        let mut connection = Connection::open(path).map_err(|cause| fault(path, cause))?;
        match prepare(&mut connection).map_err(|cause| fault(path, cause))? {
            (APPLICATION_ID, FORMAT_VERSION) => Ok(Self { path: path.into(), connection: connection.into() }),
            (APPLICATION_ID, version) => {
                Err(fault(path, format!("it has format {version}, and this pgr reads {FORMAT_VERSION}")))
            }
            _ => Err(fault(path, "it is another program's database")),
        }
    }

    pub(crate) fn get(&self, key: &Key) -> Result<Option<Reply>, ChatError> {
        let query = "SELECT text, prompt_tokens, completion_tokens, seconds FROM replies WHERE key = ?";
        let found = self.connection().query_row(query, [key], |row| {
            let usage = Usage {
                calls: 1,
                cached_calls: 1,
                prompt_tokens: row.get::<_, u32>(1)?.into(),
                completion_tokens: row.get::<_, u32>(2)?.into(),
                seconds: row.get(3)?,
            };
            Ok(Reply { text: row.get(0)?, usage })
        });
        found.optional().map_err(|cause| fault(&self.path, cause))
    }

    /// Commits before it returns, so a kill loses only the calls in flight.
    pub(crate) fn put(&self, key: &Key, Reply { text, usage }: &Reply) -> Result<(), ChatError> {
        let count = |tokens: u64| u32::try_from(tokens).unwrap_or(u32::MAX);
        let row =
            params![key, text, count(usage.prompt_tokens), count(usage.completion_tokens), usage.seconds];
        let stored = self.connection().execute("INSERT OR IGNORE INTO replies VALUES (?, ?, ?, ?, ?)", row);
        stored.map(drop).map_err(|cause| fault(&self.path, cause))
    }

    fn connection(&self) -> MutexGuard<'_, Connection> {
        self.connection.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Makes the table in an empty database, and returns the file's owner and version.
fn prepare(connection: &mut Connection) -> rusqlite::Result<(i32, i32)> {
    connection.busy_timeout(LOCK_WAIT)?;
    // Taking the write lock first lets only one of two new runs make the table.
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let number = |query| transaction.query_row(query, [], |row| row.get::<_, i32>(0));
    if number("SELECT count(*) FROM sqlite_schema")? == 0 {
        transaction.execute_batch(&format!(
            "PRAGMA application_id = {APPLICATION_ID};
             PRAGMA user_version = {FORMAT_VERSION};
             CREATE TABLE replies (
                 key BLOB PRIMARY KEY,
                 text TEXT NOT NULL,
                 prompt_tokens INTEGER NOT NULL,
                 completion_tokens INTEGER NOT NULL,
                 seconds REAL NOT NULL
             );"
        ))?;
    }
    let format = (number("PRAGMA application_id")?, number("PRAGMA user_version")?);
    transaction.commit()?;
    Ok(format)
}

fn fault(path: &Path, cause: impl Display) -> ChatError {
    ChatError::Cache { path: path.into(), cause: cause.to_string() }
}

//! Messages on standard input and output, one to a line. The library's own transport leaves bad ones unanswered.

use std::io::{self, BufRead, Read, Write};
use std::thread;

use rmcp::model::{ClientJsonRpcMessage, ErrorCode, JsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use rmcp::{ErrorData, RoleServer};
use serde::Serialize;
use serde_json::{Value, json};
use tokio::sync::mpsc::{Receiver, Sender, channel};

use crate::render::json;

/// What the protocol's libraries take in one line.
pub(super) const MESSAGE_BYTES: usize = 16 << 20;

pub(super) struct Lines(Receiver<ClientJsonRpcMessage>);

impl Lines {
    pub(super) fn open() -> io::Result<Self> {
        let (sender, receiver) = channel(1);
        thread::Builder::new().spawn(move || read(&sender))?;
        Ok(Self(receiver))
    }
}

impl Transport<RoleServer> for Lines {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let writing = move || write(&message);
        async move { tokio::task::spawn_blocking(writing).await? }
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        self.0.recv().await
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn write(message: &impl Serialize) -> io::Result<()> {
    let (line, mut out) = (json::line(message)?, io::stdout().lock());
    out.write_all(line.as_bytes()).and_then(|()| out.flush())
}

/// Passes each valid message on, and answers each other one, until either side is gone.
fn read(messages: &Sender<ClientJsonRpcMessage>) -> io::Result<()> {
    let mut input = io::stdin().lock();
    loop {
        let mut line = Vec::new();
        if input.by_ref().take(MESSAGE_BYTES as u64 + 1).read_until(b'\n', &mut line)? == 0 {
            return Ok(());
        }
        let is_cut = line.len() > MESSAGE_BYTES && !line.ends_with(b"\n");
        if is_cut {
            input.skip_until(b'\n')?;
        }
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line);
        match if is_cut { Err(too_long(line)) } else { parse(line) } {
            Ok(Some(message)) => messages.blocking_send(message).map_err(io::Error::other)?,
            Ok(None) => {}
            Err(refusal) => write(&refusal)?,
        }
    }
}

/// `None` for what takes no answer: a blank line, a notification that is not understood, or a response.
/// This server asks nothing, and two peers that answered each other's errors would never stop.
fn parse(line: &[u8]) -> Result<Option<ClientJsonRpcMessage>, Value> {
    if line.trim_ascii().is_empty() {
        return Ok(None);
    }
    let value: Value = serde_json::from_slice(line)
        .map_err(|error| refusal(&Value::Null, ErrorCode::PARSE_ERROR, format!("not JSON: {error}")))?;
    let has = |field| value.get(field).is_some();
    let is_call = value["method"].is_string() && value["jsonrpc"] == "2.0";
    let (code, problem) = match serde_json::from_slice(line) {
        Ok(request @ JsonRpcMessage::Request(_)) => return Ok(Some(request)),
        Ok(notification @ JsonRpcMessage::Notification(_)) if !has("id") => return Ok(Some(notification)),
        _ if (is_call && !has("id")) || (!has("method") && (has("result") || has("error"))) => {
            return Ok(None);
        }
        _ if is_call && (value["id"].is_string() || value["id"].is_i64()) => {
            (ErrorCode::INVALID_PARAMS, "\"params\" does not fit the method")
        }
        _ => (
            ErrorCode::INVALID_REQUEST,
            "a request is one object with \"jsonrpc\": \"2.0\", a \"method\", and a string or an integer as \"id\"",
        ),
    };
    Err(refusal(&value["id"], code, problem.to_owned()))
}

/// It has the message's id if that stands in the part that was read.
fn too_long(start: &[u8]) -> Value {
    struct Id<'a>(&'a mut Value);

    impl<'de> serde::de::Visitor<'de> for Id<'_> {
        type Value = ();

        fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            f.write_str("an object")
        }

        fn visit_map<M: serde::de::MapAccess<'de>>(self, mut fields: M) -> Result<(), M::Error> {
            while fields.next_key::<String>()?.is_some_and(|key| key != "id") {
                fields.next_value::<serde::de::IgnoredAny>()?;
            }
            fields.next_value().map(|id| *self.0 = id)
        }
    }

    let mut id = Value::Null;
    _ = serde::Deserializer::deserialize_map(&mut serde_json::Deserializer::from_slice(start), Id(&mut id));
    refusal(&id, ErrorCode::INVALID_REQUEST, format!("past the limit of {MESSAGE_BYTES} bytes in a message"))
}

fn refusal(id: &Value, code: ErrorCode, problem: String) -> Value {
    let id = Some(id).filter(|id| id.is_string() || id.is_number());
    json!({ "jsonrpc": "2.0", "id": id, "error": ErrorData::new(code, problem, None) })
}

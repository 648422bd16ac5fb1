//! A chat server on loopback that answers as a test tells it to.

#![allow(dead_code, reason = "the command's tests share this file, and use other parts of it")]

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};

/// A request that the server got.
#[derive(Clone, Debug)]
pub(crate) struct Seen {
    /// How many came before it.
    pub(crate) number: usize,
    pub(crate) path: String,
    pub(crate) authorization: Option<String>,
    pub(crate) api_key: Option<String>,
    pub(crate) body: Value,
}

impl Seen {
    /// The last message.
    pub(crate) fn prompt(&self) -> &str {
        self.body["messages"].as_array().unwrap().last().unwrap()["content"].as_str().unwrap()
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Answer {
    Http {
        status: u16,
        headers: String,
        body: String,
    },
    /// Closes the connection halfway through the body.
    HangUp,
    /// Sends blank lines until the client leaves.
    Stall,
}

impl Answer {
    pub(crate) fn says(content: &str) -> Self {
        Self::finished(json!(content), "stop")
    }

    pub(crate) fn finished(content: Value, reason: &str) -> Self {
        Self::json(
            200,
            json!({
                "choices": [{ "message": { "role": "assistant", "content": content }, "finish_reason": reason }],
                "usage": { "prompt_tokens": 100, "completion_tokens": 10 },
            }),
        )
    }

    pub(crate) fn error(status: u16, message: &str) -> Self {
        Self::json(status, json!({ "error": { "message": message } }))
    }

    pub(crate) fn json(status: u16, body: Value) -> Self {
        Self::text(status, body.to_string())
    }

    pub(crate) fn text(status: u16, body: impl Into<String>) -> Self {
        Self::Http { status, headers: String::new(), body: body.into() }
    }

    pub(crate) fn with_header(mut self, header: &str) -> Self {
        if let Self::Http { headers, .. } = &mut self {
            *headers += &format!("{header}\r\n");
        }
        self
    }
}

pub(crate) struct Server {
    address: SocketAddr,
    seen: Arc<Mutex<Vec<Seen>>>,
}

impl Server {
    pub(crate) fn start(answer: impl Fn(&Seen) -> Answer + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self { address: listener.local_addr().unwrap(), seen: Arc::default() };
        let (seen, answer) = (server.seen.clone(), Arc::new(answer));
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (seen, answer) = (seen.clone(), answer.clone());
                thread::spawn(move || write(&stream, answer(&read(&stream, &seen)?)));
            }
        });
        server
    }

    /// Gives the answers in turn, and then the last one for ever.
    pub(crate) fn scripted(answers: impl Into<Vec<Answer>>) -> Self {
        let answers = answers.into();
        Self::start(move |seen| answers[seen.number.min(answers.len() - 1)].clone())
    }

    pub(crate) fn url(&self) -> String {
        format!("http://{}/v1", self.address)
    }

    pub(crate) fn seen(&self) -> Vec<Seen> {
        self.seen.lock().unwrap().clone()
    }
}

fn read(stream: &TcpStream, log: &Mutex<Vec<Seen>>) -> io::Result<Seen> {
    let mut reader = BufReader::new(stream);
    let head: Vec<String> =
        (&mut reader).lines().map_while(Result::ok).take_while(|l| !l.is_empty()).collect();
    let header = |name: &str| {
        let mut fields = head.iter().filter_map(|line| line.split_once(": "));
        fields.find(|(field, _)| field.eq_ignore_ascii_case(name)).map(|(_, value)| value.to_owned())
    };
    let mut body = vec![0; header("content-length").map_or(0, |length| length.parse().unwrap())];
    reader.read_exact(&mut body)?;
    let body = serde_json::from_slice(&body)?;
    let path = head[0].split(' ').nth(1).unwrap().to_owned();
    let mut log = log.lock().unwrap();
    let seen = Seen {
        number: log.len(),
        path,
        authorization: header("authorization"),
        api_key: header("api-key"),
        body,
    };
    log.push(seen.clone());
    Ok(seen)
}

fn write(mut stream: &TcpStream, answer: Answer) -> io::Result<()> {
    match answer {
        Answer::Http { status, headers, body } => {
            let head = format!("HTTP/1.1 {status} X\r\nconnection: close\r\ncontent-length: {}", body.len());
            stream.write_all(format!("{head}\r\n{headers}\r\n{body}").as_bytes())
        }
        Answer::HangUp => stream.write_all(b"HTTP/1.1 200 OK\r\ncontent-length: 99\r\n\r\n{\"choices\":"),
        Answer::Stall => {
            stream.write_all(b"HTTP/1.1 200 OK\r\nconnection: close\r\n\r\n")?;
            loop {
                stream.write_all(b"\n")?;
                thread::sleep(Duration::from_millis(20));
            }
        }
    }
}

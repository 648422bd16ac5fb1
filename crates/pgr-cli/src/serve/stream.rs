//! An answer that is checked while it arrives: lines of JSON in, and a line out for each record and the report.

use std::convert::Infallible;
use std::sync::Arc;

use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::HeaderName;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use pgr::{Error, Record, Stream};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio::time::{Instant, timeout_at};

use super::Server;
use super::dispatch::{Options, REPLY_BYTES, late, object, on_worker, query};
use super::reply::{DATA_VERSION, Problem, Reply};
use super::uploads::Upload;
use crate::render::json;
use crate::service::{Edition, ReplySize, Shown, ShownReport, Versioned, arguments, take_data};

pub(super) const JSON_LINES: &str = "application/x-ndjson";
/// Without it, nginx holds the lines back.
const BUFFERING: HeaderName = HeaderName::from_static("x-accel-buffering");
/// A long piece is checked in parts, between which the work can be stopped.
const PART_BYTES: usize = 16 << 10;

/// One line of the body. Only the first may have more than a text.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Piece {
    /// The next part of the answer.
    text: Option<String>,
    /// Any JSON value. The report repeats it.
    id: Option<Value>,
    /// What the text answers.
    question: Option<String>,
}

/// One line of the reply: each record as soon as it is settled, and last the report or a failure.
#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub(super) enum Line<'a> {
    Record(Shown<&'a Record>),
    Report(Box<Versioned<ShownReport>>),
    #[expect(dead_code, reason = "a failure is sent as its reply; this puts it in the schema")]
    Failure(Problem),
}

pub(super) async fn check(State(server): State<Arc<Server>>, request: Request) -> Result<Response, Reply> {
    server.access.check_caller(request.headers())?;
    let (is_drawn, deadline) = (query::<Options>(request.uri())?.is_drawn(), Instant::now() + server.timeout);
    let mut lines = Lines { upload: server.uploads.begin(request.into_body(), deadline), rest: Vec::new() };
    let first = lines.next().await?.ok_or_else(|| Reply::bad_request("the body has no line"))?;
    // A client may send all before it reads anything. The size of the reply bounds what waits here.
    let (out, mut receiver) = unbounded_channel();
    let sender = out.clone();
    let open = move |server: &Server, _: &dyn Fn() -> bool| Checking::open(server, &first, is_drawn, sender);
    let (checking, text) = on_worker(Arc::clone(&server), deadline, open).await?;
    let version = checking.edition.version.clone();
    tokio::spawn(async move {
        let outcome = tokio::select! {
            outcome = timeout_at(deadline, feed(&server, checking, text, lines)) => outcome,
            () = out.closed() => return,
        };
        if let Err(failure) = outcome.unwrap_or_else(|_| Err(late(&server))) {
            _ = failure.into_line().map(|line| out.send(line));
        }
    });
    let next = move |context: &mut std::task::Context<'_>| {
        receiver.poll_recv(context).map(|line| line.map(Ok::<_, Infallible>))
    };
    let headers = [(CONTENT_TYPE, JSON_LINES), (BUFFERING, "no"), (DATA_VERSION, &version)];
    Ok((headers, Body::from_stream(futures_util::stream::poll_fn(next))).into_response())
}

/// A stream has a thread only while it has text to check.
async fn feed(server: &Server, mut checking: Checking, text: String, mut lines: Lines) -> Result<(), Reply> {
    let workers = &server.workers;
    checking =
        workers.run(workers.await_place().await?, move |is_wanted| checking.push(&text, is_wanted)).await?;
    while let Some(more) = lines.next().await? {
        let work = move |is_wanted: &dyn Fn() -> bool| {
            checking.push(&later_text(more.split(|byte| *byte == b'\n'))?, is_wanted)
        };
        checking = workers.run(workers.await_place().await?, work).await?;
    }
    workers.run(workers.await_place().await?, move |_| checking.finish()).await
}

struct Lines {
    upload: Upload,
    /// The start of a line whose end has not come.
    rest: Vec<u8>,
}

impl Lines {
    /// All the whole lines that have come, once one of them is not blank.
    async fn next(&mut self) -> Result<Option<Vec<u8>>, Reply> {
        while let Some(piece) = self.upload.next().await? {
            let end = piece.iter().rposition(|byte| *byte == b'\n').map_or(0, |at| at + 1);
            self.rest.extend_from_slice(&piece);
            if end > 0 {
                let rest = self.rest.split_off(self.rest.len() - (piece.len() - end));
                if let Some(lines) = unless_blank(std::mem::replace(&mut self.rest, rest)) {
                    return Ok(Some(lines));
                }
            }
        }
        Ok(unless_blank(std::mem::take(&mut self.rest)))
    }
}

fn unless_blank(lines: Vec<u8>) -> Option<Vec<u8>> {
    (!lines.trim_ascii().is_empty()).then_some(lines)
}

fn later_text<'a>(lines: impl Iterator<Item = &'a [u8]>) -> Result<String, Reply> {
    let text = |line| {
        let mut line = object(line)?;
        match (take_data(&mut line), arguments(line).map_err(Reply::bad_request)?) {
            (None, Piece { text: Some(text), question: None, .. }) => Ok(text),
            _ => Err(Reply::bad_request("each line after the first has a \"text\", and no question or data")),
        }
    };
    lines.filter(|line| !line.trim_ascii().is_empty()).map(text).collect()
}

struct Checking {
    edition: Arc<Edition>,
    stream: Stream,
    opening: Piece,
    sent: Sent,
}

/// The records that have gone out.
struct Sent {
    records: Vec<Record>,
    size: ReplySize,
    is_drawn: bool,
    out: UnboundedSender<String>,
}

impl Checking {
    /// Also gives the text in these first `lines`.
    fn open(
        server: &Server,
        lines: &[u8],
        is_drawn: bool,
        out: UnboundedSender<String>,
    ) -> Result<(Self, String), Reply> {
        let mut lines = lines.trim_ascii().split(|byte| *byte == b'\n');
        let mut first = object(lines.next().unwrap_or_default())?;
        let data = take_data(&mut first);
        let mut opening: Piece = arguments(first).map_err(Reply::bad_request)?;
        let text = opening.text.take().unwrap_or_default() + &later_text(lines)?;
        let edition = server.data.edition_for(data)?;
        let stream = edition.verifier.stream(opening.question.as_deref())?;
        let sent = Sent { records: Vec::new(), size: ReplySize::at_most(REPLY_BYTES), is_drawn, out };
        Ok((Self { edition, stream, opening, sent }, text))
    }

    fn push(mut self, mut text: &str, is_wanted: &dyn Fn() -> bool) -> Result<Self, Reply> {
        while !text.is_empty() && is_wanted() {
            let (part, rest) = text.split_at(text.floor_char_boundary(PART_BYTES));
            self.sent.add(self.stream.push(part)?)?;
            text = rest;
        }
        Ok(self)
    }

    fn finish(self) -> Result<(), Reply> {
        let Self { edition, stream, opening, mut sent } = self;
        let text = stream.text().to_owned();
        sent.add(stream.finish()?)?;
        let records = std::mem::take(&mut sent.records);
        let mut report = edition.verifier.report_from(&text, opening.question.as_deref(), records);
        report.id = opening.id.unwrap_or(report.id);
        Ok(sent.send(&Line::Report(Box::new(edition.versioned(ShownReport::new(
            report,
            &text,
            sent.is_drawn,
        )))))?)
    }
}

impl Sent {
    fn add(&mut self, records: Vec<Record>) -> Result<(), Error> {
        for record in records {
            let line = Line::Record(Shown { record: &record, is_drawn: self.is_drawn });
            self.size.add(&line)?;
            self.send(&line)?;
            self.records.push(record);
        }
        Ok(())
    }

    fn send(&self, line: &Line<'_>) -> Result<(), Error> {
        let line = json::line(line).map_err(|error| Error::Internal(error.to_string()))?;
        // A client that has left is noticed by the task that feeds the stream.
        _ = self.out.send(line);
        Ok(())
    }
}

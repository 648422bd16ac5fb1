//! One connection: signing in, and a query in a read-only transaction of its own.

use std::io::{self, ErrorKind, Read, Write};
use std::sync::Arc;
use std::time::{Duration, Instant};

use bytes::BytesMut;
use fallible_iterator::FallibleIterator;
use postgres_protocol::IsNull;
use postgres_protocol::authentication::md5_hash;
use postgres_protocol::authentication::sasl::{
    ChannelBinding, SCRAM_SHA_256, SCRAM_SHA_256_PLUS, ScramSha256,
};
use postgres_protocol::message::backend::{DataRowBody, ErrorResponseBody, Header, Message};
use postgres_protocol::message::frontend;
use rustls::pki_types::ServerName;
use rustls::{ClientConfig, ClientConnection};

use super::address::{Address, SslMode};
use super::socket::Socket;
use super::{Failure, Fields, tls};
use crate::limits;

/// How much longer than the server's own time-out its word of it is waited for.
const GRACE: Duration = Duration::from_secs(2);
const QUOTED_CHARACTERS: usize = 300;

pub(super) struct Session {
    socket: Socket,
    tls: Option<ClientConnection>,
    incoming: BytesMut,
    outgoing: BytesMut,
    /// Since the last request.
    received: u64,
}

impl Session {
    pub(super) fn open(address: &Address, config: &Arc<ClientConfig>) -> Result<Self, Failure> {
        let socket =
            Socket::connect(address).map_err(|cause| Failure::Own(format!("cannot connect: {cause}")))?;
        let mut session =
            Self { socket, tls: None, incoming: BytesMut::new(), outgoing: BytesMut::new(), received: 0 };
        if address.ssl_mode != SslMode::Disable && address.socket_file().is_none() {
            session.encrypt(address, config)?;
        }
        let mut parameters = vec![
            ("user", address.user.as_str()),
            ("database", &address.database),
            ("client_encoding", "UTF8"),
            ("DateStyle", "ISO"),
            ("application_name", address.setting("application_name").unwrap_or("pgr")),
        ];
        parameters.extend(address.setting("options").map(|options| ("options", options)));
        frontend::startup_message(parameters, &mut session.outgoing)?;
        session.sign_in(address)?;
        while !matches!(session.receive()?, Message::ReadyForQuery(_)) {}
        Ok(session)
    }

    fn encrypt(&mut self, address: &Address, config: &Arc<ClientConfig>) -> Result<(), Failure> {
        frontend::ssl_request(&mut self.outgoing);
        self.send()?;
        let mut answer = [0];
        self.socket.read_exact(&mut answer)?;
        match answer[0] {
            b'S' => {}
            b'N' if address.ssl_mode == SslMode::Prefer => return Ok(()),
            b'N' => return Err("the server does not offer TLS, which sslmode requires".into()),
            _ => {
                return Err(
                    "what answers there is not a PostgreSQL server, or it takes no connections".into()
                );
            }
        }
        let failed = |cause: &dyn std::error::Error| Failure::Own(format!("TLS failed: {cause}"));
        let name = ServerName::try_from(address.host.clone()).map_err(|cause| failed(&cause))?;
        let mut tls = ClientConnection::new(Arc::clone(config), name).map_err(|cause| failed(&cause))?;
        while tls.is_handshaking() {
            tls.complete_io(&mut self.socket).map_err(|cause| failed(&cause))?;
        }
        self.tls = Some(tls);
        Ok(())
    }

    fn sign_in(&mut self, address: &Address) -> Result<(), Failure> {
        let password =
            || address.setting("password").map(str::as_bytes).ok_or("it needs a password; set PGPASSWORD");
        let is_private = self.tls.is_some() || self.socket.is_local() || address.ssl_mode == SslMode::Disable;
        match self.ask()? {
            Message::AuthenticationSasl(_) => self.prove(password()?, address.binds_channel)?,
            _ if address.binds_channel => {
                return Err("channel_binding=require needs the server to use SCRAM".into());
            }
            Message::AuthenticationOk => return Ok(()),
            Message::AuthenticationMd5Password(body) => {
                let hash = md5_hash(address.user.as_bytes(), password()?, body.salt());
                frontend::password_message(hash.as_bytes(), &mut self.outgoing)?;
            }
            Message::AuthenticationCleartextPassword if is_private => {
                frontend::password_message(password()?, &mut self.outgoing)?;
                // A server that has seen the password could quote it.
                return match self.ask() {
                    Ok(Message::AuthenticationOk) => Ok(()),
                    Err(Failure::Lost(cause)) => Err(Failure::Lost(cause)),
                    _ => Err("password authentication failed".into()),
                };
            }
            Message::AuthenticationCleartextPassword => {
                return Err(
                    "it asks for the password in the clear and offers no TLS; sslmode=disable allows that"
                        .into(),
                );
            }
            _ => return Err("it asks for a way of signing in other than a password or a certificate".into()),
        }
        if let Message::AuthenticationOk = self.ask()? { Ok(()) } else { Err(out_of_turn()) }
    }

    /// SCRAM, in which each side shows that it knows the password.
    fn prove(&mut self, password: &[u8], binds_channel: bool) -> Result<(), Failure> {
        let (mechanism, binding) = match self.tls.as_ref().and_then(|tls| tls.peer_certificates()?.first()) {
            _ if !binds_channel => (SCRAM_SHA_256, ChannelBinding::unsupported()),
            Some(own) => (SCRAM_SHA_256_PLUS, ChannelBinding::tls_server_end_point(tls::end_point(own))),
            None => return Err("channel_binding=require needs TLS".into()),
        };
        let mut scram = ScramSha256::new(password, binding);
        frontend::sasl_initial_response(mechanism, scram.message(), &mut self.outgoing)?;
        let Message::AuthenticationSaslContinue(challenge) = self.ask()? else { return Err(out_of_turn()) };
        scram.update(challenge.data())?;
        frontend::sasl_response(scram.message(), &mut self.outgoing)?;
        let Message::AuthenticationSaslFinal(proof) = self.ask()? else { return Err(out_of_turn()) };
        Ok(scram.finish(proof.data())?)
    }

    pub(super) fn is_usable(&mut self) -> bool {
        self.socket.is_quiet()
    }

    /// One round trip, which leaves no state behind, as a pooler needs. After a failure the session is spent.
    pub(super) fn query(
        &mut self,
        sql: &str,
        values: &[String],
        timeout: Duration,
    ) -> Result<Vec<Fields>, Failure> {
        self.socket.deadline = Instant::now() + timeout + GRACE;
        let limit = format!("SET LOCAL statement_timeout = {}", timeout.as_millis().max(1));
        for (statement, values) in
            [("BEGIN READ ONLY", &[][..]), (&limit, &[]), (sql, values), ("ROLLBACK", &[])]
        {
            let write = |value: &String, out: &mut BytesMut| {
                out.extend_from_slice(value.as_bytes());
                Ok(IsNull::No)
            };
            frontend::parse("", statement, [], &mut self.outgoing)?;
            frontend::bind("", "", [], values, write, [], &mut self.outgoing)
                .map_err(|_| "the query has too many values")?;
            frontend::execute("", 0, &mut self.outgoing)?;
        }
        frontend::sync(&mut self.outgoing);
        self.send()?;
        let (mut rows, mut completed) = (Vec::new(), 0);
        loop {
            match self.receive()? {
                Message::DataRow(row) => rows.push(fields(&row)?),
                Message::CommandComplete(_) => completed += 1,
                Message::ReadyForQuery(_) if completed == 4 => return Ok(rows),
                Message::ReadyForQuery(_) => return Err(out_of_turn()),
                _ => {}
            }
        }
    }

    fn ask(&mut self) -> Result<Message, Failure> {
        self.send()?;
        self.receive()
    }

    fn send(&mut self) -> io::Result<()> {
        let bytes = self.outgoing.split();
        self.received = 0;
        let Some(tls) = &mut self.tls else { return self.socket.write_all(&bytes) };
        let mut stream = rustls::Stream::new(tls, &mut self.socket);
        stream.write_all(&bytes).and_then(|()| stream.flush())
    }

    fn receive(&mut self) -> Result<Message, Failure> {
        loop {
            let announced = Header::parse(&self.incoming)?.map_or(0, |header| header.len().unsigned_abs());
            if self.received.max(announced.into()) > limits::REPLY_BYTES {
                return Err(Failure::Own(limits::past(limits::REPLY_BYTES >> 20, "MiB in one reply")));
            }
            match Message::parse(&mut self.incoming)? {
                Some(Message::ErrorResponse(body)) => return Err(refusal(&body)?),
                Some(Message::NoticeResponse(_)) => continue,
                Some(message) => return Ok(message),
                None => {}
            }
            let mut block = [0; 16 << 10];
            let read = match &mut self.tls {
                Some(tls) => rustls::Stream::new(tls, &mut self.socket).read(&mut block),
                None => self.socket.read(&mut block),
            };
            let length = match read {
                Ok(0) => return Err(Failure::Lost(ErrorKind::UnexpectedEof.into())),
                Err(cause) if cause.kind() == ErrorKind::Interrupted => 0,
                read => read?,
            };
            self.received += length as u64;
            self.incoming.extend_from_slice(&block[..length]);
        }
    }
}

/// Without a goodbye, the server logs a broken connection.
impl Drop for Session {
    fn drop(&mut self) {
        self.socket.deadline = Instant::now() + Duration::from_millis(100);
        self.outgoing.clear();
        frontend::terminate(&mut self.outgoing);
        _ = self.send();
    }
}

fn out_of_turn() -> Failure {
    "the server does not follow the protocol".into()
}

fn fields(row: &DataRowBody) -> io::Result<Fields> {
    let text = |range| String::from_utf8_lossy(row.buffer().get(range).unwrap_or_default()).into_owned();
    row.ranges().map(|range| Ok(range.map(text))).collect()
}

fn refusal(body: &ErrorResponseBody) -> io::Result<Failure> {
    let field = |kind: u8| {
        let found = body.fields().find(|field| Ok(field.type_() == kind))?;
        let text = String::from_utf8_lossy(found.as_ref().map_or(&[], |field| field.value_bytes()));
        io::Result::Ok(text.chars().take(QUOTED_CHARACTERS).collect())
    };
    Ok(Failure::Refused { code: field(b'C')?, message: field(b'M')? })
}

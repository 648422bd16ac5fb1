//! A socket on which nothing waits past a deadline.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{TcpStream, ToSocketAddrs};
#[cfg(unix)]
use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant};

use super::address::Address;

pub(super) struct Socket {
    stream: Stream,
    pub(super) deadline: Instant,
}

enum Stream {
    Tcp(TcpStream),
    #[cfg(unix)]
    Unix(UnixStream),
}

/// The two kinds of stream have the same methods, but no trait for them.
macro_rules! on_stream {
    ($socket:expr, $stream:ident => $work:expr) => {
        match &mut $socket.stream {
            Stream::Tcp($stream) => $work,
            #[cfg(unix)]
            Stream::Unix($stream) => $work,
        }
    };
}

impl Socket {
    pub(super) fn connect(address: &Address) -> io::Result<Self> {
        let with_deadline = |stream| Self { stream, deadline: Instant::now() + address.connect_timeout };
        #[cfg(unix)]
        if let Some(file) = address.socket_file() {
            return UnixStream::connect(file).map(Stream::Unix).map(with_deadline);
        }
        let mut failure = io::Error::other("the host has no address");
        for place in (address.host.as_str(), address.port).to_socket_addrs()? {
            match TcpStream::connect_timeout(&place, address.connect_timeout) {
                Ok(stream) => return stream.set_nodelay(true).map(|()| with_deadline(Stream::Tcp(stream))),
                Err(cause) => failure = cause,
            }
        }
        Err(failure)
    }

    /// Whether nobody else can listen in.
    pub(super) fn is_local(&self) -> bool {
        match &self.stream {
            Stream::Tcp(stream) => stream.peer_addr().is_ok_and(|peer| peer.ip().is_loopback()),
            #[cfg(unix)]
            Stream::Unix(_) => true,
        }
    }

    /// Between queries a server speaks only to say goodbye. If it has, the socket is of no more use.
    pub(super) fn is_quiet(&mut self) -> bool {
        on_stream!(self, stream => {
            stream.set_nonblocking(true).is_ok()
                && stream.read(&mut [0]).is_err_and(|cause| cause.kind() == ErrorKind::WouldBlock)
                && stream.set_nonblocking(false).is_ok()
        })
    }

    fn time_left(&self) -> io::Result<Duration> {
        let left = self.deadline.saturating_duration_since(Instant::now());
        if left.is_zero() { Err(ErrorKind::TimedOut.into()) } else { Ok(left) }
    }
}

/// Unix reports a time-out as "would block", which rustls would take for no failure.
fn timed(cause: io::Error) -> io::Error {
    if cause.kind() == ErrorKind::WouldBlock { ErrorKind::TimedOut.into() } else { cause }
}

impl Read for Socket {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left = self.time_left()?;
        on_stream!(self, stream => stream.set_read_timeout(Some(left)).and_then(|()| stream.read(buffer)))
            .map_err(timed)
    }
}

impl Write for Socket {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let left = self.time_left()?;
        on_stream!(self, stream => stream.set_write_timeout(Some(left)).and_then(|()| stream.write(bytes)))
            .map_err(timed)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

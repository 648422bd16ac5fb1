//! Accepts connections until a signal comes, then lets their requests finish.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};

use super::{Server, routes};

/// How long a connection may take to send a request's headers, or stay idle.
const HEADER_TIME: Duration = Duration::from_secs(30);
/// Connections beyond those with a place in the queue. Later ones wait to be accepted.
const SPARE_CONNECTIONS: usize = 512;
/// After a signal, the time for the last replies to be sent.
const SENDING_TIME: Duration = Duration::from_secs(5);

pub(crate) async fn listen(
    address: SocketAddr,
    server: Server,
    announce: impl FnOnce(SocketAddr),
) -> io::Result<()> {
    let mut signals = Signals::new()?;
    let listener = TcpListener::bind(address).await?;
    announce(listener.local_addr()?);

    let slots = Arc::new(Semaphore::new(server.workers.capacity() + SPARE_CONNECTIONS));
    let grace = server.timeout + SENDING_TIME;
    let service = TowerToHyperService::new(routes::router(Arc::new(server)));
    let (mut protocol, open) = (http1::Builder::new(), GracefulShutdown::new());
    protocol.timer(TokioTimer::new()).header_read_timeout(HEADER_TIME);
    loop {
        let accept = async { (Arc::clone(&slots).acquire_owned().await, listener.accept().await) };
        let (slot, accepted) = tokio::select! {
            () = signals.next() => break,
            accepted = accept => accepted,
        };
        let Ok((stream, _)) = accepted else {
            // Out of descriptors, most likely: some will come back.
            sleep(Duration::from_millis(100)).await;
            continue;
        };
        _ = stream.set_nodelay(true);
        let connection = open.watch(protocol.serve_connection(TokioIo::new(stream), service.clone()));
        tokio::spawn(async move {
            // A client that breaks off is no fault of the server's.
            _ = connection.await;
            drop(slot);
        });
    }
    drop(listener);
    tokio::select! {
        _ = timeout(grace, open.shutdown()) => {}
        () = signals.next() => {}
    }
    Ok(())
}

/// Ctrl-C and SIGTERM.
#[cfg(unix)]
struct Signals([tokio::signal::unix::Signal; 2]);

#[cfg(unix)]
impl Signals {
    fn new() -> io::Result<Self> {
        use tokio::signal::unix::{SignalKind, signal};
        Ok(Self([signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?]))
    }

    async fn next(&mut self) {
        let [interrupt, terminate] = &mut self.0;
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    }
}

/// Ctrl-C.
#[cfg(windows)]
struct Signals(tokio::signal::windows::CtrlC);

#[cfg(windows)]
impl Signals {
    fn new() -> io::Result<Self> {
        tokio::signal::windows::ctrl_c().map(Self)
    }

    async fn next(&mut self) {
        self.0.recv().await;
    }
}

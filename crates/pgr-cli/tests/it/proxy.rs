//! A SOCKS proxy in the environment is used.

use std::io::{Read, Write};
use std::net::TcpListener;
use std::thread;

use crate::{Folder, Ran, SPACE};

/// A SOCKS 5 proxy that connects nowhere, and itself refuses each request with HTTP 410.
fn proxy() -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let mut bytes = [0; 4096];
            if stream.read(&mut bytes).is_ok() && bytes[0] == 5 {
                _ = stream.write_all(&[5, 0]);
                _ = stream.read(&mut bytes);
                _ = stream.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0]);
                _ = stream.read(&mut bytes);
                _ = stream.write_all(b"HTTP/1.1 410 Gone\r\nconnection: close\r\ncontent-length: 0\r\n\r\n");
                _ = stream.read_to_end(&mut Vec::new());
            }
        }
    });
    port
}

#[test]
fn every_client_goes_through_a_socks_proxy() {
    let (folder, port) = (Folder::new(), proxy());
    // pgr does not take this spelling for the local machine. A direct connection would still reach only the proxy.
    let url = format!("http://127.1:{port}");
    for args in [
        &["info", "--graph", &url][..],
        &["verify", "A claim.", "--graph", SPACE, "--method", "paper", "--llm-url", &url, "--llm-model", "m"],
        &["verify", "Io orbits Jupiter.", "--graph", SPACE],
    ] {
        let mut command = folder.command(args);
        command.env("ALL_PROXY", format!("socks5h://127.0.0.1:{port}"));
        command.env("HF_ENDPOINT", &url).env("HF_HUB_CACHE", folder.path("hub"));
        for name in ["NO_PROXY", "no_proxy", "HF_HUB_OFFLINE", "PGR_ENCODER"] {
            command.env_remove(name);
        }
        let ran = Ran::of(command, "");
        assert!(ran.stderr.contains(" 410"), "{args:?}: {}", ran.stderr);
    }
}

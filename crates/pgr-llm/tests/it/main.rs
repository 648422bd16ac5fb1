//! The client against a scripted server, for the faults that a real one will not produce on demand.

mod cache;
mod faults;
mod mock;
mod servers;

use std::time::Duration;

use pgr_llm::{ChatError, Client, Message, Request, Settings, Usage};

use mock::Server;

fn settings(server: &Server) -> Settings {
    let mut settings = Settings::new(server.url(), "model");
    settings.backoff = Duration::from_millis(1);
    settings
}

fn client(server: &Server) -> Client {
    Client::new(settings(server)).unwrap()
}

fn request(text: &str) -> Request {
    Request::new(vec![Message::user(text)])
}

fn ask(client: &Client, text: &str) -> Result<String, ChatError> {
    client.complete(&request(text), &mut Usage::default())
}

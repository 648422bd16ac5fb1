//! A client for OpenAI-compatible chat servers, with retries, a reply cache and a count of what is spent.
//!
//! ```no_run
//! use pgr_llm::{Client, Message, Request, Settings, Usage};
//!
//! let client = Client::new(Settings::new("http://127.0.0.1:8080/v1", "my-model"))?;
//! let mut usage = Usage::default();
//! let reply = client.complete(&Request::new(vec![Message::user("Name a river.")]), &mut usage)?;
//! println!("{reply} ({} tokens)", usage.completion_tokens);
//! # Ok::<(), pgr_llm::ChatError>(())
//! ```

mod cache;
mod client;
mod dialect;
mod error;
mod gate;
mod refusal;
mod reply;
mod request;
mod settings;
mod transport;
mod usage;

pub use client::Client;
pub use error::ChatError;
pub use request::{Message, Request, Role};
pub use settings::Settings;
pub use usage::{Usage, estimate_tokens};

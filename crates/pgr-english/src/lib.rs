//! English words, sentence vectors, dependency trees, and the facts in an answer.
//!
//! One frozen sentence encoder serves all: its pooled output is a phrase's vector, and its inner
//! layers feed the parser's head and the [`reader`], which are built into this crate.

mod encoder;
mod error;
mod hub;
mod network;
mod parser;
pub mod reader;
mod sentences;
mod tree;
mod words;

pub use encoder::Encoder;
pub use error::ModelError;
pub use hub::EncoderSource;
pub use network::dot;
pub use parser::{Parser, Slot};
pub use sentences::sentences;
pub use tree::{Arc, Tree};
pub use words::{Token, tokenize};

//! English words, sentence vectors and dependency trees.
//!
//! One frozen sentence encoder serves both: its pooled output is a phrase's vector, and its inner
//! layers feed a small parser head that is built into this crate.

mod encoder;
mod error;
mod hub;
mod network;
mod parser;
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

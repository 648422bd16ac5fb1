//! What the HTTP server and the MCP server share: the data in use, and the operations on it.

mod call;
mod data;
mod operations;
mod outline;
mod schemas;
mod shown;
mod size;

pub(crate) use self::call::{Call, Operation, WithData, arguments, request, take_data};
pub(crate) use self::data::{DOCUMENT_UNITS, Data, Edition, Loading};
pub(crate) use self::operations::{Batch, Claim, Document, Program, Question, Search};
pub(crate) use self::outline::Describe;
pub(crate) use self::schemas::{schema_settings, tidy};
pub(crate) use self::shown::{Shown, ShownReport, Versioned};
pub(crate) use self::size::ReplySize;

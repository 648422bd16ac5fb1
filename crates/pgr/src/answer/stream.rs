//! Checks an answer while it is being written.

use std::sync::Arc;

use crate::{Error, Record, Verifier, limits};

/// An answer that arrives in pieces. Its records are those that the whole text would get.
pub struct Stream {
    verifier: Arc<Verifier>,
    question: Option<String>,
    text: String,
}

impl Verifier {
    /// Begins to check an answer to `question` that is still being written.
    pub fn stream(self: &Arc<Self>, question: Option<&str>) -> Result<Stream, Error> {
        self.check_answer(question, "").map(drop)?;
        Ok(Stream { verifier: Arc::clone(self), question: question.map(str::to_owned), text: String::new() })
    }
}

impl Stream {
    /// Takes the next piece, and gives the records that no later text can change.
    pub fn push(&mut self, piece: &str) -> Result<Vec<Record>, Error> {
        if self.text.len() + piece.len() > limits::DOCUMENT_BYTES {
            return Err(Error::limit("bytes in a document", limits::DOCUMENT_BYTES));
        }
        self.text.push_str(piece);
        Ok(Vec::new())
    }

    /// The text so far.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Ends the answer, and gives the records that are left.
    pub fn finish(self) -> Result<Vec<Record>, Error> {
        Ok(self.verifier.check_answer(self.question.as_deref(), &self.text)?.collect())
    }
}

//! Checks an answer while it is being written.

use std::sync::Arc;

use crate::document::Growing;
use crate::verifier::Checker;
use crate::{Error, Record, Verifier};

self_cell::self_cell!(
    /// A checker with the verifier that it borrows.
    struct Owned {
        owner: Arc<Verifier>,
        #[not_covariant]
        dependent: Checker,
    }
);

/// An answer that arrives in pieces. Its records are those that the whole text would get.
pub struct Stream {
    checker: Owned,
    document: Growing,
}

impl Verifier {
    /// Begins to check an answer to `question` that is still being written.
    ///
    /// ```no_run
    /// # fn guard(verifier: std::sync::Arc<pgr::Verifier>, tokens: &[&str]) -> Result<(), pgr::Error> {
    /// let mut stream = verifier.stream(Some("What does the Glow Max cost?"))?;
    /// for token in tokens {
    ///     stream.push(token)?.iter().for_each(|record| println!("{:?}", record.verdict));
    /// }
    /// stream.finish()?.iter().for_each(|record| println!("{:?}", record.verdict));
    /// # Ok(()) }
    /// ```
    pub fn stream(self: &Arc<Self>, question: Option<&str>) -> Result<Stream, Error> {
        let checker = Owned::try_new(Arc::clone(self), |verifier| Checker::new(verifier, question))?;
        Ok(Stream { checker, document: Growing::default() })
    }
}

impl Stream {
    /// Takes the next piece, and gives the records of the units that it completes.
    ///
    /// A piece that would take the text past [the limit](crate::limits::DOCUMENT_BYTES) is refused.
    pub fn push(&mut self, piece: &str) -> Result<Vec<Record>, Error> {
        self.document.push(piece, self.checker.borrow_owner().graph())?;
        self.records(false)
    }

    /// The text so far.
    pub fn text(&self) -> &str {
        self.document.text()
    }

    /// Ends the answer, and gives the records that are left.
    pub fn finish(mut self) -> Result<Vec<Record>, Error> {
        self.document.finish(self.checker.borrow_owner().graph())?;
        self.records(true)
    }

    fn records(&mut self, is_whole: bool) -> Result<Vec<Record>, Error> {
        let (source, units) = (self.document.text(), self.document.units());
        self.checker.borrow_owner().check_count(units)?;
        Ok(self.checker.with_dependent_mut(|_, checker| {
            std::iter::from_fn(|| checker.next(source, units, is_whole)).flatten().collect()
        }))
    }
}

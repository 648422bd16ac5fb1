//! The SEARCH / MATCH / VERIFY language: parser, checker and printer.
//!
//! Programs look like Python, but are parsed and never evaluated.
//!
//! ```
//! let program = pgr_program::parse(
//!     "result_1 = MATCH(('Ulm', 'lies on', 'Danube'))\npredicted = VERIFY(result_1)",
//! )?;
//! assert_eq!(pgr_program::parse(&program.to_string())?, program);
//! # Ok::<(), pgr_program::ProgramError>(())
//! ```

mod ast;
mod check;
mod error;
mod lex;
pub mod limits;
mod parse;
mod print;
mod world;

pub use ast::{
    Aggregate, Comparison, Conclusion, DatePart, Expression, Operation, Order, Pattern, Predicate, Program,
    Step, Term,
};
pub use error::{ErrorKind, ProgramError};
pub use parse::parse;
pub use print::is_unprintable;
pub use world::World;

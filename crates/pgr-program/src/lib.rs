//! The SEARCH / MATCH / VERIFY language: parser, checker and printer.

mod ast;

pub use ast::{Comparison, Conclusion, Expression, Operation, Pattern, Predicate, Program, Step, Term};

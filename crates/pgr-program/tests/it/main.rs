//! The language, through its public interface.

mod errors;
mod round_trip;
mod syntax;

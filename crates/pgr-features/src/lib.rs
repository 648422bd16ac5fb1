//! No code. The command, the Python module and the tests would each turn on other features of a few low
//! dependencies, and so each compile most of the tree again. This crate's manifest turns them all on.
//!
//! To find a new one, compare `cargo tree --prefix none -f '{p} {f}'` with and without `-p`.

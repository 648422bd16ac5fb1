//! The `pgr` command.

fn main() {}

//! Compiles English into programs over a graph's own relations.

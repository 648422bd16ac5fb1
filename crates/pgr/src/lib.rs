//! Checks English claims against a knowledge graph and shows its proof.

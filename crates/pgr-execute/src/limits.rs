//! What a run refuses, and how much of a proof it shows.

/// The work that one run may do, unless the user says otherwise.
pub const WORK: u64 = 20_000_000;
/// Nodes that one date or number in a program may match.
pub const NODES_OF_A_VALUE: usize = 100_000;
/// Alternative paths in one step.
pub const PATHS_OF_A_STEP: usize = 10_000;
/// How many of a subject's other values are shown for each relation. The verdict considers all.
pub const OTHER_VALUES: usize = 10;
/// How many answers, or counted things, are shown with their paths. All are answered and counted.
pub const BINDINGS_SHOWN: usize = 1_000;
/// How many rows a database sends to show what it counted, summed or ranked.
pub(crate) const ROWS_SHOWN_OF_A_SERVER: usize = 100;

/// A size that chooses a strategy and never a result. Unit tests shrink it, so that small random
/// graphs take the paths that hubs take.
pub(crate) const fn tuned(size: usize) -> usize {
    if cfg!(test) { 2 } else { size }
}

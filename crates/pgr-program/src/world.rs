//! The two readings of a program.

/// How to read what a graph does not say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum World {
    /// It is unknown. A phrase must ground well, and a toss-up is a doubt.
    #[default]
    Open,
    /// It is false. A phrase takes its best readings, and there are no doubts.
    Closed,
}

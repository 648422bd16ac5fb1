//! Three-valued logic, in which "unknown" has two causes.

/// The value of a formula.
///
/// Over a variable the greatest value of any binding wins, which is why the order matters: a false
/// binding outweighs those that the graph is silent on, but not one that could not be looked up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Truth {
    /// Unknown: the graph does not say.
    Silent,
    False,
    /// Unknown: words were not understood, or a list may be partial.
    Unsettled,
    True,
}

impl Truth {
    pub(crate) fn is_known(self) -> bool {
        matches!(self, Self::True | Self::False)
    }

    pub(crate) fn negated(self) -> Self {
        match self {
            Self::True => Self::False,
            Self::False => Self::True,
            unknown => unknown,
        }
    }

    pub(crate) fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::False, _) | (_, Self::False) => Self::False,
            (Self::True, rest) | (rest, Self::True) => rest,
            _ => self.max(other),
        }
    }

    pub(crate) fn or(self, other: Self) -> Self {
        self.negated().and(other.negated()).negated()
    }
}

impl From<bool> for Truth {
    fn from(holds: bool) -> Self {
        if holds { Self::True } else { Self::False }
    }
}

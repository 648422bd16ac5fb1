//! The two things that a text can be given for.

use crate::Input;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Task {
    Verify,
    Ask,
}

impl Task {
    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Verify => "claim",
            Self::Ask => "question",
        }
    }

    pub(crate) fn input(self, text: &str) -> Input {
        match self {
            Self::Verify => Input::Claim(Some(text.to_owned())),
            Self::Ask => Input::Question(Some(text.to_owned())),
        }
    }
}

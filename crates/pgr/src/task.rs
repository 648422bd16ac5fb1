//! The two things that a text can be given for.

use pgr_program::{Conclusion, Program};

use crate::{Error, Input};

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

    /// A model's program, if it is of this task. A question may end in VERIFY, for yes or no.
    pub(crate) fn fit(self, program: Program) -> Result<Program, Error> {
        match (self, &program.conclusion) {
            (Self::Verify, Conclusion::Answer { .. }) => {
                Err(Error::Reply("a claim must end in VERIFY".into()))
            }
            _ => Ok(program),
        }
    }
}

//! What every front end prints: a verdict or answers, and the proof.

pub(crate) mod finding;
pub(crate) mod marks;
pub(crate) mod ranges;
pub(crate) mod reading;

use std::fmt;

use pgr_chat::Cost;
use pgr_execute::Run;
use pgr_llm::{ChatError, Usage};
use pgr_program::{ErrorKind, Program};
use schemars::JsonSchema;
use serde::Serialize;

use crate::{Error, Fact, Finding, Method, Place, StepRecord, Verdict};

/// The text that a record is about. There is none for a bare program or an unreadable row.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Input {
    /// Something to verify.
    Claim(Option<String>),
    /// Something to answer.
    Question(Option<String>),
}

impl Input {
    /// The claim or the question.
    pub fn text(&self) -> Option<&str> {
        let (Self::Claim(text) | Self::Question(text)) = self;
        text.as_deref()
    }
}

/// The result for one claim, question or program. It serialises to the documented JSON.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Record {
    /// The row's id, or else its number.
    pub id: serde_json::Value,
    /// The claim or the question.
    #[serde(flatten)]
    pub input: Input,
    /// For a sentence of a document, where it stands.
    #[serde(flatten)]
    pub place: Option<Place>,
    /// Absent only where a question asks for entities or a count, and nothing failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Verdict>,
    /// For a question: entities, best first; a count as digits; or `yes` or `no`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answers: Option<Vec<String>>,
    /// Why the verdict is unknown, or why there is no answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// What failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// False for a greeting, a question or other text that states no fact. Its verdict is unknown.
    pub factual: bool,
    /// Each fact in a claim, with its own verdict and proof.
    pub findings: Vec<Finding>,
    /// The program that was run, in the graph's own spellings. Empty if none was made.
    pub program: String,
    /// The stored triples that the result rests on.
    pub evidence: Vec<Fact>,
    /// The words that became no look-up.
    pub unchecked: Vec<String>,
    /// What the result takes on trust.
    pub assumed: Vec<String>,
    /// How each step of the program came out.
    pub steps: Vec<StepRecord>,
    /// The names and values in the text.
    pub mentions: Vec<MentionRecord>,
    /// What the user can do about an unknown.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub hints: Vec<String>,
    /// What wrote or grounded the program, if anything had to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub method: Option<Method>,
    /// The chat model's program, as it wrote it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub draft: Option<String>,
    /// The calls to the chat model, under any method that has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub usage: Option<Usage>,
    #[serde(skip)]
    pub(crate) error_kind: Option<crate::ErrorKind>,
    #[serde(skip)]
    pub(crate) cause: Option<Cause>,
    /// In a dry run, what finishing the row would cost.
    #[serde(skip)]
    pub(crate) unpaid: Cost,
}

/// The failures that a caller treats apart.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Cause {
    Chat(ChatError),
    Draft(ErrorKind),
}

impl Record {
    pub(crate) fn blank() -> Self {
        Self {
            id: 1.into(),
            input: Input::Claim(None),
            place: None,
            verdict: None,
            answers: None,
            reason: None,
            error: None,
            factual: true,
            findings: Vec::new(),
            program: String::new(),
            evidence: Vec::new(),
            unchecked: Vec::new(),
            assumed: Vec::new(),
            steps: Vec::new(),
            mentions: Vec::new(),
            hints: Vec::new(),
            method: None,
            draft: None,
            usage: None,
            error_kind: None,
            cause: None,
            unpaid: Cost::default(),
        }
    }

    /// The record of a program that has not run yet.
    pub(crate) fn of(program: &Program) -> Self {
        Self::of_run(Run::of(program))
    }

    pub(crate) fn of_run(run: Run) -> Self {
        let Run { verdict, answers, reason, program, evidence, unchecked, assumed, steps } = run;
        Self { verdict, answers, reason, program, evidence, unchecked, assumed, steps, ..Self::blank() }
    }

    /// The record of a failure.
    pub fn failure(input: Input, error: impl fmt::Display) -> Self {
        Self::blank().failed(error).about(input)
    }

    pub(crate) fn of_error(error: impl Into<Error>) -> Self {
        let error = error.into();
        let cause = match &error {
            Error::Chat(error) => Some(Cause::Chat(error.clone())),
            Error::Draft(error) => Some(Cause::Draft(error.kind())),
            Error::Reply(_) => Some(Cause::Draft(ErrorKind::Syntax)),
            _ => None,
        };
        Self { cause, ..Self::blank().failed_by(error) }
    }

    /// What an error is due to.
    pub fn error_kind(&self) -> Option<crate::ErrorKind> {
        self.error.as_ref().map(|_| self.error_kind.unwrap_or(crate::ErrorKind::Input))
    }

    pub(crate) fn failed_by(self, error: Error) -> Self {
        Self { error_kind: Some(error.kind()), ..self.failed(error) }
    }

    /// The failed call behind an error. A batch should stop at one that is [fatal](ChatError::is_fatal).
    pub fn chat_error(&self) -> Option<&ChatError> {
        match &self.cause {
            Some(Cause::Chat(error)) => Some(error),
            _ => None,
        }
    }

    pub(crate) fn failed(self, error: impl fmt::Display) -> Self {
        Self { verdict: Some(Verdict::Error), error: Some(error.to_string()), ..self }
    }

    /// Sets the input. A question always has answers: a verdict becomes yes or no.
    pub(crate) fn about(mut self, input: Input) -> Self {
        if matches!(input, Input::Question(_)) && self.answers.is_none() {
            self.answers = Some(match self.verdict {
                Some(Verdict::Supported) => vec!["yes".to_owned()],
                Some(Verdict::Refuted) => vec!["no".to_owned()],
                _ => Vec::new(),
            });
        }
        Self { input, ..self }
    }
}

/// A name or a value in the text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct MentionRecord {
    /// The words, as written.
    pub text: String,
    /// Where they start and end, in bytes of UTF-8.
    pub span: [usize; 2],
    /// The spellings that they were linked to; none if the graph lacks them.
    pub nodes: Vec<String>,
}

//! Whether a text passes.

use clap::Args;
use pgr::Summary;

#[derive(Args, Clone, Copy)]
pub(super) struct Gate {
    /// Fail on an unknown fact too, and on a document without sentences
    #[arg(long)]
    pub(super) strict: bool,
    /// Fail only if the share of a text's facts that are supported is under this, from 0 to 1
    #[arg(long, value_name = "X", value_parser = share, allow_negative_numbers = true)]
    min_score: Option<f64>,
}

fn share(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or("give a number from 0 to 1, such as 0.9")
}

impl Gate {
    pub(super) fn passes(&self, summary: &Summary) -> bool {
        let has_fault = summary.refuted > 0 || (self.strict && summary.unknown > 0);
        let is_up_to_score = self.min_score.is_some() && !self.strict;
        self.fault_of_whole(summary).is_none() && (is_up_to_score || !has_fault)
    }

    /// Why a text fails, where that is not down to one of its sentences.
    pub(super) fn fault_of_whole(&self, summary: &Summary) -> Option<String> {
        match summary.score().zip(self.min_score) {
            Some((score, least)) if score < least => {
                Some(format!("the score of {score:.3} is under {least}"))
            }
            _ => (self.strict && summary.sentences() == 0).then(|| "the text has no sentences".to_owned()),
        }
    }
}

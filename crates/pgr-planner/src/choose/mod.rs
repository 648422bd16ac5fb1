//! One reading of a fact, or none. Each is run, and a learned model weighs how they came out.
//!
//! The data may choose among readings that the words leave open, and never against the words.

pub(crate) mod leftover;
pub(crate) mod memory;
mod signs;
mod weights;

use self::memory::Anchors;
pub(crate) use self::signs::Setting;
use self::signs::Tallies;
pub(crate) use self::weights::Odds;
use crate::claim::Claim;
use crate::sheet::Sheet;
use crate::table::Run;

/// Readings that are run for one fact, the likeliest first. A large table gets half as many.
const MOST_RUNS: usize = 32;
/// The least share of the odds that is worth a run.
const FAINT: f32 = 0.002;
/// How sure the model must be to support a fact, to refute it, and to pass its words over.
const SUPPORTS: f32 = 0.85;
const REFUTES: f32 = 0.5;
const PASSES: f32 = 0.85;
/// The same to answer no, which is right far more often, and to refute in the closed world.
const ANSWERS_NO: f32 = 0.35;
const DOUBTS: f32 = 0.15;
/// The odds, times its surprise, from which a true reading is taken before the others are weighed.
const PLAIN: f32 = 0.9;
/// The least odds that the words must give a verdict's reading, or give to being no fact, however sure the model is.
const READ: f32 = 0.05;
const UNSPOKEN: f32 = 0.25;
/// The least for either in a claim.
const CLAIMED: f32 = 0.6;
/// The least odds of the one false reading that a refutation shows.
const NAMED: f32 = 0.15;

#[derive(Clone, Debug)]
pub(crate) struct Reading {
    pub(crate) odds: f32,
    pub(crate) says: Says,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Says {
    Claim(Claim),
    /// A claim that was only guessed at, so that it cannot refute.
    Guess(Claim),
    /// An opinion, or a condition on other facts.
    Nothing,
    /// A detail that the data does not hold.
    NoColumn,
    /// Something that no program here works out.
    Unworkable,
    /// A fact that cannot be checked, and why.
    Unreadable(String),
}

pub(crate) enum Choice {
    Claim(Box<Claim>),
    Nothing,
    Unknown(String),
}

pub(crate) struct Chosen {
    pub(crate) choice: Choice,
    /// The probability that the choice is right.
    pub(crate) confidence: f32,
    /// What the model was given.
    pub(crate) signs: Vec<f32>,
}

/// `run` runs a claim, strictly or loosely.
pub(crate) fn choose(
    sheet: &Sheet,
    readings: Vec<Reading>,
    setting: &Setting,
    anchors: &Anchors,
    run: impl Fn(&Claim, bool) -> Run,
) -> Chosen {
    let readings = merged(readings);
    let nothing: f32 = readings.iter().filter(|one| one.says == Says::Nothing).map(|one| one.odds).sum();
    let sure = |choice| Chosen { choice, confidence: 1.0, signs: Vec::new() };
    if readings.is_empty() || nothing > 0.9 {
        return sure(Choice::Nothing);
    }
    let tallies =
        match Tallies::of(sheet, readings, if sheet.is_small() { MOST_RUNS } else { MOST_RUNS / 2 }, run) {
            Ok(tallies) => tallies,
            Err(failed) => return sure(Choice::Claim(failed)),
        };
    let signs = tallies.signs(sheet, setting, anchors);
    let Odds { holds, fails, absent, filler } = Odds::of(&signs);
    let reason = tallies.doubt();
    let (true_odds, false_odds) = (tallies.true_odds(), tallies.false_odds());
    // The model has learned from answers, in which doubtful words are mostly harmless. In a claim they are not.
    let is_read = !setting.is_claim || setting.is_closed || tallies.borne_out.max(nothing) >= CLAIMED;
    let is_fine = holds + filler >= SUPPORTS && tallies.borne_out + nothing >= false_odds && is_read;
    // With two verdicts, any real doubt is a no.
    let needed = if setting.is_asked { ANSWERS_NO } else { REFUTES };
    let refutes = if setting.is_closed { fails > DOUBTS } else { fails >= needed && false_odds >= UNSPOKEN };
    let (choice, confidence) = match (tallies.holds.filter(|(odds, _)| *odds >= READ), tallies.fails) {
        (Some(_), _)
            if is_fine && (nothing > true_odds + false_odds || (filler > 0.5 && nothing >= READ)) =>
        {
            (Choice::Nothing, filler)
        }
        (Some((_, claim)), _) if is_fine => (Choice::Claim(claim.into()), holds + filler),
        (_, Some((odds, claim))) if refutes && (odds >= NAMED || setting.is_closed) => {
            (Choice::Claim(claim.into()), fails)
        }
        _ if is_fine && holds + filler >= PASSES && nothing >= UNSPOKEN => (Choice::Nothing, filler),
        (Some((_, claim)), _) if setting.is_closed => (Choice::Claim(claim.into()), holds),
        _ => (reason, absent),
    };
    Chosen { choice, confidence, signs }
}

/// The readings that need no weighing if they are true: a very likely one, or a likely one that is seldom true by chance.
pub(crate) fn plain(sheet: &Sheet, readings: Vec<Reading>) -> impl Iterator<Item = Claim> {
    merged(readings).into_iter().filter_map(|Reading { odds, says }| match says {
        Says::Claim(claim) if odds >= 0.5 || (odds >= 0.15 && odds * claim.surprise(sheet) >= PLAIN) => {
            Some(claim)
        }
        _ => None,
    })
}

/// Each distinct reading once, with its share of the odds, the likeliest first.
pub(crate) fn merged(mut readings: Vec<Reading>) -> Vec<Reading> {
    let total: f32 = readings.iter().map(|reading| reading.odds).sum();
    let by_odds = |a: &Reading, b: &Reading| b.odds.total_cmp(&a.odds);
    readings.retain(|reading| reading.odds > total * FAINT / 20.0);
    readings.sort_by(by_odds);
    let mut merged: Vec<Reading> = Vec::new();
    for Reading { odds, says } in readings {
        // A guess at a likelier claim is that claim.
        let is_same = |known: &&mut Reading| match (&known.says, &says) {
            (Says::Claim(known) | Says::Guess(known), Says::Claim(own) | Says::Guess(own)) => known == own,
            (known, own) => known == own,
        };
        match merged.iter_mut().find(is_same) {
            Some(known) => known.odds += odds / total,
            None => merged.push(Reading { odds: odds / total, says }),
        }
    }
    merged.sort_by(by_odds);
    merged
}

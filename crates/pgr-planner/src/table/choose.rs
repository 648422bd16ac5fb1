//! One reading of a fact, or none. The data may choose among readings that the words leave open, and never
//! against the words.

use super::Run;
use super::claim::Claim;
use super::sheet::Sheet;

/// Readings that are run for one fact, the likeliest first.
const MOST_RUNS: usize = 16;
/// The least share of the odds that is worth a run.
const FAINT: f32 = 0.004;
/// The share of the odds, once truth has been weighed in, that true readings need to support a fact.
const SUPPORTS: f32 = 0.5;
/// The share that false readings need to refute one, and the most that true ones may have.
const REFUTES: f32 = 0.7;
const REPRIEVES: f32 = 0.12;
/// The share that false readings need where true ones have no more than the second.
const REFUTES_UNRIVALLED: f32 = 0.5;
const UNRIVALLED: f32 = 0.03;
/// The most that truth counts for a reading, where a likelier one of another column is false.
const NEIGHBOUR: f32 = 3.0;
/// The share of narrowly false readings from which those that are far out count too.
const NEAR_ENOUGH: f32 = 0.2;
/// The share of false readings from which words are not passed over as filler.
const WORRIES: f32 = 0.2;
/// The share from which they otherwise are.
const FILLER: f32 = 0.52;
/// The part of a reading's odds that is set aside, in favour of a true one, if its cell is missing.
const BLANK: f32 = 0.6;

#[derive(Clone, Debug)]
pub(super) struct Reading {
    pub(super) odds: f32,
    pub(super) says: Says,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Says {
    Claim(Claim),
    /// A claim whose value was only guessed at, so that it cannot refute.
    Guess(Claim),
    /// An opinion, or a condition on other facts.
    Nothing,
    /// A fact that cannot be checked, and why.
    Unreadable(String),
}

pub(super) enum Choice {
    Claim(Box<Claim>),
    Nothing,
    Unknown(String),
}

/// The odds of the readings that came out one way, and the likeliest of them.
struct Tally<T> {
    odds: f32,
    likeliest: Option<(f32, T)>,
}

impl<T> Tally<T> {
    const EMPTY: Self = Self { odds: 0.0, likeliest: None };

    fn add(&mut self, odds: f32, reading: T) {
        self.odds += odds;
        if self.likeliest.as_ref().is_none_or(|(most, _)| odds > *most) {
            self.likeliest = Some((odds, reading));
        }
    }

    fn best(self) -> Option<T> {
        self.likeliest.map(|(_, reading)| reading)
    }
}

/// `run` runs a claim, strictly or loosely.
pub(super) fn choose(sheet: &Sheet, readings: Vec<Reading>, run: impl Fn(&Claim, bool) -> Run) -> Choice {
    let readings = merged(readings);
    let nothing: f32 = readings.iter().filter(|one| one.says == Says::Nothing).map(|one| one.odds).sum();
    if readings.is_empty() || nothing > 0.8 {
        return Choice::Nothing;
    }
    let (mut holds, mut fails, mut far, mut open) = (Tally::EMPTY, Tally::EMPTY, Tally::EMPTY, Tally::EMPTY);
    let doubt = |reason: &str| Choice::Unknown(reason.to_owned());
    let (mut runs, mut blank) = (0, 0.0);
    for Reading { odds, says } in readings {
        let is_guess = matches!(says, Says::Guess(_));
        match says {
            Says::Nothing => {}
            Says::Unreadable(reason) => open.add(odds, Choice::Unknown(reason)),
            _ if runs == MOST_RUNS || odds < FAINT => {
                open.add(odds, doubt("it can be read in too many ways"))
            }
            Says::Claim(claim) | Says::Guess(claim) => {
                runs += 1;
                match run(&claim, false) {
                    Run::Failed => return Choice::Claim(claim.into()),
                    Run::True if is_guess => holds.add(odds, claim),
                    Run::True => {
                        // To give a neighbouring column's figure is a common slip.
                        let columns = fails
                            .likeliest
                            .as_ref()
                            .and_then(|(_, likelier): &(f32, Claim)| likelier.column().zip(claim.column()));
                        let most = if columns.is_some_and(|(likelier, own)| likelier != own) {
                            NEIGHBOUR
                        } else {
                            f32::MAX
                        };
                        holds.add(odds * claim.surprise(sheet).min(most), claim);
                    }
                    Run::Unknown => {
                        blank += odds;
                        open.add(odds, Choice::Claim(claim.into()));
                    }
                    Run::False if is_guess => {
                        open.add(odds, doubt("the table has no value that clearly matches"))
                    }
                    Run::False if run(&claim, true) == Run::False => {
                        let is_far = claim.widened().is_some_and(|wide| run(&wide, true) == Run::False);
                        if is_far { far.add(odds, claim) } else { fails.add(odds, claim) }
                    }
                    Run::False if matches!(claim, Claim::Whichever(_)) => {
                        open.add(odds, doubt("it is true of only some of the rows that have this name"));
                    }
                    Run::False => open.add(odds, doubt("it is near the table's value, but not the same")),
                }
                // No later reading can outweigh this one.
                if holds.odds > 1.0 {
                    break;
                }
            }
        }
    }
    // A slip lands near the truth. A count that is far out was more often read over the wrong rows.
    if fails.odds >= NEAR_ENOUGH {
        fails.odds += far.odds;
    } else if let Some((odds, claim)) = far.likeliest {
        open.add(far.odds - odds.powi(4), doubt("it is unclear which rows this ranges over"));
        fails.add(odds.powi(4), claim);
    }
    let checked = holds.odds + fails.odds + open.odds;
    let needed = if holds.odds <= UNRIVALLED * checked { REFUTES_UNRIVALLED } else { REFUTES };
    // An answer seldom gives a cell that the table lacks.
    let chosen = if holds.odds >= SUPPORTS * (checked - BLANK * blank) {
        if holds.odds > nothing {
            holds.best().map(|claim| Choice::Claim(claim.into()))
        } else {
            (fails.odds < WORRIES).then_some(Choice::Nothing)
        }
    } else if nothing > FILLER && fails.odds < WORRIES {
        Some(Choice::Nothing)
    } else if fails.odds >= needed * (checked + nothing) && holds.odds <= REPRIEVES * checked {
        fails.best().map(|claim| Choice::Claim(claim.into()))
    } else if open.odds > fails.odds {
        open.best()
    } else {
        None
    };
    chosen.unwrap_or_else(|| doubt("it can be read in more than one way, and is false on the likeliest"))
}

/// The reading that the words alone point to, if there is one.
pub(super) fn plain(readings: Vec<Reading>) -> Choice {
    match merged(readings).into_iter().next() {
        Some(Reading { odds, says: Says::Claim(claim) }) if odds >= SUPPORTS => Choice::Claim(claim.into()),
        _ => Choice::Nothing,
    }
}

/// Each distinct reading once, with its share of the odds, the likeliest first.
fn merged(mut readings: Vec<Reading>) -> Vec<Reading> {
    let total: f32 = readings.iter().map(|reading| reading.odds).sum();
    let by_odds = |a: &Reading, b: &Reading| b.odds.total_cmp(&a.odds);
    readings.retain(|reading| reading.odds > total * FAINT / 20.0);
    readings.sort_by(by_odds);
    let mut merged: Vec<Reading> = Vec::new();
    for Reading { odds, says } in readings {
        match merged.iter_mut().find(|known| known.says == says) {
            Some(known) => known.odds += odds / total,
            None => merged.push(Reading { odds: odds / total, says }),
        }
    }
    merged.sort_by(by_odds);
    merged
}

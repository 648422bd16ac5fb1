//! How a fact's readings came out, as numbers for the model.

use pgr_graph::ColumnKind;
use pgr_program::Aggregate;

use super::memory::Anchors;
use super::{Choice, FAINT, Reading, Says};
use crate::claim::{Claim, Measure, Test};
use crate::emit;
use crate::sheet::Sheet;
use crate::table::Run;

/// What is known of a fact besides its readings.
#[derive(Clone, Copy, Default)]
pub(crate) struct Setting {
    /// Whether every claim is true or false.
    pub(crate) is_closed: bool,
    /// Whether the text was given as a claim, or as a question.
    pub(crate) is_claim: bool,
    pub(crate) is_asked: bool,
    /// The reader's odds of its likeliest column, operation and subject.
    pub(crate) sureness: [f32; 3],
    /// The things that the passage names, and those that the fact may be about.
    pub(crate) names: [usize; 2],
    /// Whether the passage names the fact's likeliest subject.
    pub(crate) is_named: bool,
    /// Whether the passage has a name or a cell that no fact owns, and so may have lost a condition.
    pub(crate) has_loose_name: bool,
    /// The words of the passage, and the facts of the whole answer before this one.
    pub(crate) lengths: [usize; 2],
    /// The reader's odds that the words are a fact, and that its subject is one that the data lacks.
    pub(crate) certainty: f32,
    pub(crate) stranger: f32,
    pub(crate) has_figure: bool,
    pub(crate) has_capital: bool,
    pub(crate) words: usize,
    pub(crate) is_name: bool,
    pub(crate) is_listed: bool,
    pub(crate) leads_in: bool,
    pub(crate) is_offer: bool,
    /// The passage's other facts that plainly hold, and those that do not.
    pub(crate) others: [usize; 2],
}

#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    True,
    GuessedTrue,
    False,
    /// False even with room for any likely slip, as when it was read over the wrong rows.
    FarOut,
    GuessedFalse,
    /// True but for rounding, or of only some of the rows that a name may be.
    Near,
    /// The data has no such cell.
    Blank,
    NoColumn,
    Unworkable,
    Unreadable,
    Nothing,
    NotRun,
}

const OUTCOMES: usize = Outcome::NotRun as usize + 1;
const SHAPES: usize = 10;
/// No claim with so few parts passes the limits on a program.
const FEW_PARTS: usize = 4;
/// Words in a passage that is too short to be misread often.
const SHORT: usize = 10;

#[derive(Default)]
pub(super) struct Tallies {
    odds: [f32; OUTCOMES],
    /// The odds of the true readings, each times its surprise.
    pub(super) borne_out: f32,
    /// The true reading that is likeliest once its surprise is weighed in, and the likeliest false one.
    pub(super) holds: Option<(f32, Claim)>,
    pub(super) fails: Option<(f32, Claim)>,
    /// Why the likeliest reading that is not true settles nothing.
    doubt: Option<Result<Claim, String>>,
    first: Option<Outcome>,
}

impl Tallies {
    /// The readings come the likeliest first. A run that fails gives its claim.
    pub(super) fn of(
        sheet: &Sheet,
        readings: Vec<Reading>,
        most_runs: usize,
        run: impl Fn(&Claim, bool) -> Run,
    ) -> Result<Self, Box<Claim>> {
        let (mut tallies, mut runs) = (Self::default(), 0);
        for Reading { odds, says } in readings {
            let is_guess = matches!(says, Says::Guess(_));
            let reason = |text: &str| Some(Err(text.to_owned()));
            let (outcome, doubt) = match says {
                Says::Nothing => (Outcome::Nothing, None),
                Says::NoColumn => (Outcome::NoColumn, reason("no column holds this")),
                Says::Unworkable => {
                    (Outcome::Unworkable, reason("pgr cannot work this out from the columns"))
                }
                Says::Unreadable(why) => (Outcome::Unreadable, Some(Err(why))),
                Says::Claim(claim) | Says::Guess(claim) if is_too_long(sheet, &claim) => {
                    (Outcome::Unworkable, reason("it would take too long a program"))
                }
                // No later reading can outweigh one that is so well borne out.
                _ if runs == most_runs || odds < FAINT || tallies.borne_out > 1.0 => (Outcome::NotRun, None),
                Says::Claim(claim) | Says::Guess(claim) => {
                    runs += 1;
                    match run(&claim, false) {
                        Run::Failed => return Err(claim.into()),
                        Run::True => {
                            let weight = odds * claim.surprise(sheet);
                            tallies.borne_out += weight;
                            if tallies.holds.as_ref().is_none_or(|(most, _)| weight > *most) {
                                tallies.holds = Some((weight, claim));
                            }
                            let doubt = reason("it is true on one reading, but the words may mean another");
                            (if is_guess { Outcome::GuessedTrue } else { Outcome::True }, doubt)
                        }
                        Run::Unknown => (Outcome::Blank, Some(Ok(claim))),
                        Run::False if is_guess => {
                            (Outcome::GuessedFalse, reason("the data has no value that clearly matches"))
                        }
                        Run::False if odds > 10.0 * FAINT && run(&claim, true) != Run::False => match claim {
                            Claim::Whichever(_) => (
                                Outcome::Near,
                                reason("it is true of only some of the rows that have this name"),
                            ),
                            _ => (Outcome::Near, reason("it is near the data's value, but not the same")),
                        },
                        Run::False => {
                            let wide = claim.widened().filter(|_| odds > 10.0 * FAINT);
                            let is_far = wide.is_some_and(|wide| run(&wide, true) == Run::False);
                            tallies.fails.get_or_insert((odds, claim));
                            let doubt =
                                reason("it can be read in more than one way, and is false on the likeliest");
                            (if is_far { Outcome::FarOut } else { Outcome::False }, doubt)
                        }
                    }
                }
            };
            tallies.odds[outcome as usize] += odds;
            tallies.first.get_or_insert(outcome);
            tallies.doubt = tallies.doubt.or(doubt);
        }
        Ok(tallies)
    }

    pub(super) fn true_odds(&self) -> f32 {
        self.odds[Outcome::True as usize] + self.odds[Outcome::GuessedTrue as usize]
    }

    pub(super) fn false_odds(&self) -> f32 {
        self.odds[Outcome::False as usize] + self.odds[Outcome::FarOut as usize]
    }

    /// The choice that leaves the fact open.
    pub(super) fn doubt(&self) -> Choice {
        match self.doubt.clone() {
            Some(Ok(claim)) => Choice::Claim(claim.into()),
            Some(Err(reason)) => Choice::Unknown(reason),
            None => Choice::Unknown("it can be read in too many ways".to_owned()),
        }
    }

    pub(super) fn signs(&self, sheet: &Sheet, setting: &Setting, anchors: &Anchors) -> Vec<f32> {
        let (flag, log) = (|is_so: bool| f32::from(u8::from(is_so)), |odds: f32| (odds + 0.003).ln() / 3.0);
        let mut signs = Vec::from_iter(self.odds.iter().flat_map(|&odds| [odds, log(odds)]));
        signs.extend([Outcome::True, Outcome::False].map(|outcome| flag(self.first == Some(outcome))));
        signs.push(log(self.borne_out));
        for best in [&self.holds, &self.fails] {
            let (odds, shape) = best.as_ref().map_or((0.0, SHAPES), |(odds, claim)| (*odds, shape(claim)));
            signs.extend([
                log(odds),
                best.as_ref().map_or(0.0, |(_, claim)| claim.surprise(sheet).ln() / 2.0),
            ]);
            signs.extend((0..SHAPES).map(|own| flag(own == shape) * odds.min(1.0).sqrt()));
            let (claim, weight) = (best.as_ref().map(|(_, claim)| claim), odds.min(1.0).sqrt());
            let column = claim.and_then(Claim::column).map(|at| &sheet.columns[at]);
            let kinds = [
                matches!(claim, Some(Claim::Any(_))),
                matches!(claim, Some(Claim::All(_))),
                claim.and_then(Claim::row).is_some_and(|row| !row.ties.is_empty()),
                column.is_some_and(|own| !own.periods.is_empty()),
                column.is_some_and(|own| own.about.kind == ColumnKind::Flag),
                column.is_some_and(|own| own.about.kind == ColumnKind::Date),
            ];
            signs.extend(kinds.into_iter().chain(anchors.of(claim)).map(|is_so| flag(is_so) * weight));
        }
        // To give the figure of a neighbouring row or column is a common slip.
        let both = self
            .holds
            .as_ref()
            .zip(self.fails.as_ref())
            .map(|((_, holds), (odds, fails))| (holds.first(), fails.first(), *odds));
        signs.extend(match both {
            Some((holds @ Claim::Cell { row, .. }, fails @ Claim::Cell { row: other, .. }, odds)) => {
                [odds * flag(holds.column() == fails.column()), odds * flag(row == other), 0.0]
            }
            Some((holds, fails, odds)) => [0.0, 0.0, odds * flag(shape(holds) == shape(fails))],
            None => [0.0; 3],
        });
        let Setting {
            certainty,
            stranger,
            has_figure,
            has_capital,
            words,
            is_name,
            is_listed,
            leads_in,
            is_offer,
            others,
            ..
        } = *setting;
        signs.extend([certainty, stranger, (words as f32).ln_1p() / 2.0]);
        signs.extend([has_figure, has_capital, is_name, is_listed, leads_in, is_offer].map(flag));
        signs.extend(
            others
                .into_iter()
                .chain(setting.names)
                .chain(setting.lengths)
                .map(|count| (count as f32).ln_1p()),
        );
        signs.extend(setting.sureness);
        let is_plain = setting.is_named && setting.lengths[0] <= SHORT && others == [0, 0];
        let doubted = [true, is_plain, setting.has_loose_name].map(|is_so| flag(is_so) * self.false_odds());
        signs.extend([flag(setting.is_named)].into_iter().chain(doubted));
        signs
    }
}

fn is_too_long(sheet: &Sheet, claim: &Claim) -> bool {
    matches!(claim, Claim::All(parts) | Claim::Any(parts) | Claim::Whichever(parts) if parts.len() > FEW_PARTS)
        && emit::program(sheet, claim, false, "").check().is_err()
}

fn shape(claim: &Claim) -> usize {
    match claim.first() {
        Claim::Cell { condition, .. } => match &condition.test {
            Test::Amount(amount) if amount.is_pointed() => 0,
            Test::Holds { .. } => 0,
            Test::OneOf(_) | Test::Inside(..) if !condition.is_denied => 1,
            _ => 2,
        },
        Claim::Tied { .. } => 3,
        Claim::Beside { margin: None, .. } => 4,
        Claim::Beside { .. } => 5,
        Claim::Rank { .. } | Claim::Lead { .. } => 6,
        Claim::Total { measure: Measure::Rows | Measure::Values(_), .. } => 7,
        Claim::Total { measure: Measure::Summary(Aggregate::Least | Aggregate::Greatest, _), .. } => 0,
        Claim::Total { .. } => 8,
        _ => 9,
    }
}

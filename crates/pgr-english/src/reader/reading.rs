//! What the reader makes of a unit. Every number is a probability.

use std::ops::Range;

use crate::network::reader::OPERATIONS;

/// The names and the facts of one unit, each in the order of the text.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    /// The rows that it names.
    pub names: Vec<Name>,
    /// What it says.
    pub facts: Vec<Fact>,
    /// For each word, its bytes and how likely it is to be part of a fact.
    pub doubtful: Vec<(Range<usize>, f32)>,
}

/// A row's name.
#[derive(Clone, Debug)]
pub struct Name {
    /// Its bytes in the unit.
    pub span: Range<usize>,
    /// The row, as the caller numbered it.
    pub row: usize,
    /// The conditions that the row is listed under.
    pub links: Vec<Link>,
}

/// The words that carry one value or predicate.
#[derive(Clone, Debug)]
pub struct Fact {
    /// Its number in the document.
    pub id: usize,
    /// Its bytes in the unit.
    pub span: Range<usize>,
    /// That the words are a fact at all.
    pub certainty: f32,
    /// For each column, that the fact is about it.
    pub columns: Vec<f32>,
    /// That it is a detail which no column holds.
    pub no_column: f32,
    pub(super) operations: Vec<[f32; OPERATIONS]>,
    pub(super) subjects: [f32; 3],
    /// That it ranges over the rows that have been named: "the cheapest of the three".
    pub among_named: f32,
    /// The rows that have been named so far.
    pub rows: Vec<RowOdds>,
    /// The conditions that have been given so far.
    pub links: Vec<Link>,
}

impl Fact {
    /// Each operation, if the fact is about `column`. "Older" is less of a date and more of an age.
    pub fn operations(&self, column: usize) -> impl Iterator<Item = (Operation, f32)> + use<> {
        Operation::ALL.into_iter().zip(self.operations[column])
    }

    /// That the subject is of this kind.
    pub fn subject(&self, subject: Subject) -> f32 {
        self.subjects[subject as usize]
    }

    /// The likeliest column, unless none is likelier.
    pub fn column(&self) -> Option<usize> {
        likeliest(&self.columns).filter(|&column| self.columns[column] >= self.no_column)
    }

    /// The likeliest operation on the likeliest column.
    pub fn operation(&self) -> Operation {
        let operation = self.column().and_then(|column| likeliest(&self.operations[column]));
        operation.map_or(Operation::Is, |at| Operation::ALL[at])
    }

    /// The likeliest kind of subject.
    pub fn likeliest_subject(&self) -> Subject {
        [Subject::One, Subject::Several, Subject::Set][likeliest(&self.subjects).unwrap_or(0)]
    }
}

pub(super) fn likeliest(odds: &[f32]) -> Option<usize> {
    (0..odds.len()).max_by(|&a, &b| odds[a].total_cmp(&odds[b]))
}

/// What a fact is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    /// One named row.
    One,
    /// Each of several named rows.
    Several,
    /// The rows that meet some conditions.
    Set,
}

/// A row's part in a fact.
#[derive(Clone, Copy, Debug)]
pub struct RowOdds {
    /// The row, as the caller numbered it.
    pub row: usize,
    /// That it is the subject, if there is one.
    pub subject: f32,
    /// That the subject is compared with it.
    pub other: f32,
    /// That it is among the subjects, if there are several.
    pub among: f32,
}

/// A condition's part in a fact or a name.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    /// The [`id`](Fact::id) of the fact that gives the condition.
    pub condition: usize,
    /// That the rows in question all meet it: "laptops" in "half of the laptops are red".
    pub within: f32,
    /// That it is what the counted rows have: "red".
    pub having: f32,
}

/// What a fact says of its column. `training/marked/FORMAT.md` has examples.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    /// It has this value.
    Is,
    /// It lacks this value.
    Not,
    /// A flag is set, or there is some.
    Yes,
    /// A flag is clear, or there is none.
    No,
    /// It is greater than another row's.
    More,
    /// It is smaller than another row's.
    Less,
    /// It equals another row's.
    Same,
    /// It is above the mean.
    Above,
    /// It is below the mean.
    Below,
    /// It is the greatest.
    Max,
    /// It is the least.
    Min,
    /// There are so many.
    Count,
    /// So large a part has something.
    Share,
    /// It totals so much.
    Sum,
    /// It is so much on average.
    Mean,
    /// A judgement with no threshold.
    Vague,
    /// Something that takes more than these operations.
    Other,
    /// It leads to another row.
    Link,
    /// It is what a question asks for.
    What,
    /// Its rows have the greatest total, or are the most.
    Most,
    /// They have the least, or are the fewest.
    Fewest,
    /// A period is its highest.
    Peak,
    /// A period is its lowest.
    Trough,
    /// It rose in every period.
    Rising,
    /// It fell in every period.
    Falling,
    /// The middle value is so much.
    Median,
    /// Quantities times prices total so much.
    Worth,
}

impl Operation {
    #[rustfmt::skip]
    const ALL: [Self; OPERATIONS] = [
        Self::Is, Self::Not, Self::Yes, Self::No, Self::More, Self::Less, Self::Same, Self::Above, Self::Below,
        Self::Max, Self::Min, Self::Count, Self::Share, Self::Sum, Self::Mean, Self::Vague, Self::Other,
        Self::Link, Self::What, Self::Most, Self::Fewest, Self::Peak, Self::Trough, Self::Rising, Self::Falling,
        Self::Median, Self::Worth,
    ];

    /// Whether it tests one cell, and so can be a condition on rows.
    pub fn is_test(self) -> bool {
        matches!(self, Self::Is | Self::Not | Self::Yes | Self::No | Self::Link)
    }
}

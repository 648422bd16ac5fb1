//! What the titles of a column and of a key say for the one referring to the other.
//!
//! Small numbers are among any table's ids, so for them the values alone say nothing.

use super::Table;
use super::noun::{self, Mention};
use super::title::{Title, is_among};
use crate::ColumnKind;

/// Titles by which a row refers to another of its own table.
const KIN: &str = "parent successor predecessor father mother spouse";
/// The same among people. Elsewhere they refer to the staff.
const SUPERIORS: &str = "manager mgr boss supervisor mentor";
/// Titles by which any row refers to one of the staff.
const AGENTS: &str = "rep representative salesperson agent owner assignee author approver reviewer";
const STAFF: &str = "employee staff user person worker";
/// What has a manager without being one.
const BODIES: &str = "department dept store shop team club project office branch warehouse region division site \
    account customer client company order";

/// From the least to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Strength {
    Values,
    Hint,
    Role,
    Title,
    Name,
}

#[derive(Clone, Copy)]
pub(super) struct Evidence {
    pub(super) strength: Strength,
    /// The part of the column's cells that must be among the keys.
    pub(super) share: f64,
}

/// A column of a table.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    pub(super) table: &'a Table<'a>,
    pub(super) column: usize,
}

/// Whether the title says what another row is to this one: `manager_id`, `ReportsTo`, `created_by`.
pub(super) fn is_role(title: &Title) -> bool {
    is_kin(title) || is_superior(title) || is_agent(title)
}

fn last_word(title: &Title) -> &str {
    noun::subject(title).rsplit(' ').next().unwrap_or("")
}

fn is_kin(title: &Title) -> bool {
    is_among(last_word(title), KIN)
}

fn is_superior(title: &Title) -> bool {
    is_among(last_word(title), SUPERIORS) || noun::subject(title).replace(' ', "") == "reportsto"
}

fn is_agent(title: &Title) -> bool {
    is_among(last_word(title), AGENTS) || title.ends_in("by") || title.words == "assigned to"
}

/// A column that may refer to a key. What its title says is worked out once, since it meets every table's keys.
pub(super) struct Referrer<'a> {
    place: Place<'a>,
    are_numbers: bool,
    subject: &'a str,
    is_id: bool,
    /// A column whose cells all differ and name its own rows more likely holds their namesakes.
    is_identity: bool,
    names_own_rows: bool,
    /// `rating` may be a rating, and `orders` a count, whatever tables there are.
    may_be_figure: bool,
    has_general_title: bool,
    may_be_counter: bool,
    /// "ship" in `ship_via`.
    verb: Option<&'a str>,
    is_of_staff: bool,
    is_role: bool,
    is_end: bool,
}

impl<'a> Referrer<'a> {
    /// `are_numbers` is about the column's cells.
    pub(super) fn new(place: Place<'a>, are_numbers: bool) -> Self {
        let (table, column) = (place.table, &place.table.columns[place.column]);
        let (title, subject) = (&column.title, noun::subject(&column.title));
        let is_identity =
            table.key == Some(place.column) || (place.column == table.naming.column && column.is_unique());
        let verb =
            title.words.split_once(' ').filter(|(verb, rest)| verb.len() >= 4 && is_among(rest, "via by"));
        Self {
            place,
            are_numbers,
            subject,
            is_id: title.is_id() || subject != title.words,
            is_identity,
            names_own_rows: is_identity && table.noun.mention_in(title) == Mention::Whole,
            may_be_figure: are_numbers && (title.is_amount() || noun::singular(subject) != subject),
            has_general_title: subject.is_empty()
                || is_among(subject, "name title row record index item line"),
            may_be_counter: are_numbers && !title.ends_in("id key code"),
            verb: verb.map(|(verb, _)| verb),
            is_of_staff: is_superior(title) || is_agent(title),
            is_role: is_role(title),
            is_end: title.ends_in("from to"),
        }
    }
}

pub(super) fn weigh(referrer: &Referrer, to: Place) -> Option<Evidence> {
    let &Referrer { place: from, are_numbers, is_identity, names_own_rows, is_role, .. } = referrer;
    let (column, key) = (&from.table.columns[from.column], &to.table.columns[to.column]);
    let (title, is_own_table) = (&column.title, std::ptr::eq(from.table, to.table));
    let said = |strength, share| Some(Evidence { strength, share });
    let mention = to.table.noun.mention_in(title);
    let is_id = referrer.is_id || to.table.noun.is_glued_id(title);
    let is_chosen = to.table.naming.is_key && to.column == to.table.naming.column;
    // A number refers to a table's id, and not to a name or a barcode that happens to be one.
    let may_be_id = !are_numbers || to.table.key == Some(to.column) || is_chosen;

    if is_own_table {
        let is_kin = is_kin(title)
            || (is_superior(title) && !to.table.noun.ends_in(BODIES))
            || (is_id && mention == Mention::Partial && referrer.subject.len() > to.table.noun.words.len());
        if is_identity || from.column == from.table.naming.column && !is_kin {
            return None;
        } else if is_kin && may_be_id {
            return said(Strength::Role, 0.5);
        }
    } else if from.table.noun.words != to.table.noun.words || !is_identity {
        let is_same_title = title.words == key.title.words && !referrer.has_general_title;
        let is_figure = referrer.may_be_figure && !is_id;
        if mention == Mention::Whole && (may_be_id || is_same_title) && !is_figure && !names_own_rows {
            return said(Strength::Name, if are_numbers && !is_id { 1.0 } else { 0.5 });
        }
        if is_identity {
            // Two tables with one id: the one that has no names adds to the one that has.
            let adds_to_it = to.table.naming.is_name && !from.table.naming.is_name && !names_own_rows;
            return said(Strength::Title, 0.9).filter(|_| is_same_title && is_id && adds_to_it);
        }
        let is_counter = referrer.may_be_counter && !is_chosen;
        if is_same_title && may_be_id && !is_counter {
            return said(Strength::Title, if are_numbers && !is_chosen { 0.9 } else { 0.5 });
        }
        if mention == Mention::Partial && may_be_id && (is_id || !are_numbers) {
            return said(Strength::Role, 0.9);
        }
        // `ship_via` for `shippers`.
        let is_means = referrer.verb.is_some_and(|verb| to.table.noun.words.starts_with(verb));
        if may_be_id && (is_means || (referrer.is_of_staff && to.table.noun.ends_in(STAFF))) {
            return said(Strength::Hint, if are_numbers { 1.0 } else { 0.5 });
        }
        if is_chosen && (is_id || is_role || referrer.is_end) {
            return said(Strength::Hint, 0.5);
        }
    } else {
        return None;
    }
    let are_words =
        !are_numbers && !matches!(column.kind, ColumnKind::Flag | ColumnKind::Quantity | ColumnKind::List);
    said(Strength::Values, if is_own_table || is_role { 0.5 } else { 0.9 }).filter(|_| are_words)
}

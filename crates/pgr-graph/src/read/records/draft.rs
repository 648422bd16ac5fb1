//! Tables of records while they are filled, and the names and keys that join them.

use std::collections::HashSet;

use super::{envelope, is_among};
use crate::ReadOptions;
use crate::name::lower_words;
use crate::read::header;
use crate::read::reading::Reading;
use crate::read::rows::{Filling, ForeignKey, Grid, Source, means_no_value, singular};

/// Titles by which sub-records refer to their record, if its cells tell the rows apart. The first is best.
const IDS: [&str; 2] = ["name title", "id uuid key code sku date"];

#[derive(Default)]
pub(super) struct Draft {
    /// The key that holds its rows, or nothing if its parent's rows hold them directly.
    pub(super) name: String,
    /// An earlier table, and for each row here the row there that holds it.
    pub(super) parent: Option<(usize, Vec<u32>)>,
    pub(super) rows: usize,
    pub(super) columns: Vec<Filling>,
    pub(super) source: Source,
}

impl Draft {
    pub(super) fn titles(&self) -> Vec<String> {
        self.columns.iter().map(|column| column.title().to_owned()).collect()
    }

    fn has_values(&self) -> bool {
        self.columns.iter().any(Filling::has_values)
    }

    /// A column that can stand for the rows.
    fn id(&self, options: &ReadOptions) -> Option<usize> {
        let own = format!("{} id", singular(&lower_words(&self.name)));
        IDS.iter().find_map(|titles| {
            self.columns.iter().position(|column| {
                let words = lower_words(column.title());
                (is_among(&words, titles) || words == own)
                    && column.tells_rows_apart(|text| is_value(text, options))
            })
        })
    }

    /// The same, or else any id or a first column of words that tells the rows apart, or else a new column.
    fn make_id(&mut self, options: &ReadOptions) -> usize {
        let is_other = |(at, column): (usize, &Filling)| {
            let is_id = self.rows == 1 && lower_words(column.title()).ends_with(" id");
            let is_words = |text: &str| at == 0 && text.starts_with(char::is_alphabetic) && text.len() < 100;
            self.source.lists.iter().all(|(title, _)| title != column.title())
                && column.tells_rows_apart(|text| is_value(text, options) && (is_id || is_words(text)))
        };
        self.id(options).or_else(|| self.columns.iter().enumerate().position(is_other)).unwrap_or_else(|| {
            let thing = singular(&lower_words(&self.name));
            let mut column = Filling::new(self.unused(format!("{thing} number")));
            (0..self.rows).for_each(|row| column.set(row, &(row + 1).to_string()));
            self.source.primary_key = vec![column.title().to_owned()];
            self.columns.insert(0, column);
            0
        })
    }

    fn unused(&self, mut title: String) -> String {
        while self.columns.iter().any(|column| column.title() == title) {
            title.insert_str(0, "parent ");
        }
        title
    }
}

/// Names and joins the tables, and gives them to `file`. A table comes after its parent.
pub(super) fn finish(mut drafts: Vec<Draft>, file: &Reading) -> Result<(), String> {
    pass_over_empty_parents(&mut drafts);
    name(&mut drafts, file.options);
    choose_keys(&mut drafts, &file.options.keys)?;
    let mut ids = vec![None; drafts.len()];
    for parent in Vec::from_iter(drafts.iter().filter_map(|draft| Some(draft.parent.as_ref()?.0))) {
        ids[parent].get_or_insert_with(|| {
            let at = drafts[parent].make_id(file.options);
            drafts[parent].columns[at].title().to_owned()
        });
    }
    for at in 0..drafts.len() {
        let (earlier, [draft, ..]) = drafts.split_at_mut(at) else { continue };
        let Some((parent, owners)) = draft.parent.take() else { continue };
        let (id, parent) = (ids[parent].as_deref(), &earlier[parent]);
        let Some(id) = parent.columns.iter().find(|column| Some(column.title()) == id) else { continue };
        let mut column = Filling::new(draft.unused(singular(&lower_words(&parent.name))));
        owners.iter().enumerate().for_each(|(row, owner)| column.set(row, id.in_row(*owner as usize)));
        draft.source.foreign_keys.push(ForeignKey {
            columns: vec![column.title().to_owned()],
            table: parent.name.clone(),
            keys: vec![id.title().to_owned()],
        });
        draft.columns.push(column);
    }
    drafts.retain(Draft::has_values);
    let is_alone = drafts.len() == 1;
    for Draft { name, rows, columns, source, .. } in drafts {
        let place = if is_alone { String::new() } else { format!("table {name:?}: ") };
        file.add_grid(Grid::from_columns(
            Source { name, place, holds_records: true, ..source },
            rows,
            columns,
        ));
    }
    Ok(())
}

/// A table with no values of its own is left out, and hands its name and its parent to those under it.
fn pass_over_empty_parents(drafts: &mut [Draft]) {
    for at in 0..drafts.len() {
        let (earlier, [draft, ..]) = drafts.split_at_mut(at) else { continue };
        let Some((parent, owners)) = draft.parent.take_if(|(parent, _)| !earlier[*parent].has_values())
        else {
            continue;
        };
        if draft.name.is_empty() || envelope::is_wrapper(&draft.name) {
            draft.name = earlier[parent].name.clone();
        }
        let above = earlier[parent].parent.as_ref();
        draft.parent =
            above.map(|(table, rows)| (*table, owners.iter().map(|row| rows[*row as usize]).collect()));
    }
    drafts.iter_mut().filter(|draft| !draft.has_values()).for_each(|draft| draft.parent = None);
}

/// A table's name is what its rows are, so a file's name goes to its rows and not to the metadata around them.
fn name(drafts: &mut [Draft], options: &ReadOptions) {
    let is_child = |draft: &Draft| draft.parent.as_ref().is_some_and(|(parent, _)| *parent == 0);
    if let [root, others @ ..] = drafts
        && root.rows == 1
        && let Some(rows) = others.iter_mut().filter(|draft| is_child(draft)).find(|draft| {
            let is_unnamed = draft.name.is_empty() || envelope::is_wrapper(&draft.name);
            draft.name.eq_ignore_ascii_case(&root.name) || (is_unnamed && root.id(options).is_none())
        })
    {
        rows.name = std::mem::replace(&mut root.name, "metadata".to_owned());
    }
    let mut used = HashSet::new();
    for at in (0..drafts.len()).filter(|at| drafts[*at].has_values()).collect::<Vec<_>>() {
        let own = if drafts[at].name.is_empty() { "entries" } else { &drafts[at].name };
        let parent = drafts[at].parent.as_ref().map(|(parent, _)| &drafts[*parent].name);
        let longer = parent.map(|parent| format!("{} {own}", singular(&lower_words(parent))));
        let numbered = (2..).map(|number| format!("{own} {number}"));
        let mut names = [own.to_owned()].into_iter().chain(longer).chain(numbered);
        drafts[at].name = names.find(|name| used.insert(name.clone())).unwrap_or_default();
    }
}

/// The user's key names the rows of each table that has it, but not those of the tables within that one.
fn choose_keys(drafts: &mut [Draft], keys: &[String]) -> Result<(), String> {
    let mut unused: Vec<Vec<String>> = Vec::new();
    for draft in drafts.iter_mut() {
        let mut keys = draft.parent.as_ref().map_or(keys, |(parent, _)| &unused[*parent]).to_vec();
        let titles = draft.titles();
        if let Some(at) = header::position_of_any(&titles, &keys) {
            keys.retain(|key| lower_words(key) != lower_words(&titles[at]));
            draft.source.key = Some(titles[at].clone());
        }
        unused.push(keys);
    }
    let titles = Vec::from_iter(drafts.iter().flat_map(Draft::titles).take(100));
    if keys.is_empty() || titles.is_empty() || drafts.iter().any(|draft| draft.source.key.is_some()) {
        return Ok(());
    }
    Err(format!("the columns are {titles:?}, which lack {keys:?}"))
}

fn is_value(text: &str, options: &ReadOptions) -> bool {
    !matches!(&*text.to_lowercase(), "" | "none" | "na") && !means_no_value(text, options)
}

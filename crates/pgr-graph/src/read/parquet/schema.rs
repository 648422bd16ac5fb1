//! How columns nest, and how a record is put together from them.

use std::ops::Range;

use parquet::basic::{ConvertedType, LogicalType, Repetition, Type as Physical};
use parquet::schema::types::{SchemaDescriptor, Type};

use super::Fault;
use super::column::Column;
use crate::limits;
use crate::read::records::{Kind, Tape};

/// What pandas calls a frame's index if it has no name.
const UNNAMED_INDEX: &str = "__index_level_0__";

pub(super) struct Schema(Part);

struct Part {
    /// The definition level from which it is not null.
    definition: i16,
    /// The columns within it, of which there is at least one.
    columns: Range<usize>,
    form: Form,
}

enum Form {
    Value,
    /// A field without a key is passed over.
    Object(Vec<(Option<String>, Part)>),
    /// With the repetition level of its later items.
    List(i16, Box<Part>),
    /// The same for keys, which are the first column, and their values.
    Map(i16, Box<Part>),
}

/// Where in the schema a field is.
#[derive(Clone, Copy, Default)]
struct Place {
    definition: i16,
    repetition: i16,
}

impl Schema {
    pub(super) fn new(schema: &SchemaDescriptor) -> Result<Self, String> {
        if schema.num_columns() > limits::RECORD_COLUMNS {
            return Err(limits::too_many_columns());
        }
        Ok(Self(Part::content(schema.root_schema(), Place::default(), &mut 0)))
    }

    pub(super) fn put_record(&self, columns: &mut [Column], tape: &mut Tape) -> Result<(), Fault> {
        for column in columns.iter_mut() {
            if column.expect_levels()?.repetition != 0 {
                return Err(Fault::Damaged("its columns disagree on where a row starts".to_owned()));
            }
        }
        self.0.put(columns, tape)
    }
}

fn repetition(field: &Type) -> Repetition {
    let info = field.get_basic_info();
    if info.has_repetition() { info.repetition() } else { Repetition::REQUIRED }
}

fn fields(group: &Type) -> &[parquet::schema::types::TypePtr] {
    if group.is_group() { group.get_fields() } else { &[] }
}

impl Place {
    fn within(self, field: &Type) -> Self {
        Self {
            definition: self.definition + i16::from(repetition(field) != Repetition::REQUIRED),
            repetition: self.repetition + i16::from(repetition(field) == Repetition::REPEATED),
        }
    }
}

impl Part {
    /// `next` is the number of the field's first column.
    fn field(field: &Type, parent: Place, next: &mut usize) -> Self {
        let place = parent.within(field);
        let content = Self::content(field, place, next);
        if repetition(field) != Repetition::REPEATED {
            return content;
        }
        let columns = content.columns.clone();
        Self { definition: parent.definition, columns, form: Form::List(place.repetition, content.into()) }
    }

    /// One occurrence of a field.
    fn content(field: &Type, place: Place, next: &mut usize) -> Self {
        let (first, info) = (*next, field.get_basic_info());
        let is_list = info.converted_type() == ConvertedType::LIST
            || matches!(info.logical_type_ref(), Some(LogicalType::List));
        let is_map = matches!(info.converted_type(), ConvertedType::MAP | ConvertedType::MAP_KEY_VALUE)
            || matches!(info.logical_type_ref(), Some(LogicalType::Map));
        let form = match fields(field) {
            _ if field.is_primitive() => {
                *next += 1;
                Form::Value
            }
            [items] if (is_list || is_map) && repetition(items) == Repetition::REPEATED => {
                let inner = place.within(items);
                // Old writers have no group around a list's item.
                let is_item = items.name() == "array" || items.name().ends_with("_tuple");
                match fields(items) {
                    [key, value]
                        if is_map && key.is_primitive() && repetition(key) != Repetition::REPEATED =>
                    {
                        *next += 1;
                        let value = Self::field(value, inner, next);
                        Form::Map(inner.repetition, value.into())
                    }
                    [item] if !is_item => Form::List(inner.repetition, Self::field(item, inner, next).into()),
                    _ => Form::List(inner.repetition, Self::content(items, inner, next).into()),
                }
            }
            members => {
                let mut parts = Vec::new();
                for member in members {
                    let key = match member.name() {
                        UNNAMED_INDEX if member.is_primitive() => {
                            (member.get_physical_type() == Physical::BYTE_ARRAY || is_time(member))
                                .then(|| if is_time(member) { "date" } else { "name" })
                        }
                        name => Some(name),
                    };
                    let is_taken =
                        |key: &&str| *key != member.name() && members.iter().any(|own| own.name() == *key);
                    let key = key.map(|key| if is_taken(&key) { "index" } else { key });
                    parts.push((key.map(str::to_owned), Self::field(member, place, next)));
                }
                parts.retain(|(_, part)| !part.columns.is_empty());
                Form::Object(parts)
            }
        };
        Self { definition: place.definition, columns: first..*next, form }
    }

    fn put(&self, columns: &mut [Column], tape: &mut Tape) -> Result<(), Fault> {
        let Some(first) = columns.get_mut(self.columns.start).filter(|_| !self.columns.is_empty()) else {
            return tape.put(Kind::Null, "").map_err(Fault::Refused);
        };
        let definition = first.expect_levels()?.definition;
        let (node, mut count);
        match &self.form {
            Form::Value => return first.put(tape),
            Form::Object(parts) if definition >= self.definition => {
                (node, count) = (tape.open(Kind::Object).map_err(Fault::Refused)?, 0);
                for (key, part) in parts {
                    let start = tape.next();
                    tape.put_key(key.as_deref().unwrap_or_default());
                    part.put(columns, tape)?;
                    if key.is_some() { count += 1 } else { tape.rewind(start) }
                }
            }
            Form::List(level, item) | Form::Map(level, item) if definition > self.definition => {
                let is_map = matches!(self.form, Form::Map(..));
                (node, count) =
                    (tape.open(if is_map { Kind::Object } else { Kind::List }).map_err(Fault::Refused)?, 0);
                loop {
                    if is_map {
                        tape.put_key(columns[self.columns.start].spell()?.1);
                    }
                    item.put(columns, tape)?;
                    count += 1;
                    if columns[self.columns.start].levels()?.is_none_or(|next| next.repetition != *level) {
                        break;
                    }
                }
            }
            // Null or empty, which each column within it says once.
            _ => {
                columns[self.columns.clone()].iter_mut().try_for_each(|column| column.take().map(drop))?;
                return tape.put(Kind::Null, "").map_err(Fault::Refused);
            }
        }
        tape.close(node, count);
        Ok(())
    }
}

fn is_time(field: &Type) -> bool {
    matches!(field.get_basic_info().logical_type_ref(), Some(LogicalType::Date | LogicalType::Timestamp(_)))
}

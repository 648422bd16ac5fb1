//! How JSON schemas are derived from the types.

use schemars::Schema;
use schemars::generate::SchemaSettings;
use schemars::transform::transform_subschemas;
use serde_json::Value;

pub(crate) fn schema_settings() -> SchemaSettings {
    SchemaSettings::draft2020_12().with(|settings| settings.meta_schema = None).with_transform(tidy)
}

/// Takes out what only Rust would understand.
pub(crate) fn tidy(schema: &mut Schema) {
    schema.remove("format");
    schema.remove("title");
    if let Some(Value::String(text)) = schema.remove("description").filter(|text| text != "") {
        schema.insert("description".to_owned(), without_links(&text).into());
    }
    transform_subschemas(&mut tidy, schema);
}

/// "[`place`](Record::place)" becomes "`place`".
fn without_links(text: &str) -> String {
    let mut parts = text.split("](");
    let first = parts.next().into_iter();
    let words =
        String::from_iter(first.chain(parts.map(|part| part.split_once(')').map_or(part, |split| split.1))));
    words.replace("[`", "`").replace("`]", "`")
}

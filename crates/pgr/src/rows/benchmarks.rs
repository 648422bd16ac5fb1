//! The paper's benchmarks as their authors publish them, turned into pgr's rows.

use serde_json::{Value, json};

use super::Fields;

/// FactKG's tags and the paper's kinds. A claim has the first kind that it is tagged with.
const KINDS: [(&str, &str); 5] = [
    ("negation", "negation"),
    ("existence", "existence"),
    ("multi hop", "multi-hop"),
    ("multi claim", "conjunction"),
    ("num1", "one-hop"),
];

/// An entry of FactKG's pickles: a claim, and its `Label`, `Entity_set`, `Evidence` and `types`.
pub(super) fn factkg((claim, details): (Value, Value)) -> Result<Fields, String> {
    match details {
        Value::Object(details) if claim.is_string() && details.contains_key("Entity_set") => {
            let mut fields = Fields::from_iter([("claim".to_owned(), claim)]);
            fields.extend(details);
            Ok(renamed(fields))
        }
        _ => Err("not a FactKG claim with its \"Entity_set\"".into()),
    }
}

/// A JSON row. KG-GPT's call the text `question`, and tell a claim from a question by its `Label`.
pub(super) fn kg_gpt(mut fields: Fields) -> Fields {
    if !fields.contains_key("entity_set") || fields.contains_key("claim") {
        return fields;
    }
    match fields.get("Label") {
        Some(Value::Array(answers)) if answers.iter().all(Value::is_string) => {
            rename(&mut fields, "Label", "answers")
        }
        Some(_) => rename(&mut fields, "question", "claim"),
        None => fields.extend(fields.get("question").cloned().map(|text| ("claim".to_owned(), text))),
    }
    renamed(fields)
}

/// Whether a file that starts with this line is MetaQA's.
pub(super) fn is_metaqa(line: &str) -> bool {
    !line.starts_with('{') && line.split_once('\t').is_some_and(|(question, _)| question.contains(']'))
}

/// A line of MetaQA's `qa_*.txt`: the question, a tab, and the answers between bars.
pub(super) fn metaqa(line: &str) -> Result<Fields, String> {
    let (question, answers) =
        line.split_once('\t').ok_or("there is no tab between the question and its answers")?;
    let answers: Vec<&str> = answers.split('|').map(str::trim).collect();
    Ok(Fields::from_iter([("question".into(), json!(question.trim())), ("answers".into(), json!(answers))]))
}

fn renamed(mut fields: Fields) -> Fields {
    let names = [
        ("question_id", "id"),
        ("Entity_set", "entities"),
        ("entity_set", "entities"),
        ("Evidence", "paths"),
        ("Label", "label"),
    ];
    names.into_iter().for_each(|(theirs, ours)| rename(&mut fields, theirs, ours));
    if let Some(Value::Array(labels)) = fields.get("label")
        && let [label] = labels.as_slice()
    {
        fields["label"] = label.clone();
    }
    let tags = fields.get("types").and_then(Value::as_array).cloned().unwrap_or_default();
    if let Some((_, kind)) = KINDS.iter().find(|(tag, _)| tags.contains(&json!(tag))) {
        fields.entry("kind").or_insert(json!(kind));
    }
    if let Some(triples) = tags.iter().find_map(|tag| tag.as_str()?.strip_prefix("num")?.parse::<u64>().ok())
    {
        fields.entry("triples").or_insert(json!(triples));
    }
    fields
}

fn rename(fields: &mut Fields, from: &str, to: &str) {
    if let Some(value) = fields.shift_remove(from) {
        fields.entry(to).or_insert(value);
    }
}

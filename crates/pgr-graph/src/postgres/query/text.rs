//! Joins pieces of SQL, and leaves out those that are constant.

pub(in crate::postgres) const TRUE: &str = "TRUE";
pub(in crate::postgres) const FALSE: &str = "FALSE";

pub(in crate::postgres) fn always(holds: bool) -> String {
    if holds { TRUE } else { FALSE }.to_owned()
}

pub(in crate::postgres) fn not(part: &str) -> String {
    if [TRUE, FALSE].contains(&part) { always(part == FALSE) } else { format!("(NOT {part})") }
}

pub(in crate::postgres) fn all(parts: impl IntoIterator<Item = String>) -> String {
    joined(parts, true, " AND ")
}

pub(in crate::postgres) fn any(parts: impl IntoIterator<Item = String>) -> String {
    joined(parts, false, " OR ")
}

pub(in crate::postgres) fn exists(from: &str, condition: String) -> String {
    if condition == FALSE { condition } else { format!("EXISTS (SELECT 1 FROM {from} WHERE {condition})") }
}

fn joined(parts: impl IntoIterator<Item = String>, neutral: bool, word: &str) -> String {
    let mut kept: Vec<String> = Vec::new();
    for part in parts.into_iter().filter(|part| *part != always(neutral)) {
        if part == always(!neutral) || kept.iter().any(|other| *other == not(&part) || not(other) == part) {
            return always(!neutral);
        }
        if !kept.contains(&part) {
            kept.push(part);
        }
    }
    if kept.len() > 1 {
        format!("({})", kept.join(word))
    } else {
        kept.pop().unwrap_or_else(|| always(neutral))
    }
}

/// The text of an array, to be sent as a parameter.
pub(super) fn array<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> String {
    let quoted = |item: T| format!("\"{}\"", item.as_ref().replace('\\', "\\\\").replace('"', "\\\""));
    format!("{{{}}}", Vec::from_iter(items.into_iter().map(quoted)).join(","))
}

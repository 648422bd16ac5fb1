//! Rewrites a time of day on the text's own clock: "11 am", "9:30", "17:00".

use super::words::{Edit, Words, only};

/// Nothing, unless the claim and the data both give a time.
pub(super) fn rewrite(claimed: &[String], actual: &str, words: &Words<'_>) -> Option<Vec<Edit>> {
    let (claimed, (hour, minute)) = (claimed.iter().find_map(|own| clock(own))?, clock(actual)?);
    let rewritten = |first: usize| {
        let last = first + usize::from(matches!(words.lower(first + 1), "am" | "pm"));
        let old = words.text(first, last);
        let (figures, half) =
            old.split_at(old.find(|c: char| !c.is_ascii_digit() && c != ':').unwrap_or(old.len()));
        let written = clock(old)?;
        let minutes =
            if minute > 0 || figures.contains(':') { format!(":{minute:02}") } else { String::new() };
        let text = match half {
            _ if written != claimed && (!half.is_empty() || written != (claimed.0 % 12, claimed.1)) => {
                return None;
            }
            "" if figures.starts_with('0') => format!("{hour:02}{minutes}"),
            // "From 2:30" meant the afternoon.
            "" if written != claimed && hour > 12 => format!("{}{minutes}", hour - 12),
            "" => format!("{hour}{minutes}"),
            _ => {
                let letters = if hour < 12 { ["a", "A"] } else { ["p", "P"] };
                let half = half.replace(['a', 'p'], letters[0]).replace(['A', 'P'], letters[1]);
                format!("{}{minutes}{half}", (hour + 11) % 12 + 1)
            }
        };
        Some(words.edit(first, last, text))
    };
    only(words.own.clone().filter_map(rewritten)).ok().map(|edit| vec![edit])
}

/// The hour, from 0 to 24, and the minute.
fn clock(text: &str) -> Option<(u8, u8)> {
    let text = text.to_ascii_lowercase();
    let half = ["am", "pm"].iter().position(|half| text.ends_with(half));
    let figures = text[..text.len() - half.map_or(0, |_| 2)].trim();
    let (hour, minute) = figures.split_once(':').or(half.map(|_| (figures, "0")))?;
    let (hour, minute): (u8, u8) =
        (hour.parse().ok()?, minute.strip_suffix(":00").unwrap_or(minute).parse().ok()?);
    (hour <= 24 && minute < 60).then(|| (half.map_or(hour, |half| hour % 12 + 12 * half as u8), minute))
}

pub(crate) fn show(
    sentences: &[crate::sentence::Sentence],
    trees: &[&pgr_english::Tree],
    draft: &crate::logic::Draft,
    grounded: &crate::ground::Grounded,
) {
    if std::env::var("PGR_TRACE").is_err() {
        return;
    }
    if std::env::var("PGR_TRACE").unwrap() == "1" && trees.iter().any(|t| t.cost > 0.0) {
        return;
    }
    for (s, t) in sentences.iter().zip(trees) {
        let w = |i: usize| {
            if s.words[i].text.is_empty() {
                format!("N{}", s.words[i].mention.unwrap())
            } else {
                s.words[i].text.clone()
            }
        };
        eprintln!(
            "   T {}",
            t.arcs
                .iter()
                .enumerate()
                .filter(|(_, a)| !["punct", "det", "case"].contains(&a.relation.as_str()))
                .map(|(i, a)| format!(
                    "{}/{}/{}>{}",
                    w(i),
                    &a.tag[..a.tag.len().min(3)],
                    a.relation,
                    a.head.map_or(String::new(), w)
                ))
                .collect::<Vec<_>>()
                .join(" ")
        );
    }
    if std::env::var("PGR_TRACE").unwrap() != "1" {
        eprintln!(
            "   {} {:?}",
            grounded.loss,
            draft
                .formula
                .links()
                .map(|l| format!("{:?} {} {:?}", l.left, l.phrase, l.right))
                .collect::<Vec<_>>()
        );
    }
}
pub(crate) fn knob(name: &str, default: f32) -> f32 {
    static ON: std::sync::LazyLock<bool> = std::sync::LazyLock::new(|| std::env::var("K").is_ok());
    if !*ON {
        return default;
    }
    std::env::var(name).ok().and_then(|v| v.parse().ok()).unwrap_or(default)
}

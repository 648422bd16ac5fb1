// Shows an answer's score: the share of its facts that the data supports.

/** @type {Verdict[]} */
const WORST_FIRST = ["refuted", "error", "unknown", "supported"];

/**
 * A failure and an edited program have no findings, and count as one fact.
 * @param {Result} record
 */
function verdictsOf(record) {
  if (record.findings.length > 0) return record.findings.map((finding) => finding.verdict);
  return record.factual ? [record.verdict ?? "unknown"] : [];
}

/**
 * @param {Result[]} records
 * @param {(verdict: Verdict) => void} visitNext
 */
function scoreView(records, visitNext) {
  const verdicts = records.flatMap(verdictsOf);
  if (verdicts.length === 0) return html("header", { class: "score card" }, html("p", {}, "The text states no fact."));
  const count = (/** @type {Verdict} */ verdict) => verdicts.filter((other) => other === verdict).length;
  const present = WORST_FIRST.filter((verdict) => count(verdict) > 0);
  const [supported, all] = [count("supported"), verdicts.length];
  // One wrong fact among hundreds must not round to a perfect score.
  const percent = Math.min(Math.round((100 * supported) / all), supported < all ? 99 : 100);
  const bar = [...present].reverse().map((verdict) => {
    const stretch = html("span", { class: verdict });
    stretch.style.flexGrow = String(count(verdict));
    return stretch;
  });
  const tallies = present.map((verdict) => {
    const tally = button(
      "bare",
      () => visitNext(verdict),
      badge(verdict, `${count(verdict)} ${standingName(verdict)}`),
    );
    return fill(tally, { title: "Go to the next one" }, []);
  });
  const edits = records.filter((record) => record.isEdited).length;
  return html(
    "header",
    { class: "score card" },
    html("strong", {}, `${percent}%`),
    html(
      "p",
      {},
      `${supported} of ${all} ${all === 1 ? "fact" : "facts"} supported`,
      html("span", { class: "bar" }, ...bar),
    ),
    html("div", { class: "tally" }, ...tallies, edits > 0 && badge("edited", `with ${edits} edited`)),
  );
}

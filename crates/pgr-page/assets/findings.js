// Shows the facts of a claim one by one, and what the data has in place of a wrong one.

/** @param {Result} record */
function standing(record) {
  return record.factual ? (record.verdict ?? "unknown") : "filler";
}

/** @param {string} kind */
function standingName(kind) {
  return kind === "filler" ? "no fact" : kind;
}

/** @param {string | undefined} actual */
function correction(actual) {
  const lead = html("span", { class: "unseen" }, " the data has ");
  return actual !== undefined && html("ins", { class: "actual" }, lead, html("bdi", {}, actual));
}

/**
 * Bytes of a document, with each wrong fact marked and the data's value beside it.
 * @param {(start: number, end?: number) => string} slice
 * @param {Span} span
 * @param {Fault[]} faults
 */
function corrected(slice, [start, end], faults) {
  /** @type {Child[]} */
  const pieces = [];
  const placed = faults.flatMap(({ source, actual }) => (source ? [{ source, actual }] : []));
  let done = start;
  for (const { source, actual } of placed.sort((a, b) => a.source[0] - b.source[0])) {
    const [from, to] = source.map((at) => Math.min(Math.max(at, done), end));
    pieces.push(slice(done, from), html("mark", { class: "wrong" }, slice(from, to)), correction(actual));
    done = to;
  }
  return [...pieces, slice(done, end)];
}

/**
 * Each finding opens to its evidence and its program. A refuted one starts open.
 * @param {Finding[]} findings
 * @param {Actions} actions
 */
function findingsView(findings, actions) {
  const rows = findings.map(({ text, verdict, actual, reason, evidence, program }) =>
    html(
      "details",
      { class: `finding ${verdict}`, ...(verdict === "refuted" && { open: "" }) },
      html("summary", {}, badge(verdict), " ", html("bdi", {}, text), correction(actual)),
      reason && html("p", { class: "more" }, reason),
      evidence.length > 0 && factList(evidence, actions),
      html("pre", {}, code(program.trimEnd())),
    ),
  );
  return html("section", {}, html("header", {}, html("h2", {}, "Findings")), ...rows);
}

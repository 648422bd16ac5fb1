// Shows one record: the result, the marked claim, its findings, the rows, the proof, the program and the notes.

/** @param {Result} record */
function standing(record) {
  return record.factual ? (record.verdict ?? "unknown") : "filler";
}

/**
 * What the data has in place of wrong words.
 * @param {string | undefined} actual
 */
function correction(actual) {
  const lead = html("span", { class: "unseen" }, " the data has ");
  return actual !== undefined && html("ins", { class: "actual" }, lead, html("bdi", {}, actual));
}

/**
 * The claim, with its mentions, its unchecked words and its wrong ones marked, and a key to the marks.
 * @param {Result} record
 * @param {string} text
 * @param {Actions} actions
 */
function markedText(record, text, { showEntity }) {
  const { faults, unchecked } = record.drawing;
  const wrong = faults.map((fault) => fault.span);
  const spans = [...record.mentions.map((mention) => mention.span), ...wrong, ...unchecked];
  const cuts = [...new Set([0, ...spans.flat(), Infinity])].sort((a, b) => a - b);
  const slice = slicer(text);
  /** @type {Map<string, string>} */
  const key = new Map();
  const piece = (/** @type {number} */ start, /** @type {number} */ end) => {
    const covers = (/** @type {Span} */ [from, to]) => from <= start && start < to;
    const words = slice(start, end);
    const mention = record.mentions.find((mention) => covers(mention.span));
    const node = mention?.nodes[0];
    const [kind, meaning] = unchecked.some(covers)
      ? ["unchecked", "not checked"]
      : wrong.some(covers)
        ? ["wrong", "contradicted"]
        : node
          ? ["mention", "name or value"]
          : ["stranger", "not in the data"];
    if (kind === "stranger" && !mention) return words;
    key.set(kind, meaning);
    const mark = html("mark", { class: kind, title: node ? `${meaning}: ${node}` : meaning }, words);
    return node && showEntity ? pressable(mark, () => showEntity(node)) : mark;
  };
  const pieces = cuts.slice(1).flatMap((end, at) => {
    const ending = faults.filter((fault) => fault.span[1] === end);
    return [piece(cuts[at], end), ...ending.map((fault) => correction(fault.actual))];
  });
  const meanings = [...key].map(([kind, meaning]) => html("mark", { class: kind }, meaning));
  return [html("p", { class: "claim" }, ...pieces), html("p", { class: "key" }, ...meanings)];
}

/**
 * @param {string[]} answers
 * @param {Actions} actions
 */
function answersView(answers, actions) {
  const list = html("ul", { class: "answers" });
  const show = (/** @type {string} */ answer) => html("li", {}, entityLink(answer, actions));
  return html("div", {}, list, firstFew(list, answers, show, 24));
}

/**
 * @param {Result} record
 * @param {Actions} actions
 */
function summaryView(record, actions) {
  const { answers, verdict } = record;
  const text = record.claim ?? record.question;
  const kind = record.error ? "error" : answers?.length ? "answer" : standing(record);
  const words = answers && !record.error ? (["no answer", "answer"][answers.length] ?? "answers") : undefined;
  const isEntities = !verdict && !record.steps.some((step) => (step.count ?? step.value) !== undefined);
  const cause = record.error ?? record.reason;
  return html(
    "section",
    { class: `summary ${kind}` },
    html("h2", {}, badge(kind, words), record.line !== undefined && html("small", {}, `line ${record.line}`)),
    ...(text ? markedText(record, text, actions) : []),
    kind === "answer" && answersView(answers ?? [], isEntities ? actions : {}),
    cause && html("p", { class: "cause" }, html("strong", {}, "Why "), cause),
  );
}

/** @param {Actions} actions */
function editedNote({ edit }) {
  const undo = button("quiet", () => edit?.(null), "Undo the edit");
  const words = html("p", {}, "This is the result of an edited program. It is no verdict on the words.");
  return html("section", { class: "edited" }, badge("edited"), words, undo);
}

/**
 * Each finding opens to its own program.
 * @param {Finding[]} findings
 */
function findingsView(findings) {
  const rows = findings.map(({ text, verdict, actual, reason, program }) =>
    html(
      "details",
      { class: `finding ${verdict}` },
      html("summary", {}, badge(verdict), " ", html("bdi", {}, text), correction(actual)),
      reason && html("p", { class: "more" }, reason),
      html("pre", {}, code(program.trimEnd())),
    ),
  );
  return titled("findings", "Findings", false, ...rows);
}

/** @param {Result} record */
function notesView(record) {
  /** @type {[string, string[]][]} */
  const notes = [
    ["Not checked", record.unchecked.map((words) => `“${words}”`)],
    ["Assumed", record.assumed],
    ["Hint", record.hints ?? []],
  ];
  const rows = notes
    .filter(([, items]) => items.length > 0)
    .flatMap(([label, items]) => [html("dt", {}, label), ...items.map((item) => html("dd", {}, item))]);
  return rows.length > 0 && html("section", {}, html("dl", { class: "notes" }, ...rows));
}

/**
 * @param {Result} record
 * @param {Actions} actions
 */
function recordView(record, actions) {
  return html(
    "article",
    { class: "record card", tabindex: -1 },
    record.isEdited && editedNote(actions),
    summaryView(record, actions),
    record.findings.length > 1 && findingsView(record.findings),
    record.evidence.length > 0 && rowsView(record, actions),
    record.drawing.edges.length > 0 && proofView(record.drawing, actions),
    record.program && programView(record, actions),
    notesView(record),
  );
}

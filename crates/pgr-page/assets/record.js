// Shows one record: the result, the marked claim, the proof, the program and the notes.

/** @type {Record<string, keyof typeof SIGNS>} */
const RESULT_SIGNS = {
  supported: "tick",
  refuted: "cross",
  unknown: "query",
  error: "bang",
  answer: "arrow",
  true: "tick",
  false: "cross",
  skipped: "dash",
  filler: "dash",
};

/** A list shows this many items until it is opened. */
const LISTED = 6;

/**
 * @param {string} kind
 * @param {string} words
 */
function badge(kind, words = standingName(kind)) {
  return html("span", { class: `badge ${kind}` }, sign(RESULT_SIGNS[kind]), words);
}

/**
 * @param {string} spelling
 * @param {Actions} actions
 */
function entityLink(spelling, { showEntity }) {
  const name = html("bdi", { class: "entity" }, spelling);
  return showEntity ? pressable(name, () => showEntity(spelling)) : name;
}

/**
 * @template T
 * @param {string} kind
 * @param {T[]} items
 * @param {(item: T) => Child[]} show
 * @param {number} listed
 */
function list(kind, items, show, listed = LISTED) {
  const entry = (/** @type {T} */ item) => html("li", {}, ...show(item));
  const element = html("ul", { class: kind }, ...items.slice(0, listed).map(entry));
  const open = () => {
    rest.remove();
    for (const item of items.slice(listed)) element.append(entry(item));
    fill(element, { tabindex: -1 }, []).focus({ preventScroll: true });
  };
  const rest = html("li", { class: "rest" }, button("link", open, `${items.length - listed} more`));
  return fill(element, {}, [items.length > listed && rest]);
}

/**
 * @param {Fact[]} facts
 * @param {Actions} actions
 * @param {number} [listed]
 */
function factList(facts, actions, listed) {
  /** @type {(fact: Fact) => Child[]} */
  const show = ([head, relation, tail]) => [
    entityLink(head, actions),
    " ",
    html("span", { class: "relation" }, relation, sign("arrow")),
    " ",
    entityLink(tail, actions),
  ];
  return list("facts", facts, show, listed);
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
          : ["stranger", "not in the graph"];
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
 * @param {Result} record
 * @param {Actions} actions
 */
function summaryView(record, actions) {
  const { answers, verdict, drawing } = record;
  const text = record.claim ?? record.question;
  const kind = record.error ? "error" : answers?.length ? "answer" : standing(record);
  const words = answers && !record.error ? (["no answer", "answer"][answers.length] ?? "answers") : undefined;
  const isEntities = !verdict && !record.steps.some((step) => (step.count ?? step.value) !== undefined);
  const instead = drawing.faults.flatMap((fault) => fault.instead);
  const counts = drawing.faults.flatMap((fault) => fault.count ?? []);
  const cause = record.error ?? record.reason;
  return html(
    "section",
    { class: `summary ${kind}` },
    html(
      "h2",
      {},
      badge(kind, words),
      record.line !== undefined && html("small", {}, `line ${record.line}, column ${record.column}`),
    ),
    ...(text ? markedText(record, text, actions) : []),
    kind === "answer" && list("answers", answers ?? [], (it) => [entityLink(it, isEntities ? actions : {})], 24),
    cause && html("p", { class: "cause" }, html("strong", {}, "Why "), cause),
    instead.length > 0 &&
      record.findings.length < 2 &&
      html(
        "div",
        { class: "cause" },
        html("strong", {}, counts.length ? `The graph counts ${counts.join(" and ")}` : "The graph says"),
        factList(instead, actions),
      ),
  );
}

/** @param {string} line */
function code(line) {
  const tokens = line.split(/('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|#.*|\b(?:[A-Z]{3,}|None|and|or|not)\b)/);
  const kindOf = (/** @type {string} */ token) =>
    /^['"]/.test(token) ? "string" : token[0] === "#" ? "comment" : "word";
  return html(
    "code",
    {},
    ...tokens.map((token, at) => (at % 2 ? html("span", { class: kindOf(token) }, token) : token)),
  );
}

/**
 * @param {Result} record
 * @param {Actions} actions
 */
function stepList(record, actions) {
  const lines = record.program.split("\n").filter((line) => line.startsWith(" "));
  const rows = lines.map((line) => {
    const step = record.steps.find((step) => line.trim().startsWith(`${step.name} = `));
    if (!step) return html("li", {}, badge(record.verdict ?? "answer"), html("div", {}, code(line.trim())));
    const outcome = step.outcome ?? "skipped";
    const count = `${outcome === "true" ? "" : "≥ "}${step.count}`;
    const row = html(
      "li",
      {},
      step.count === undefined ? badge(outcome) : badge("answer", count),
      html(
        "div",
        {},
        code(line.trim()),
        step.value !== undefined && html("p", {}, "= ", html("strong", {}, step.value)),
        step.triples.length > 0 && factList(step.triples, actions),
        step.inferred && html("p", { class: "more" }, "Inferred from these stored facts:"),
        step.inferred && factList(groundsOf(step.inferred), actions),
        step.more && html("p", { class: "more" }, "The graph has more such facts."),
      ),
    );
    for (const type of ["pointerenter", "focusin"]) row.addEventListener(type, () => spotlight(row, step.name));
    for (const type of ["pointerleave", "focusout"]) row.addEventListener(type, () => spotlight(row, null));
    return row;
  });
  return html("ol", { class: "steps" }, ...rows);
}

/**
 * Dims the edges of every other step.
 * @param {Element} row
 * @param {string | null} step
 */
function spotlight(row, step) {
  const edges = [...(row.closest(".record")?.querySelectorAll(".edge") ?? [])];
  const own = edges.filter((edge) => edge.getAttribute("data-step") === step);
  for (const edge of edges) edge.classList.toggle("dimmed", own.length > 0 && !own.includes(edge));
}

/**
 * @param {string} program
 * @param {(program: string) => Promise<void>} run It fails if the program does.
 * @param {() => void} cancel
 */
function editor(program, run, cancel) {
  const rows = program.split("\n").length + 1;
  const source = html("textarea", { rows, spellcheck: "false", autocapitalize: "off", "aria-label": "Program" });
  source.value = program;
  const problem = html("p", { class: "problem", role: "alert" });
  const submit = () =>
    run(source.value).catch((/** @type {Error} */ error) => {
      problem.textContent = printable(error.message);
    });
  source.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) submit();
    if (event.key === "Escape") cancel();
  });
  const buttons = html("p", { class: "buttons" }, button("primary", submit, "Run"), button("quiet", cancel, "Cancel"));
  return html("div", { class: "editor" }, source, problem, buttons);
}

/**
 * @param {Result} record
 * @param {Actions} actions
 */
function programView(record, actions) {
  const body = html("div", {}, stepList(record, actions));
  const run = async (/** @type {string} */ program) => {
    const result = await actions.run?.(program);
    if (!result) return;
    const view = recordView(result, actions);
    body.closest(".record")?.replaceWith(view);
    view.focus();
  };
  const cancel = () => {
    body.replaceChildren(stepList(record, actions));
    edit.hidden = false;
    edit.focus();
  };
  const open = () => {
    body.replaceChildren(editor(record.program, run, cancel));
    edit.hidden = true;
    body.querySelector("textarea")?.focus();
  };
  const edit = button("quiet", open, "Edit");
  return html("section", {}, html("header", {}, html("h2", {}, "Program"), actions.run && edit), body);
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
 * @returns {HTMLElement}
 */
function recordView(record, actions) {
  return html(
    "article",
    { class: "record card", tabindex: -1 },
    summaryView(record, actions),
    record.findings.length > 1 && findingsView(record.findings, actions),
    record.drawing.edges.length > 0 && proofView(record.drawing, actions),
    record.program && programView(record, actions),
    notesView(record),
  );
}

/**
 * The stored facts behind a step's inferred ones, each once.
 * @param {{ grounds: Fact[] }[]} inferred
 */
function groundsOf(inferred) {
  const facts = inferred.flatMap(({ grounds }) => grounds);
  return [...new Map(facts.map((fact) => [JSON.stringify(fact), fact])).values()];
}

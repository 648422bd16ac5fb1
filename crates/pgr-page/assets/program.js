// Shows a record's program with each step's outcome, and lets it be edited.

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
  const unseen = firstSightings();
  const rows = lines.map((line) => {
    const step = record.steps.find((step) => line.trim().startsWith(`${step.name} = `));
    if (!step) return html("li", {}, badge(record.verdict ?? "answer"), html("div", {}, code(line.trim())));
    const outcome = step.outcome ?? "skipped";
    const count = `${outcome === "true" ? "" : "≥ "}${step.count}`;
    const facts = unseen(step.triples);
    const grounds = unseen(step.inferred?.flatMap((inference) => inference.grounds) ?? []);
    const row = html(
      "li",
      {},
      step.count === undefined ? badge(outcome) : badge("answer", count),
      html(
        "div",
        {},
        code(line.trim()),
        step.value !== undefined && html("p", {}, "= ", html("strong", {}, step.value)),
        facts.length > 0 && factList(facts, actions),
        grounds.length > 0 && html("p", { class: "more" }, "Inferred from these stored facts:"),
        grounds.length > 0 && factList(grounds, actions),
        step.more && html("p", { class: "more" }, "The data has more such facts."),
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
  const run = async (/** @type {string} */ program) => actions.edit?.(program);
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
  const edit = button("quiet", open, "Edit the program");
  // Beside an answer, the rows and the picture come first.
  const state = (record.span === undefined || record.isEdited) && { open: "" };
  const folded = html("details", { ...state }, html("summary", {}, "Program"), body, actions.edit && edit);
  return html("section", { class: "program" }, folded);
}

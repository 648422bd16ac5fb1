// Shows a checked answer: its score, its marked text and its corrected one, beside the record of the chosen sentence.

/** @type {Record<string, number>} */
const ARROW_STEPS = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 };

/**
 * Where the replaced values stand in the corrected text.
 * @param {Finding[]} findings
 * @returns {Sentence[]}
 */
function changesOf(findings) {
  const replacements = new Map(findings.flatMap(({ replacement: it }) => (it ? [[it.span[0], it]] : [])));
  let shift = 0;
  return [...replacements.values()]
    .sort((a, b) => a.span[0] - b.span[0])
    .map(({ span: [start, end], text }) => {
      const from = start + shift;
      shift += new TextEncoder().encode(text).length - (end - start);
      const span = /** @type {Span} */ ([from, end + shift]);
      return { span, marks: [{ span, kind: "changed" }] };
    });
}

/**
 * The corrected text, and the wrong facts that are still in it.
 * @param {Checked} checked
 */
function correctedView({ corrected, drawing, records }) {
  const wrong = records.flatMap((record) => record.findings).filter((finding) => finding.verdict === "refuted");
  if (!corrected || wrong.length === 0) return false;
  const copier = button("quiet", () => copy(corrected, copier), "Copy text");
  const text = drawing.corrected && markdownView(drawing.corrected, changesOf(wrong)).view;
  const [left, list] = [wrong.filter((finding) => finding.not_replaced), html("ul")];
  const reason = (/** @type {Finding} */ { text, not_replaced }) =>
    html("li", {}, html("bdi", { class: "wrong" }, text), ` is left as it is, because ${not_replaced}.`);
  const note = left.length > 0 && html("div", { class: "left" }, list, firstFew(list, left, reason));
  return html("div", { class: "card corrected" }, titled("", "Corrected text", text && copier, text, note));
}

/**
 * The view, and a way to choose its sentence. Without a valid one, the first of the worst is chosen.
 * @param {Checked} checked
 * @param {Actions} actions
 * @param {Result[]} records Those of `checked`, with any edits.
 */
function documentView(checked, actions, records = checked.records) {
  const { view: text, elements } = markdownView(checked.drawing.document, records.map(sentenceOf));
  const detail = html("div", { class: "detail", id: "detail" });
  const having = (/** @type {Verdict} */ verdict) =>
    records.flatMap((record, index) => (verdictsOf(record).includes(verdict) ? [index] : []));
  let chosen = -1;

  const choose = (/** @type {number} */ wanted) => {
    const index = wanted in records ? wanted : (WORST_FIRST.flatMap(having)[0] ?? 0);
    if (index === chosen || !(index in records)) return chosen;
    // Tab stops at the chosen sentence alone, and the arrows move among them.
    for (const [at, isChosen] of /** @type {const} */ ([
      [chosen, false],
      [index, true],
    ])) {
      const element = elements[at];
      if (element) fill(element, { "aria-current": String(isChosen), tabindex: isChosen ? 0 : -1 }, []);
    }
    chosen = index;
    detail.replaceChildren(recordView(records[index], actions));
    requestAnimationFrame(() => reveal(elements[index], text));
    return chosen;
  };
  const visit = (/** @type {number} */ index) => {
    choose(index);
    actions.chose?.(index);
    elements[index]?.focus({ preventScroll: true });
    detail.querySelector(".summary")?.scrollIntoView({ block: "nearest" });
  };
  const visitNext = (/** @type {Verdict} */ verdict) => {
    const indices = having(verdict);
    visit(indices.find((index) => index > chosen) ?? indices[0]);
  };

  elements.forEach((element, index) => {
    if (element)
      fill(
        pressable(element, () => visit(index)),
        { "aria-controls": "detail", tabindex: -1 },
        [],
      );
  });
  text.addEventListener("keydown", (event) => {
    const index = chosen + ARROW_STEPS[event.key];
    if (!(index in records) || event.altKey || event.metaKey || event.target === text) return;
    event.preventDefault();
    visit(index);
  });

  const marked = html("div", { class: "card source" }, titled("", "The answer", false, text));
  const view = html(
    "div",
    { class: "document" },
    scoreView(records, visitNext),
    marked,
    detail,
    correctedView(checked),
  );
  return { view, choose };
}

/**
 * Scrolls the text's box to a sentence, and a wide table to its row's wrong cell. The page stays where it is.
 * @param {HTMLElement | undefined} sentence
 * @param {HTMLElement} box
 */
function reveal(sentence, box) {
  const [inner, outer] = [sentence?.getBoundingClientRect(), box.getBoundingClientRect()];
  if (inner && (inner.top < outer.top || inner.bottom > outer.bottom)) {
    box.scrollTop += inner.top - outer.top - outer.height / 3;
  }
  const cell = sentence?.closest("tr")?.querySelector("td:has(.wrong)");
  cell?.closest(".sheet")?.scrollBy(Math.max(0, cell.getBoundingClientRect().right - outer.right + 8), 0);
}

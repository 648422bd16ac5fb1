// Shows Markdown from the server's tree, with each record's sentence and each of its facts marked in place.

/** @typedef {{span: Span, kind: string, actual?: string, last?: Element}} Mark */
/**
 * A stretch with marks in it. One that has a `kind` of verdict gets a sign and an element.
 * @typedef {{span: Span, marks: Mark[], kind?: string, isEdited?: boolean, element?: HTMLElement}} Sentence
 */

/**
 * Where marks overlap, the first is shown.
 * @param {Result} record
 * @returns {Sentence}
 */
function sentenceOf(record) {
  const { span = [0, 0], drawing, findings, isEdited } = record;
  const wrong = drawing.faults.flatMap(({ source, actual }) => (source ? { span: source, kind: "wrong", actual } : []));
  const spansOf = (/** @type {Verdict} */ verdict, /** @type {string} */ kind) =>
    findings.filter((finding) => finding.verdict === verdict).map(({ span }) => ({ span, kind }));
  const marks = [...wrong, ...spansOf("unknown", "unchecked"), ...spansOf("supported", "right")];
  return { span, marks, kind: standing(record), isEdited };
}

/**
 * @param {Span} a
 * @param {Span} b
 */
function overlap(a, b) {
  return a[0] < b[1] && b[0] < a[1];
}

/**
 * Cuts a run where its sentences and their marks begin and end. Text that the source spells otherwise stays whole.
 * @param {Run} run
 * @param {Sentence[]} sentences
 * @returns {Run[]}
 */
function piecesOf(run, sentences) {
  const [start, end] = run.span;
  if (new TextEncoder().encode(run.text).length !== end - start) return [run];
  const spans = sentences.flatMap(({ span, marks }) => [span, ...marks.map((mark) => mark.span)]);
  const cuts = [...new Set([start, end, ...spans.flat().filter((at) => start < at && at < end)])].sort((a, b) => a - b);
  const slice = slicer(run.text);
  return cuts.slice(1).map((to, at) => ({ ...run, text: slice(cuts[at] - start, to - start), span: [cuts[at], to] }));
}

/** @param {Sentence} sentence */
function signOf({ kind = "filler", isEdited }) {
  const name = html("span", { class: "unseen" }, `${isEdited ? "edited, " : ""}${standingName(kind)}: `);
  return html("span", { class: "signs" }, isEdited && sign("pen"), sign(RESULT_SIGNS[kind]), name);
}

/**
 * Puts the sign before a sentence's first word, so that no line can end between them.
 * @param {Sentence} sentence
 * @param {string} text
 */
function signed(sentence, text) {
  const [word] = text.match(/^\s*\S{0,12}/u) ?? [""];
  return [html("span", { class: "opening" }, signOf(sentence), word), text.slice(word.length)];
}

/**
 * The blocks, and for each sentence the element that stands for it.
 * @param {Part[]} parts
 * @param {Sentence[]} sentences In the order of the source.
 */
function markdownView(parts, sentences) {
  let next = 0;
  /** Spans are asked for in the order of the source too. */
  const within = (/** @type {Span} */ span) => {
    while (sentences[next]?.span[1] <= span[0]) next++;
    let end = next;
    while (sentences[end]?.span[0] < span[1]) end++;
    return sentences.slice(next, end);
  };

  /** @type {(parent: Element, piece: Run, sentence?: Sentence) => void} */
  const addPiece = (parent, { text, span, styles = [] }, sentence) => {
    const opens = sentence?.kind && !sentence.element;
    if (opens) sentence.element = parent.appendChild(html("span", { class: `sentence ${sentence.kind}` }));
    let holder = sentence?.element && sentence.element === parent.lastChild ? sentence.element : parent;
    const mark = sentence?.marks.find((mark) => overlap(mark.span, span));
    if (mark) {
      if (mark.last !== holder.lastChild) mark.last = holder.appendChild(html("mark", { class: mark.kind }));
      holder = mark.last;
    }
    for (const style of styles) holder = holder.appendChild(html(style));
    fill(holder, {}, opens && sentence.kind !== "filler" ? signed(sentence, text) : [text]);
  };

  /** A table's row is one sentence, whose sign has a cell of its own. */
  const rowView = (/** @type {Block} */ block) => {
    const [row, [sentence]] = [html("tr"), within(block.span)];
    const cell = row.appendChild(html("td", { class: "standing" }));
    if (sentence?.kind) {
      sentence.element = cell.appendChild(html("span", { class: "sentence" }, signOf(sentence)));
      row.className = sentence.kind;
      row.addEventListener(
        "click",
        ({ target }) => cell.contains(/** @type {Node} */ (target)) || sentence.element?.click(),
      );
    }
    return addParts(row, block.parts);
  };

  /** @type {(block: Block) => HTMLElement} */
  const blockView = (block) => {
    const { tag, start, align } = block;
    if (tag === "tr") return rowView(block);
    const element = html(tag, { ...(start !== undefined && { start }), ...(align && { class: align }) });
    addParts(element, block.parts);
    return tag === "table" ? html("div", { class: "sheet" }, element) : element;
  };

  /** @type {(parent: HTMLElement, parts: Part[]) => HTMLElement} */
  const addParts = (parent, parts) => {
    for (const part of parts) {
      if ("tag" in part) parent.append(blockView(part));
      else for (const piece of piecesOf(part, within(part.span))) addPiece(parent, piece, within(piece.span)[0]);
    }
    return parent;
  };

  const view = addParts(html("div", { class: "markdown" }), parts);
  for (const { last, actual } of sentences.flatMap((sentence) => sentence.marks)) last?.after(correction(actual) || "");
  return { view, elements: sentences.map((sentence) => sentence.element) };
}

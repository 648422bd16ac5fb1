// Shows a document with a verdict on each sentence, beside the record of the chosen one.

const WORST_FIRST = ["refuted", "error", "unknown", "supported", "filler"];

/**
 * @param {string} source
 * @param {Result[]} records
 * @param {Actions} actions
 */
function documentView(source, records, actions) {
  const detail = html("div", { class: "detail", id: "detail" });
  let chosen = -1;
  const choose = (/** @type {number} */ index) => {
    sentences[chosen]?.removeAttribute("aria-current");
    chosen = index;
    sentences[index].setAttribute("aria-current", "true");
    detail.replaceChildren(recordView(records[index], actions));
  };
  const visit = (/** @type {number} */ index) => {
    choose(index);
    sentences[index].scrollIntoView({ block: "nearest" });
    detail.firstElementChild?.firstElementChild?.scrollIntoView({ block: "nearest" });
  };

  const slice = slicer(source);
  const text = html("div", { class: "source" });
  let done = 0;
  const sentences = records.map((record, index) => {
    const [kind, [start, end]] = [standing(record), record.span ?? [0, 0]];
    const label = html("span", { class: "unseen" }, `${standingName(kind)}: `);
    const attributes = { class: `sentence ${kind}`, "aria-controls": "detail" };
    const words = corrected(slice, [start, end], record.drawing.faults);
    const sentence = html("span", attributes, sign(RESULT_SIGNS[kind]), label, ...words);
    fill(text, {}, [slice(done, start), pressable(sentence, () => visit(index))]);
    done = end;
    return sentence;
  });
  fill(text, {}, [slice(done).trimEnd()]);

  const groups = WORST_FIRST.map((verdict) => ({
    verdict,
    indices: records.flatMap((record, index) => (standing(record) === verdict ? [index] : [])),
  })).filter(({ indices }) => indices.length > 0);
  const tallies = groups.map(({ verdict, indices }) => {
    const next = () => visit(indices.find((index) => index > chosen) ?? indices[0]);
    const tally = button("bare", next, badge(verdict, `${indices.length} ${standingName(verdict)}`));
    return fill(tally, { title: "Go to the next one" }, []);
  });
  if (groups.length > 0) choose(groups[0].indices[0]);
  const header = html(
    "header",
    { class: "tally" },
    ...tallies,
    groups.length === 0 && "There is no sentence to check.",
  );
  return html("div", { class: "document" }, html("section", { class: "card" }, header, text), detail);
}

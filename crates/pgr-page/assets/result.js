// Fetches and shows the result that the address asks for, with the visitor's edits in place.

const resultBox = byId("result", HTMLElement);
const statusLine = byId("status", HTMLElement);
const shareButton = byId("share", HTMLButtonElement);

/** The replies for the text in hand, so that an edit or a step back does not check it again. */
let replies = { pending: /** @type {Map<string, Promise<any>>} */ (new Map()), aborter: new AbortController() };
/** What is on the page: the state that it was made from, and how to choose its sentence. */
let shown = { key: "", choose: (/** @type {number} */ _index) => -1 };
const isNewRequest = changeDetector();

function forgetReplies() {
  replies.aborter.abort();
  replies = { pending: new Map(), aborter: new AbortController() };
  shown = { key: "", choose: () => -1 };
}

/**
 * @template T
 * @param {Task | "run"} route
 * @param {object} body
 * @param {URLSearchParams} state
 * @returns {Promise<T>}
 */
function replyTo(route, body, state) {
  const [key, { pending, aborter }] = [JSON.stringify([route, body]), replies];
  const reply = pending.get(key) ?? callOnData(`${route}?drawing=true`, state, { body, signal: aborter.signal });
  pending.set(key, reply);
  reply.catch(() => pending.delete(key));
  return reply;
}

/**
 * The record, or the result of the program that the address has in its place.
 * @param {Result} record
 * @param {string} name The edit's name in the address.
 * @param {URLSearchParams} state
 * @returns {Promise<Result>}
 */
async function withEdit(record, name, state) {
  const program = state.get(name);
  if (!program) return record;
  /** @type {Result} */
  const run = await replyTo("run", { program }, state);
  const { claim, question, line, span } = record;
  return { ...run, claim, question, line, span, isEdited: true, drawing: { ...run.drawing, faults: [] } };
}

/** @type {Actions} */
const pageActions = {
  showEntity,
  chose: (index) => go({ sentence: index + 1 }, { replaces: true }),
  async edit(program) {
    if (program !== null) await replyTo("run", { program }, address());
    const sentence = shown.choose(Number(address().get("sentence")) - 1) + 1;
    go(sentence ? { sentence, [`program.${sentence}`]: program } : { program });
  },
};

/**
 * @param {URLSearchParams} state
 * @returns {Promise<{view: HTMLElement, choose?: (index: number) => number, said: string}>}
 */
async function resultView(state) {
  const task = taskIn(state);
  if (task === "check") {
    /** @type {Checked} */
    const checked = await replyTo(task, textsIn(state), state);
    const records = await Promise.all(checked.records.map((it, at) => withEdit(it, `program.${at + 1}`, state)));
    const made = documentView(checked, pageActions, records);
    return { ...made, said: made.view.querySelector(".score p")?.textContent ?? "" };
  }
  /** @type {Result} */
  const record = task
    ? await withEdit(await replyTo(task, textsIn(state), state), "program", state)
    : await replyTo("run", { program: state.get("program") }, state);
  const said = record.answers ? record.answers.slice(0, 5).join(", ") || "no answer" : (record.verdict ?? "");
  return { view: recordView(record, pageActions), said };
}

/** @param {Error} error */
function failureView({ message }) {
  const summary = html("section", { class: "summary error" }, badge("error"), html("p", { class: "cause" }, message));
  return { view: html("div", { class: "record card" }, summary), choose: undefined, said: message };
}

/** @param {URLSearchParams} state */
async function renderResult(state) {
  const request = [textsIn(state), dataKey(state)];
  if (isNewRequest(request)) forgetReplies();
  const key = JSON.stringify([request, [...state].filter(([name]) => name.startsWith("program"))]);
  const isAsked = Boolean(taskIn(state) ?? state.get("program"));
  shareButton.hidden = !isAsked || !isAddressWhole();
  if (key !== shown.key) {
    const hadFocus = resultBox.contains(document.activeElement);
    const turn = { key, choose: (/** @type {number} */ _index) => -1 };
    shown = turn;
    // The last verdict must not stand under another text.
    if (!isAsked) return resultBox.replaceChildren();
    if (replies.pending.size === 0) resultBox.replaceChildren(html("p", { class: "working card" }, "Checking…"));
    statusLine.textContent = "Checking…";
    const { view, choose, said } = await resultView(state).catch(failureView);
    if (shown !== turn) return;
    turn.choose = choose ?? turn.choose;
    resultBox.replaceChildren(view);
    statusLine.textContent = said;
    turn.choose(Number(address().get("sentence")) - 1);
    if (hadFocus) /** @type {HTMLElement | null} */ (resultBox.querySelector(".record"))?.focus();
  } else shown.choose(Number(state.get("sentence")) - 1);
}

shareButton.addEventListener("click", () => copy(location.href, shareButton));

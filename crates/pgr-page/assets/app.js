// The page: the form, the examples, and the address that shares what is shown.

/** @type {Record<Task, {field: string, action: string, placeholder: string}>} */
const TASKS = {
  verify: { field: "claim", action: "Verify", placeholder: "State something about the graph" },
  ask: { field: "question", action: "Ask", placeholder: "Ask something about the graph" },
  check: {
    field: "document",
    action: "Check",
    placeholder: "Paste plain text or Markdown, such as a chatbot’s answer",
  },
};

const form = byId("form", HTMLFormElement);
const textBox = byId("text", HTMLTextAreaElement);
const askedBox = byId("asked", HTMLInputElement);
const resultBox = byId("result", HTMLElement);
const statusLine = byId("status", HTMLElement);
const shareButton = byId("share", HTMLButtonElement);
let inFlight = new AbortController();

function currentTask() {
  return /** @type {Task} */ (new FormData(form).get("task"));
}

/** @param {Task} task */
function setTask(task) {
  byId(task, HTMLInputElement).checked = true;
  form.dataset.task = task;
  textBox.placeholder = TASKS[task].placeholder;
  textBox.setAttribute("aria-label", `Your ${TASKS[task].field}`);
  byId("submit", HTMLButtonElement).textContent = TASKS[task].action;
}

/**
 * A task's text under its field's name, with a document's question.
 * @param {Task} task
 * @param {string} text
 * @returns {Record<string, string>}
 */
function fieldsOf(task, text) {
  const question = task === "check" && askedBox.value.trim();
  return { [TASKS[task].field]: text, ...(question && { question }) };
}

/**
 * The text goes after the "#", which no server or proxy logs.
 * @param {Record<string, string>} state
 */
function remember(state) {
  const hash = `#${new URLSearchParams(state)}`;
  if (hash !== location.hash) history.pushState(null, "", hash);
}

/** @type {Actions} */
const pageActions = {
  showEntity,
  async run(program) {
    /** @type {Result} */
    const record = await call("run?drawing=true", { body: { program } });
    remember({ program });
    statusLine.textContent = announcement(record);
    return record;
  },
};

/** @param {Result} record */
function announcement(record) {
  return record.answers ? record.answers.slice(0, 5).join(", ") || "no answer" : (record.verdict ?? "");
}

/**
 * @param {Task | "run"} route
 * @param {string} text
 */
async function show(route, text) {
  inFlight.abort();
  inFlight = new AbortController();
  const { signal } = inFlight;
  resultBox.setAttribute("aria-busy", "true");
  statusLine.textContent = "Working…";
  const options = { body: route === "run" ? { program: text } : fieldsOf(route, text), signal };
  let [view, said] = [/** @type {HTMLElement | null} */ (null), ""];
  try {
    /** @type {Result & {records?: Result[]}} */
    const reply = await call(`${route}?drawing=true`, options);
    view = reply.records ? documentView(text, reply.records, pageActions) : recordView(reply, pageActions);
    said = reply.records ? `${reply.records.length} sentences checked` : announcement(reply);
  } catch (error) {
    said = error instanceof Error ? error.message : String(error);
    const summary = html("section", { class: "summary error" }, badge("error"), html("p", { class: "cause" }, said));
    view = html("div", { class: "record card" }, summary);
  }
  if (signal.aborted) return;
  resultBox.replaceChildren(view);
  resultBox.removeAttribute("aria-busy");
  statusLine.textContent = said;
  shareButton.hidden = false;
  shareButton.textContent = "Copy link";
}

/**
 * @param {Task} task
 * @param {string} text
 */
function submit(task, text) {
  setTask(task);
  textBox.value = text;
  remember(fieldsOf(task, text));
  show(task, text);
}

function followAddress() {
  const state = new URLSearchParams(location.hash.slice(1) || location.search);
  const task = /** @type {Task[]} */ (["verify", "check", "ask"]).find((task) => state.get(TASKS[task].field));
  const program = state.get("program");
  setTask(task ?? "verify");
  textBox.value = (task && state.get(TASKS[task].field)) ?? "";
  askedBox.value = (task === "check" && state.get("question")) || "";
  if (task) show(task, textBox.value);
  else if (program) show("run", program);
  else {
    inFlight.abort();
    resultBox.replaceChildren();
    resultBox.removeAttribute("aria-busy");
    shareButton.hidden = true;
  }
}

async function offerExamples() {
  /** @type {{examples: {task: Task, text: string}[]}} */
  const { examples } = await call("examples");
  const offers = examples.map(({ task, text }) => {
    const choose = () => {
      askedBox.value = "";
      submit(task, text);
    };
    return button("example", choose, task === "check" ? "A short document" : text);
  });
  if (offers.length > 0) byId("examples", HTMLElement).replaceChildren(html("span", {}, "Try"), ...offers);
}

form.addEventListener("change", () => setTask(currentTask()));
form.addEventListener("submit", (event) => {
  event.preventDefault();
  const [task, text] = [currentTask(), textBox.value];
  if (text.trim()) submit(task === "verify" && text.trim().endsWith("?") ? "ask" : task, text);
  else textBox.focus();
});
textBox.addEventListener("keydown", (event) => {
  const isLine = currentTask() !== "check" && !event.shiftKey;
  if (event.key !== "Enter" || event.isComposing || !(isLine || event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  form.requestSubmit();
});
textBox.addEventListener("paste", (event) => {
  if (event.clipboardData?.getData("text").trim().includes("\n")) setTask("check");
});
byId("search", HTMLFormElement).addEventListener("submit", (event) => {
  event.preventDefault();
  const name = byId("name", HTMLInputElement).value.trim();
  if (name) lookUp(name, false);
});
shareButton.addEventListener("click", async () => {
  // There is no clipboard for a page that came over plain HTTP from another machine.
  const copying = navigator.clipboard?.writeText(location.href) ?? Promise.reject();
  const words = await copying.then(
    () => "Copied",
    () => "Copy it from the address bar",
  );
  shareButton.textContent = words;
  statusLine.textContent = words;
});
byId("entity-dialog", HTMLDialogElement).addEventListener("click", ({ target }) => {
  if (target instanceof HTMLDialogElement) target.close();
});
addEventListener("popstate", followAddress);

followAddress();
// The form works without examples, and tells of a server that is down when it is used.
offerExamples().catch(() => {});

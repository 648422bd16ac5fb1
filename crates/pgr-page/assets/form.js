// The form in which a text is given, and the examples that fill it.

/** @type {Record<Task, {field: string, action: string, name: string, placeholder: string}>} */
const TASKS = {
  check: {
    field: "document",
    action: "Check",
    name: "The answer to check",
    placeholder: "Paste a chatbot’s answer, as Markdown or plain text",
  },
  verify: { field: "claim", action: "Verify", name: "Your claim", placeholder: "State something about the data" },
  ask: { field: "question", action: "Ask", name: "Your question", placeholder: "Ask something about the data" },
};

const QUESTION_WORD = /^(who|whom|whose|what|which|where|when|why|how|is|are|was|were|do|does|did|has|have|can)\b/i;

const form = byId("form", HTMLFormElement);
const textBox = byId("text", HTMLTextAreaElement);
const askedBox = byId("asked", HTMLInputElement);
const isNewText = changeDetector();

/** @param {URLSearchParams} state */
function taskIn(state) {
  return /** @type {Task[]} */ (["verify", "check", "ask"]).find((task) => state.get(TASKS[task].field));
}

/**
 * The body of the state's request: its text, with a document's question.
 * @param {URLSearchParams} state
 * @returns {Record<string, string>}
 */
function textsIn(state) {
  const task = taskIn(state);
  const fields = task === "check" ? ["document", "question"] : task ? [TASKS[task].field] : [];
  return Object.fromEntries([...state].filter(([name]) => fields.includes(name)));
}

function currentTask() {
  return /** @type {Task} */ (new FormData(form).get("task"));
}

/** @param {Task} task */
function setTask(task) {
  byId(task, HTMLInputElement).checked = true;
  form.dataset.task = task;
  fill(textBox, { placeholder: TASKS[task].placeholder, "aria-label": TASKS[task].name }, []);
  byId("submit", HTMLButtonElement).textContent = TASKS[task].action;
}

/**
 * Whether a text is one question. Without its mark it is told by its first word, unless it ends like a statement.
 * @param {string} text
 */
function isQuestion(text) {
  if (text.includes("\n")) return false;
  if (text.endsWith("?")) return currentTask() !== "check" || !/\p{Ll}{3}[.!?] |\d[.!?] /u.test(text);
  return QUESTION_WORD.test(text) && !/[.!]$/.test(text);
}

/**
 * Starts afresh with this text, on the same data.
 * @param {Task} task
 * @param {string} text
 * @param {string} question
 */
function submit(task, text, question = "") {
  forgetReplies();
  const texts = { [TASKS[task].field]: text, ...(task === "check" && { question }) };
  go({ ...texts, data: address().get("data") }, { from: new URLSearchParams() });
  fillForm(address());
}

/** @param {URLSearchParams} state */
function fillForm(state) {
  const task = taskIn(state);
  setTask(task ?? "check");
  textBox.value = (task && state.get(TASKS[task].field)) ?? "";
  askedBox.value = (task === "check" && state.get("question")) || "";
}

/**
 * What is being typed stays, until the address has another text. The examples are of the server's data.
 * @param {URLSearchParams} state
 */
function renderForm(state) {
  if (isNewText(textsIn(state))) fillForm(state);
  byId("examples", HTMLElement).classList.toggle("foreign", state.has("data"));
}

async function offerExamples() {
  /** @type {{examples: {task: Task, text: string, title?: string}[]}} */
  const { examples } = await call("examples");
  const offers = examples.map(({ task, text, title }) => button("example", () => submit(task, text), title ?? text));
  if (offers.length > 0) byId("examples", HTMLElement).replaceChildren(html("span", {}, "Try"), ...offers);
}

form.addEventListener("change", () => setTask(currentTask()));
form.addEventListener("submit", (event) => {
  event.preventDefault();
  const [text, question] = [textBox.value, currentTask() === "check" ? askedBox.value.trim() : ""];
  if (text.trim()) submit(!question && isQuestion(text.trim()) ? "ask" : currentTask(), text, question);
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

// Names the data in use, and takes a file of the visitor's own. The server keeps none: each request carries it.

/** @typedef {{name: string, content: string}} OwnFile */

const fileBox = byId("file", HTMLInputElement);
const dataProblem = byId("data-problem", HTMLElement);
/** @type {OwnFile | null} */
let ownFile = JSON.parse(sessionStorage.getItem("file") ?? "null");
let filesTaken = 0;
const isNewForName = changeDetector();

/**
 * Differs whenever the state's data does.
 * @param {URLSearchParams} state
 */
function dataKey(state) {
  return state.has("data") ? `${filesTaken} ${state.get("data")}` : "";
}

/**
 * Calls a route on the data that the state names.
 * @template T
 * @param {string} route
 * @param {URLSearchParams} state
 * @param {{body: object, signal?: AbortSignal}} options
 * @returns {Promise<T>}
 */
async function callOnData(route, state, { body, signal }) {
  const name = state.get("data");
  if (name === null) return call(route, { body, signal });
  if (ownFile?.name !== name)
    throw new Error(`This was checked against ${name}, which no link holds. Drop that file here.`);
  return call(route, { body: { ...body, data: ownFile }, signal });
}

/**
 * The served files may change, so the server is asked again with each new text.
 * @param {URLSearchParams} state
 */
async function renderData(state) {
  if (!isNewForName([dataKey(state), textsIn(state)])) return;
  const [name, own] = [byId("data-name", HTMLElement), state.get("data")];
  byId("data-back", HTMLButtonElement).hidden = own === null;
  dataProblem.textContent = "";
  if (own !== null) return name.replaceChildren(printable(own));
  const health = await /** @type {Promise<Health>} */ (call("health")).catch(() => null);
  if (!health || address().has("data")) return;
  name.replaceChildren(printable(health.data?.name ?? "no data yet"));
  name.title = health.data ? `Version ${health.data.version}` : "";
  if (health.data?.problem) dataProblem.textContent = printable(`An earlier version is in use: ${health.data.problem}`);
}

/**
 * A file's text, as a spreadsheet or an editor may have saved it.
 * @param {File} file
 */
async function textOf(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const marked = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.subarray(0, 2).join()];
  if (!marked && bytes.includes(0)) {
    throw new Error("it is not text. Save it as CSV or JSON, or give it to pgr serve --graph");
  }
  try {
    return new TextDecoder(marked ?? "utf-8", { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder(marked ?? "windows-1252").decode(bytes);
  }
}

/**
 * The data in use stays, unless the server can read the file.
 * @param {File[]} files
 */
async function takeFile([file, ...others]) {
  if (!file) return;
  dataProblem.textContent = "";
  try {
    if (others.length > 0) throw new Error("the page takes one file at a time");
    /** @type {Health} */
    const { limits } = await call("health");
    if (file.size > limits.data_bytes) {
      throw new Error(`it is past this server’s limit of ${limits.data_bytes.toLocaleString("en")} bytes`);
    }
    const data = { name: file.name, content: await textOf(file) };
    await call("schema", { body: { data } });
    [ownFile, filesTaken] = [data, filesTaken + 1];
  } catch (error) {
    dataProblem.textContent = printable(`${file.name} was not taken: ${/** @type {Error} */ (error).message}`);
    return;
  }
  try {
    sessionStorage.setItem("file", JSON.stringify(ownFile));
  } catch {
    // The file is too large to outlast a reload, and an earlier one must not come back in its place.
    sessionStorage.removeItem("file");
  }
  go({ data: file.name });
}

byId("data-own", HTMLButtonElement).addEventListener("click", () => fileBox.click());
byId("data-back", HTMLButtonElement).addEventListener("click", () => go({ data: null }));
fileBox.addEventListener("change", () => {
  takeFile([...(fileBox.files ?? [])]);
  fileBox.value = "";
});
addEventListener("dragover", (event) => {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.add("dropping");
});
addEventListener("dragleave", (event) => event.relatedTarget ?? document.body.classList.remove("dropping"));
addEventListener("drop", (event) => {
  document.body.classList.remove("dropping");
  if (!event.dataTransfer?.files.length) return;
  event.preventDefault();
  takeFile([...event.dataTransfer.files]);
});

// The dialog that shows one entity's facts, or the entities that match a name, a page at a time.

const FACTS_A_PAGE = 200;
const MATCHES_A_PAGE = 10;
const FACTS_OF_A_MATCH = 3;

const entityDialog = byId("entity-dialog", HTMLDialogElement);
const isNewLookUp = changeDetector();
let lookingUp = new AbortController();

/** @param {string} entity */
function showEntity(entity) {
  go({ entity, find: null, from: null });
}

/** @param {URLSearchParams} state */
async function renderDialog(state) {
  const [entity, find, from] = [state.get("entity"), state.get("find"), Number(state.get("from")) || 0];
  if (!isNewLookUp([entity, find, from, dataKey(state)])) return;
  lookingUp.abort();
  const name = entity ?? find;
  if (!name) return entityDialog.close();

  lookingUp = new AbortController();
  const { signal } = lookingUp;
  const [title, body] = [byId("entity-name", HTMLElement), byId("entity-facts", HTMLElement)];
  title.textContent = printable(name);
  body.replaceChildren(html("p", { class: "more" }, "Looking it up…"));
  if (!entityDialog.open) entityDialog.showModal();
  title.focus();

  const page = entity
    ? { exact: true, facts: FACTS_A_PAGE, facts_offset: from }
    : { limit: MATCHES_A_PAGE, offset: from, facts: FACTS_OF_A_MATCH };
  /** @type {Promise<{entities: Entity[], total: number}>} */
  const reply = callOnData("entities", state, { body: { name, ...page }, signal });
  const views = await reply.then(
    ({ entities, total }) => {
      if (total === 0) return [html("p", { class: "more" }, "The data has no entity of this name.")];
      if (entity) return entities.map((found) => entityView(found, from));
      return [pager("Matches", from, MATCHES_A_PAGE, total), ...entities.map(matchView)];
    },
    (/** @type {Error} */ error) => [html("p", { class: "problem" }, error.message)],
  );
  if (!signal.aborted) body.replaceChildren(html("div", {}, ...views));
}

/**
 * @param {string} what
 * @param {number} from
 * @param {number} size
 * @param {number} total
 */
function pager(what, from, size, total) {
  const [first, last, all] = [from + 1, Math.min(from + size, total), total].map((it) => it.toLocaleString("en"));
  return (
    (total > size || from > 0) &&
    html(
      "nav",
      { class: "pager", "aria-label": "Pages" },
      html("p", { class: "more" }, from < total ? `${what} ${first} to ${last} of ${all}` : `There are only ${all}.`),
      from > 0 && button("quiet", () => go({ from: Math.max(0, Math.min(from, total) - size) }), "Previous"),
      from + size < total && button("quiet", () => go({ from: from + size }), "Next"),
    )
  );
}

/** @param {Entity} entity */
function otherNames({ spelling, iri, names }) {
  const others = [...names.filter((name) => name !== spelling), ...(iri ? [iri] : [])];
  return others.length > 0 && html("p", { class: "more" }, others.join(" · "));
}

/**
 * @param {Entity} entity
 * @param {number} from
 */
function entityView(entity, from) {
  const facts = factList(entity.facts, { showEntity }, FACTS_A_PAGE);
  return html("section", {}, otherNames(entity), pager("Facts", from, FACTS_A_PAGE, entity.total), facts);
}

/** @param {Entity} entity */
function matchView(entity) {
  const { spelling, facts, total } = entity;
  const rest = total > FACTS_OF_A_MATCH && button("link", () => showEntity(spelling), "All its facts");
  const name = html("h3", {}, entityLink(spelling, { showEntity }));
  return html("section", {}, name, otherNames(entity), factList(facts, { showEntity }), rest);
}

entityDialog.addEventListener("click", ({ target }) => target === entityDialog && entityDialog.close());
entityDialog.addEventListener("close", () => {
  const state = address();
  const isInAddress = state.has("entity") || state.has("find");
  if (isInAddress && !entityDialog.open) go({ entity: null, find: null, from: null });
});
byId("search", HTMLFormElement).addEventListener("submit", (event) => {
  event.preventDefault();
  const find = byId("name", HTMLInputElement).value.trim();
  if (find) go({ find, entity: null, from: null });
});

// The dialog that shows an entity's facts.

const FACTS_ASKED = 200;
let lastLookUp = 0;

/**
 * @param {string} name
 * @param {boolean} isSpelling Whether only that very entity is wanted, and not those like it.
 */
async function lookUp(name, isSpelling) {
  const [dialog, body] = [byId("entity-dialog", HTMLDialogElement), byId("entity-facts", HTMLElement)];
  const turn = ++lastLookUp;
  const title = byId("entity-name", HTMLElement);
  title.textContent = printable(name);
  body.replaceChildren(html("p", { class: "more" }, "Looking it up…"));
  if (!dialog.open) dialog.showModal();
  title.focus();

  const query = new URLSearchParams({ name, facts: String(FACTS_ASKED) });
  /** @type {Promise<{entities: Entity[]}>} */
  const reply = call(`entities?${query}`);
  const shown = await reply.then(
    ({ entities }) => {
      const exact = entities.filter((entity) => entity.spelling === name);
      const wanted = isSpelling && exact.length > 0 ? exact : entities;
      const views = wanted.map((entity) => entityView(entity, wanted.length === 1, entity.spelling !== name));
      return views.length > 0 ? views : [html("p", { class: "more" }, "The graph has no entity of this name.")];
    },
    (/** @type {Error} */ error) => [html("p", { class: "problem" }, error.message)],
  );
  if (turn === lastLookUp) body.replaceChildren(...shown);
}

/** @param {string} spelling */
function showEntity(spelling) {
  lookUp(spelling, true);
}

/**
 * @param {Entity} entity
 * @param {boolean} isAlone
 * @param {boolean} needsName
 */
function entityView({ spelling, iri, names, facts, total }, isAlone, needsName) {
  const others = [...names.filter((name) => name !== spelling), ...(iri ? [iri] : [])];
  const count = `${facts.length < total ? `${facts.length} of ` : ""}${total.toLocaleString("en")}`;
  return html(
    "section",
    {},
    (needsName || !isAlone) && html("h3", {}, spelling),
    html("p", { class: "more" }, [`${count} ${total === 1 ? "fact" : "facts"}`, ...others].join(" · ")),
    factList(facts, { showEntity }, isAlone ? FACTS_ASKED : 4),
  );
}

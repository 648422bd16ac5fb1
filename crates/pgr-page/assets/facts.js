// Shows facts: as a list of triples, and as the rows of the data that they are cells of.

/** A list or a table shows this many items until it is opened. */
const LISTED = 6;

/**
 * @param {string} spelling
 * @param {Actions} actions
 */
function entityLink(spelling, { showEntity }) {
  const name = html("bdi", { class: "entity" }, spelling);
  return showEntity ? pressable(name, () => showEntity(spelling)) : name;
}

/**
 * Fills `parent` with the first items, and gives a button for the rest if there are any.
 * @template T
 * @param {HTMLElement} parent
 * @param {T[]} items
 * @param {(item: T) => HTMLElement} show
 * @param {number} listed
 */
function firstFew(parent, items, show, listed = LISTED) {
  parent.append(...items.slice(0, listed).map(show));
  const open = () => {
    rest.remove();
    for (const item of items.slice(listed)) parent.append(show(item));
    fill(parent, { tabindex: -1 }, []).focus({ preventScroll: true });
  };
  const rest = html("p", { class: "rest" }, button("link", open, `${items.length - listed} more`));
  return items.length > listed && rest;
}

/**
 * @param {Fact[]} facts
 * @param {Actions} actions
 * @param {number} [listed]
 */
function factList(facts, actions, listed) {
  const show = (/** @type {Fact} */ [head, relation, tail]) => {
    const arrow = html("span", { class: "relation" }, relation, sign("arrow"));
    return html("li", {}, entityLink(head, actions), " ", arrow, " ", entityLink(tail, actions));
  };
  const list = html("ul");
  return html("div", { class: "facts" }, list, firstFew(list, facts, show, listed));
}

/**
 * Gives the facts that it has not been given before.
 * @returns {(facts: Fact[]) => Fact[]}
 */
function firstSightings() {
  const seen = new Set();
  return (facts) => facts.filter((fact) => seen.size < seen.add(JSON.stringify(fact)).size);
}

/** @typedef {{columns: Set<string>, rows: Map<string, Map<string, string[]>>}} Sheet */

/**
 * A head is a row and a relation is a column. Heads that share a relation are rows of one table.
 * @param {Fact[]} facts
 */
function sheetsOf(facts) {
  /** @type {Sheet["rows"]} */
  const rows = new Map();
  for (const [head, relation, tail] of facts) {
    const cells = rows.get(head) ?? new Map();
    rows.set(head, cells.set(relation, [...(cells.get(relation) ?? []), tail]));
  }
  /** @type {Sheet[]} */
  const sheets = [];
  for (const [head, cells] of rows) {
    const relations = [...cells.keys()];
    const sheet = sheets.find(({ columns }) => relations.some((relation) => columns.has(relation)));
    if (!sheet) sheets.push({ columns: new Set(relations), rows: new Map([[head, cells]]) });
    for (const relation of relations) sheet?.columns.add(relation);
    sheet?.rows.set(head, cells);
  }
  return sheets;
}

/**
 * @param {Sheet} sheet
 * @param {(fact: Fact) => boolean} contradicts
 * @param {Actions} actions
 */
function sheetView({ columns, rows }, contradicts, actions) {
  // The column that names the rows would only repeat their names.
  const names = (/** @type {string} */ column) => [...rows].some(([head, cells]) => cells.get(column)?.[0] === head);
  const naming = [...columns].find(names);
  const shown = [...columns].filter((column) => column !== naming);
  const cell = (/** @type {string} */ head, /** @type {string} */ column) => {
    const tails = rows.get(head)?.get(column) ?? [];
    const isAgainst = tails.some((tail) => contradicts([head, column, tail]));
    const values = tails.map((tail) => html("div", {}, entityLink(tail, actions)));
    const note = isAgainst && html("span", { class: "unseen" }, " (contradicts the claim)");
    return html("td", isAgainst ? { class: "contradicting" } : {}, ...values, note);
  };
  const row = (/** @type {string} */ head) =>
    html("tr", {}, html("th", { scope: "row" }, entityLink(head, actions)), ...shown.map((it) => cell(head, it)));
  const titles = [naming ?? "Name", ...shown].map((title) => html("th", { scope: "col" }, title));
  const body = html("tbody");
  const table = html("table", {}, html("thead", {}, html("tr", {}, ...titles)), body);
  return html("div", { class: "sheet" }, table, firstFew(body, [...rows.keys()], row));
}

/**
 * The cells that a record rests on, in their rows.
 * @param {Result} record
 * @param {Actions} actions
 */
function rowsView({ evidence, drawing: { nodes, edges } }, actions) {
  const against = edges.filter((edge) => edge.role === "contradicting");
  /** @type {Fact[]} */
  const refuting = against.map((edge) => [nodes[edge.head].label, edge.label, nodes[edge.tail].label]);
  const keys = new Set(refuting.map((fact) => JSON.stringify(fact)));
  const sheets = sheetsOf(firstSightings()([...refuting, ...evidence]));
  const tables = sheets.map((sheet) => sheetView(sheet, (fact) => keys.has(JSON.stringify(fact)), actions));
  return titled("rows", "In the data", false, ...tables);
}

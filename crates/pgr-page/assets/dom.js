// Builds elements. Text from a claim or a graph only ever becomes a text node.

/** Controls and direction overrides, which could hide or reorder what a reader sees. */
const UNPRINTABLE = /[^\P{Cc}\n\r\t]|[\u202a-\u202e\u2066-\u2069]/gu;

/** @param {string} text */
function printable(text) {
  return text.replace(UNPRINTABLE, (character) => `\\u{${character.charCodeAt(0).toString(16)}}`);
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Record<string, string | number>} attributes
 * @param {Child[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  for (const child of children) if (child) element.append(typeof child === "string" ? printable(child) : child);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Record<string, string | number>} attributes
 * @param {Child[]} children
 */
function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} T
 * @param {T} tag
 * @param {Record<string, string | number>} attributes
 * @param {Child[]} children
 */
function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @param {string} kind
 * @param {() => void} act
 * @param {Child[]} children
 */
function button(kind, act, ...children) {
  const element = html("button", { type: "button", class: kind }, ...children);
  element.addEventListener("click", act);
  return element;
}

/**
 * A section of a record.
 * @param {string} kind
 * @param {string} title
 * @param {Child} beside What stands at the other end of the title's line.
 * @param {Child[]} children
 */
function titled(kind, title, beside, ...children) {
  return html("section", { class: kind }, html("header", {}, html("h2", {}, title), beside), ...children);
}

/**
 * Copies a text, and says so on the button that was pressed.
 * @param {string} text
 * @param {HTMLElement} pressed
 */
async function copy(text, pressed) {
  pressed.dataset.name ??= pressed.textContent;
  // There is no clipboard for a page that came over plain HTTP from another machine, but a selection can be copied.
  const copySelection = () => {
    const source = html("textarea", { class: "unseen" });
    source.value = text;
    pressed.after(source);
    source.select();
    const isCopied = document.execCommand("copy");
    source.remove();
    pressed.focus();
    return isCopied;
  };
  const isCopied = await (navigator.clipboard?.writeText(text) ?? Promise.reject()).then(() => true, copySelection);
  pressed.textContent = isCopied ? "Copied" : "The browser refused";
  setTimeout(() => pressed.replaceChildren(pressed.dataset.name ?? ""), 2000);
}

/**
 * Makes a button of what cannot be one: a shape, or words that must wrap with their line.
 * @template {HTMLElement | SVGElement} E
 * @param {E} element
 * @param {() => void} act
 */
function pressable(element, act) {
  element.addEventListener("click", act);
  element.addEventListener("keydown", (event) => {
    if (!(event instanceof KeyboardEvent && ["Enter", " "].includes(event.key))) return;
    event.preventDefault();
    act();
  });
  return fill(element, { role: "button", tabindex: 0 }, []);
}

/**
 * @template {HTMLElement} E
 * @param {string} id
 * @param {new () => E} type
 */
function byId(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`the page has no #${id}`);
  return element;
}

/**
 * Cuts a text at offsets in bytes of UTF-8, which is what records count.
 * @param {string} text
 */
function slicer(text) {
  const bytes = new TextEncoder().encode(text);
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  /** @type {(start: number, end?: number) => string} */
  const slice = (start, end) => decoder.decode(bytes.subarray(start, end));
  return slice;
}

/** Signs are drawn, so that they look the same whatever fonts there are. */
const SIGNS = {
  tick: "M3.5 8.5l3 3 6-7",
  cross: "M4 4l8 8M12 4l-8 8",
  query: "M5.3 5.6a2.7 2.7 0 1 1 4 2.4c-.9.5-1.3 1-1.3 1.9M8 13v.01",
  bang: "M8 3v6.5M8 13v.01",
  none: "M8 3.5a4.5 4.5 0 1 0 .01 0M13 3L3 13",
  dash: "M4 8h8",
  pen: "M3 13l.7-3 7-7 2.3 2.3-7 7z",
  arrow: "M3 8h10M9 4l4 4-4 4",
};

/** @param {keyof typeof SIGNS} name */
function sign(name) {
  const attributes = { class: "sign", viewBox: "0 0 16 16", width: 14, height: 14, "aria-hidden": "true" };
  return svg("svg", attributes, svg("path", { d: SIGNS[name] }));
}

/** @type {Record<string, keyof typeof SIGNS>} */
const RESULT_SIGNS = {
  supported: "tick",
  refuted: "cross",
  unknown: "query",
  error: "bang",
  answer: "arrow",
  true: "tick",
  false: "cross",
  skipped: "dash",
  filler: "dash",
  edited: "pen",
};

/**
 * @param {string} kind
 * @param {string} words
 */
function badge(kind, words = standingName(kind)) {
  return html("span", { class: `badge ${kind}` }, sign(RESULT_SIGNS[kind]), words);
}

/** @param {string} kind */
function standingName(kind) {
  return { filler: "no fact", error: "not checked" }[kind] ?? kind;
}

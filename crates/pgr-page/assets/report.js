// Starts a self-contained report or view, from the records in the file.

{
  /** @type {{title: string, document: string | null, records: Result[]}} */
  const data = JSON.parse(byId("data", HTMLScriptElement).text);
  const root = byId("report", HTMLElement);
  if (data.document === null) root.replaceChildren(recordView(data.records[0], {}));
  else root.replaceChildren(html("h1", {}, data.title), documentView(data.document, data.records, {}));

  // In a notebook, the frame around the view takes the height of what it shows.
  const frame = /** @type {HTMLElement | null} */ (window.frameElement);
  if (window.parent !== window) root.classList.add("framed");
  const fit = () => frame?.style.setProperty("height", `${Math.ceil(root.getBoundingClientRect().height) + 1}px`);
  new ResizeObserver(fit).observe(root);
}

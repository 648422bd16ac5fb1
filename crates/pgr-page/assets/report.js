// Starts a self-contained report or view, from the records in the file.

{
  /** @type {{title: string} & (Checked | {records: Result[]})} */
  const data = JSON.parse(byId("data", HTMLScriptElement).text);
  const root = byId("report", HTMLElement);
  if ("drawing" in data) {
    const { view, choose } = documentView(data, {});
    root.replaceChildren(html("h1", {}, data.title), view);
    choose(-1);
  } else root.replaceChildren(recordView(data.records[0], {}));

  // In a notebook, the frame around the view takes the height of what it shows.
  const frame = /** @type {HTMLElement | null} */ (window.frameElement);
  if (window.parent !== window) root.classList.add("framed");
  const fit = () => frame?.style.setProperty("height", `${Math.ceil(root.getBoundingClientRect().height) + 1}px`);
  new ResizeObserver(fit).observe(root);
}

// Draws a proof as a graph. Each role has its own line and sign, besides its colour.

/** @type {Record<Role, {words: string, sign?: keyof typeof SIGNS, rank: number}>} */
const ROLES = {
  supporting: { words: "supports", sign: "tick", rank: 1 },
  contradicting: { words: "contradicts", sign: "cross", rank: 0 },
  missing: { words: "missing", sign: "none", rank: 0 },
  related: { words: "settles nothing", rank: 2 },
  compared: { words: "comparison", rank: 0 },
};

/** More edges than this are drawn only on request, and more than the second number never. */
const EDGES_AT_FIRST = 24;
const EDGES_AT_MOST = 300;
/** Below this scale a drawing scrolls instead of shrinking. */
const LEAST_SCALE = 0.72;

const ruler = document.createElement("canvas").getContext("2d");

/**
 * What a label shows, and its width.
 * @param {{label: string, short?: string}} labelled
 * @param {string} font
 */
function measured({ label, short }, font) {
  const shown = printable(short ?? label);
  if (ruler) ruler.font = `${font} ${getComputedStyle(document.body).fontFamily}`;
  return { shown, width: Math.ceil(ruler?.measureText(shown).width ?? shown.length * 8) };
}

/**
 * @param {Drawing} drawing
 * @param {Edge[]} edges
 * @param {"LR" | "TB"} rankdir
 * @param {number} room
 */
function layOut(drawing, edges, rankdir, room) {
  const graph = new dagre.graphlib.Graph({ multigraph: true });
  const ranksep = room < 480 ? 40 : 84;
  const gaps = rankdir === "LR" ? { ranksep, nodesep: 24, edgesep: 18 } : { ranksep: 64, nodesep: 14, edgesep: 10 };
  graph.setGraph({ rankdir, ...gaps, marginx: 6, marginy: 6 });
  edges.forEach((edge, index) => {
    for (const end of [edge.head, edge.tail]) {
      const { shown, width } = measured(drawing.nodes[end], "600 15px");
      graph.setNode(`n${end}`, { shown, width: Math.max(width + 28, 40), height: 40 });
    }
    const { shown, width } = measured(edge, "500 13px");
    const label = { shown, width: width + (ROLES[edge.role].sign ? 38 : 20), height: 24, labelpos: "c" };
    graph.setEdge(`n${edge.head}`, `n${edge.tail}`, label, `e${index}`);
  });
  dagre.layout(graph);
  const { width = 0, height = 0 } = graph.graph();
  return { graph, width, height, isAcross: rankdir === "LR" };
}

/**
 * A line through the points, level at each, with an arrow at its end.
 * @param {Point[]} points
 * @param {boolean} isAcross
 */
function arrow(points, isAcross) {
  const [tip, before] = [points[points.length - 1], points[points.length - 2]];
  const angle = isAcross ? (tip.x < before.x ? 180 : 0) : tip.y < before.y ? -90 : 90;
  const end = { x: tip.x - 9 * Math.cos((angle * Math.PI) / 180), y: tip.y - 9 * Math.sin((angle * Math.PI) / 180) };
  const curves = [...points.slice(1, -1), end].map((to, at) => {
    const from = points[at];
    const [x, y] = [(from.x + to.x) / 2, (from.y + to.y) / 2];
    return isAcross ? `C${x} ${from.y} ${x} ${to.y} ${to.x} ${to.y}` : `C${from.x} ${y} ${to.x} ${y} ${to.x} ${to.y}`;
  });
  const d = `M${points[0].x} ${points[0].y}${curves.join("")}`;
  const transform = `translate(${tip.x} ${tip.y}) rotate(${angle})`;
  return [
    svg("path", { class: "line", d }),
    svg("path", { class: "core", d }),
    svg("path", { class: "tip", d: "M-1 0l-9 -5v10z", transform }),
  ];
}

/** @typedef {Point & {width: number, height: number, shown: string}} Box */

/**
 * The middle of the side of `box` that faces `toward`, shifted a little its way so that edges stay apart.
 * @param {Box} box
 * @param {Point} toward
 * @param {boolean} isAcross
 */
function port(box, toward, isAcross) {
  const [dx, dy] = [toward.x - box.x, toward.y - box.y];
  /** @type {(distance: number, size: number) => number} */
  const shift = (distance, size) => Math.max(10 - size / 2, Math.min(size / 2 - 10, distance / 4));
  return isAcross
    ? { x: box.x + (Math.sign(dx) * box.width) / 2, y: box.y + shift(dy, box.height) }
    : { x: box.x + shift(dx, box.width), y: box.y + (Math.sign(dy) * box.height) / 2 };
}

/**
 * @param {Box} box
 * @param {number} rx
 */
function rectangle({ x, y, width, height }, rx) {
  return svg("rect", { x: x - width / 2, y: y - height / 2, width, height, rx });
}

/**
 * @param {Edge} edge
 * @param {Box[]} ends
 * @param {Box & {points: Point[]}} label
 * @param {boolean} isAcross
 */
function edgeLine(edge, [head, tail], label, isAcross) {
  const bends = edge.head === edge.tail ? [label] : label.points.slice(1, -1);
  const [first, last] = [bends[0] ?? tail, bends[bends.length - 1] ?? head];
  // A loop leaves by the side, across the flow of the other edges.
  const flow = edge.head === edge.tail ? !isAcross : isAcross;
  // The line runs level through its label, from one end of it to the other.
  const way = Math.sign(flow ? tail.x - head.x : tail.y - head.y);
  const through = bends.flatMap((bend) =>
    bend.x === label.x && bend.y === label.y
      ? [-way, way].map((side) => ({
          x: bend.x + (flow ? (side * label.width) / 2 : 0),
          y: bend.y + (flow ? 0 : (side * label.height) / 2),
        }))
      : [bend],
  );
  return arrow([port(head, first, flow), ...through, port(tail, last, flow)], flow);
}

/**
 * @param {Drawing} drawing
 * @param {Edge[]} edges
 * @param {number} room
 * @param {Actions} actions
 */
function picture(drawing, edges, room, actions) {
  let layout = layOut(drawing, edges, "LR", room);
  if (layout.width > room) {
    const upright = layOut(drawing, edges, "TB", room);
    if (upright.width < layout.width) layout = upright;
  }
  const { graph, width, height, isAcross } = layout;
  const scale = Math.max(LEAST_SCALE, Math.min(1, room / width));
  const size = { viewBox: `0 0 ${width} ${height}`, width: width * scale, height: height * scale };
  const root = svg("svg", { ...size, role: "group", "aria-label": "The proof as a graph" });

  // Labels come after all the lines, so that no line crosses out another's label.
  const labels = edges.map((edge, index) => {
    const label = graph.edge(`n${edge.head}`, `n${edge.tail}`, `e${index}`);
    const ends = [edge.head, edge.tail].map((end) => graph.node(`n${end}`));
    const attributes = { class: `edge ${edge.role}`, "data-step": edge.step };
    root.append(svg("g", attributes, ...edgeLine(edge, ends, label, isAcross)));
    const { sign: name, words } = ROLES[edge.role];
    const [head, tail] = [edge.head, edge.tail].map((end) => drawing.nodes[end].label);
    return svg(
      "g",
      { ...attributes, role: "img" },
      svg("title", {}, `${words}: ${head}, ${edge.label}, ${tail}`),
      rectangle(label, 12),
      name && fill(sign(name), { x: label.x - label.width / 2 + 8, y: label.y - 7 }, []),
      svg("text", { x: label.x + (name ? 8 : 0), y: label.y }, label.shown),
    );
  });
  root.append(...labels);

  drawing.nodes.forEach(({ label, found }, index) => {
    if (!graph.hasNode(`n${index}`)) return;
    const box = graph.node(`n${index}`);
    const isSought = !found && label === "?";
    const text = svg("text", { x: box.x, y: box.y }, box.shown);
    const title = svg("title", {}, isSought ? "something that was looked for" : label);
    const node = svg("g", { class: isSought ? "node sought" : "node" }, title, rectangle(box, 10), text);
    const show = actions.showEntity;
    root.append(show && found ? pressable(node, () => show(label)) : node);
  });
  return root;
}

/** @param {Edge[]} edges */
function legend(edges) {
  const used = Object.entries(ROLES).filter(([role]) => edges.some((edge) => edge.role === role));
  const points = [2, 44].map((x) => ({ x, y: 8 }));
  const entries = used.map(([role, { words, sign: name }]) => {
    const sample = svg("svg", { width: 46, height: 16, "aria-hidden": "true" }, ...arrow(points, true));
    return html("li", { class: role }, sample, name && sign(name), words);
  });
  return html("ul", { class: "legend", "aria-label": "Key" }, ...entries);
}

/**
 * The proof, drawn anew whenever its width changes.
 * @param {Drawing} drawing
 * @param {Actions} actions
 */
function proofView(drawing, actions) {
  const all = drawing.edges;
  const ranked = [...all].sort((a, b) => ROLES[a.role].rank - ROLES[b.role].rank);
  const canvas = html("div", { class: "canvas" });
  const more = html("p", { class: "more" });
  let [most, room] = [EDGES_AT_FIRST, 0];
  const draw = () => {
    const chosen = new Set(ranked.slice(0, most));
    const edges = all.filter((edge) => chosen.has(edge));
    canvas.replaceChildren(picture(drawing, edges, room, actions));
    more.replaceChildren(edges.length < all.length ? `${edges.length} of ${all.length} edges are drawn. ` : "");
    if (edges.length < Math.min(all.length, EDGES_AT_MOST)) more.append(button("link", drawMore, "Draw more"));
  };
  const drawMore = () => {
    most = EDGES_AT_MOST;
    draw();
  };
  new ResizeObserver(([{ contentRect }]) => {
    if (contentRect.width === room || contentRect.width === 0) return;
    room = contentRect.width;
    requestAnimationFrame(draw);
  }).observe(canvas);
  return titled("proof", "Proof", legend(all), canvas, more);
}

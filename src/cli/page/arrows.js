// What is drawn over the tree for this frame: where notifications went, and what caused interrupts.
import { tag } from "./card.js";
import { byId, svg } from "./dom.js";
import { explainInterrupt } from "./words.js";

/** @typedef {import("./data.js").Line} Line */
/** @typedef {import("./layout.js").Layout} Layout */
/** @typedef {{ x: number, y: number }} Point */

const MOST_ARROWS = 24; // More would hide the tree. Stepping by event shows each in turn.
const BESIDE = 6;

/**
 * @param {Point} tip
 * @param {Point} from Any point behind it.
 */
function arrowhead(tip, from) {
  const angle = Math.round((Math.atan2(tip.y - from.y, tip.x - from.x) * 180) / Math.PI);
  const transform = `translate(${tip.x} ${tip.y}) rotate(${angle})`;
  return svg("path", { class: "head", d: "M1 0-9 5v-10z", transform });
}

/**
 * The way up from some nodes to those that heard of them.
 * @param {Line[]} lines
 * @param {Layout} layout
 */
function drawNotifications(lines, layout) {
  const { tree, across } = layout;
  /** @type {Set<number>} */
  const climbed = new Set();
  /** @type {Set<number>} */
  const hearers = new Set();
  for (const { node = 0, to = [] } of lines) {
    const from = tree.shownAs(node);
    for (let below = from; below > (to.at(-1) ?? node); below = tree.parents[below])
      climbed.add(below);
    for (const hearer of to) if (hearer < from) hearers.add(tree.shownAs(hearer));
  }
  const d = [...climbed].map((node) => layout.edge(node, BESIDE)).join("");
  const marks = [...hearers].flatMap((hearer) => {
    const { x, y } = layout.outlet(hearer, BESIDE);
    const box = layout.box(hearer);
    return across
      ? [
          arrowhead({ x, y }, { x: x + 1, y }),
          tag("notify", "notified", x - 4, y + box.height / 2 - 3, 1),
        ]
      : [arrowhead({ x, y }, { x, y: y + 1 }), tag("notify", "notified", x + 10, y + 3, 0)];
  });
  return [svg("path", { class: "arrow", d }), svg("g", { class: "notify" }, ...marks)];
}

/**
 * A curve between the sides of two nodes, which keeps off the lines of the tree.
 * @param {number} by
 * @param {number} node
 * @param {Layout} layout
 */
function drawCause(by, node, layout) {
  const [axis, extent] = /** @type {["y", "height"] | ["x", "width"]} */ (
    layout.across ? ["y", "height"] : ["x", "width"]
  );
  /** @param {number} end */
  const middle = (end) => {
    const { x, y, width, height } = layout.box(end);
    return { x: x + width / 2, y: y + height / 2 };
  };
  /** @type {(point: Point, distance: number) => Point} */
  const aside = (point, distance) => ({ ...point, [axis]: point[axis] + distance });
  const halves = [by, node].map((end) => layout.box(end)[extent] / 2);
  const apart = middle(node)[axis] - middle(by)[axis];
  const way = apart < 0 ? -1 : 1;
  // The sides face each other if there is room between them. If not, the curve goes round.
  const arrival = Math.abs(apart) > halves[0] + halves[1] + 10 ? -way : way;
  const start = aside(middle(by), way * halves[0]);
  const end = aside(middle(node), arrival * (halves[1] + 3));
  const reach = arrival === way ? 48 : Math.max(Math.abs(end[axis] - start[axis]) / 2, 20);
  const [first, second] = [aside(start, way * reach), aside(end, arrival * reach)];
  // Between nodes of one level it arches, to pass over any that lie between.
  if (layout.tree.depths[by] === layout.tree.depths[node])
    for (const point of [first, second])
      point[layout.across ? "x" : "y"] -= Math.min(reach * 0.6, layout.across ? 150 : 64);
  const points = [first, second, end].map(({ x, y }) => `${x} ${y}`);
  return [
    svg("circle", { class: "head", cx: start.x, cy: start.y, r: 4 }),
    svg("path", { class: "arrow", d: `M${start.x} ${start.y}C${points.join(" ")}` }),
    arrowhead(end, second),
  ];
}

/**
 * @param {Line} line
 * @param {Layout} layout
 */
function drawInterrupt(line, layout) {
  const { tree } = layout;
  const node = tree.shownAs(line.node ?? 0);
  const by = line.by === undefined ? node : tree.shownAs(line.by);
  const { x, y } = layout.outlet(node);
  const [cause] = explainInterrupt(line, tree);
  const clear = tree.folded.has(node) ? 1 : 0;
  const label = layout.across
    ? tag("interrupted", cause, x + 8 + 32 * clear, y, 0)
    : tag("interrupted", cause, x, y + 13 + 9 * clear);
  // The arrow points at the top of the branch that was cut off.
  let top = node;
  const isCutOff = (/** @type {number} */ above) => above > by || tree.ends[above] <= by;
  while (top > 0 && isCutOff(tree.parents[top])) top = tree.parents[top];
  const curve = by === node ? [] : drawCause(by, top, layout);
  return svg("g", { class: "cause interrupted" }, ...curve, label);
}

/** @param {import("./scene.js").Scene} scene */
function arrowLines(scene) {
  const { story, stage } = scene;
  return scene
    .recent(story.arrows, MOST_ARROWS)
    .filter((moment) => story.stages.at(moment) === stage)
    .map((moment) => story.line(moment));
}

/**
 * @param {import("./scene.js").Scene | undefined} scene
 * @param {Layout} layout
 */
export function drawArrows(scene, layout) {
  const lines = scene ? arrowLines(scene) : [];
  const notifications = lines.filter(({ event }) => event === "notify");
  const interrupts = new Map(
    lines
      .filter(({ event }) => event === "interrupt")
      .map((line) => [layout.tree.shownAs(line.node ?? 0), line]),
  );
  const [path, marks] = drawNotifications(notifications, layout);
  byId("notifications").replaceChildren(path);
  byId("annotations").replaceChildren(
    marks,
    ...[...interrupts.values()].map((line) => drawInterrupt(line, layout)),
  );
}

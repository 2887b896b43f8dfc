// The tree on the canvas. However large it is, the canvas holds only what is in sight: cards from
// near by, and from afar a few paths of plain blocks.
import { Card } from "./card.js";
import { byId, svg, update } from "./dom.js";
import { Layout } from "./layout.js";

/** @typedef {import("./layout.js").Box} Box */
/** @typedef {import("./card.js").Look} Look */

const ALWAYS_WHOLE = 100; // Cards that cost too little to be worth taking away.
const HEAT_LEVELS = 8;

// From afar a state has an outline as well as a colour: its corners, as shares of the box.
const BOX = "0,0 1,0 1,1 0,1";
const ARROW = "0,0 1,.5 0,1";
const CROSS = "0,0 1,1 1,0 0,1";
const DIAMOND = ".5,0 1,.5 .5,1 0,.5";
const BAR = "0,.35 1,.35 1,.65 0,.65";
const OUTLINES = new Map(
  Object.entries({
    [BOX]: ["success", "found", "hot"],
    [ARROW]: ["open", "running", "executing", "sleep"],
    [CROSS]: ["failure", "error"],
    [DIAMOND]: ["interrupted"],
    [BAR]: ["idle", "skipped", "paused"],
  }).flatMap(([outline, tones]) => {
    const corners = outline.split(" ").map((corner) => corner.split(",").map(Number));
    return tones.map((tone) => [tone, corners]);
  }),
);

/**
 * Whether any of the rectangle around two boxes lies in a third.
 * @param {Box} one
 * @param {Box} other
 * @param {Box} sight
 */
function reaches(one, other, sight) {
  return (
    Math.min(one.x, other.x) < sight.x + sight.width &&
    Math.min(one.y, other.y) < sight.y + sight.height &&
    Math.max(one.x + one.width, other.x + other.width) > sight.x &&
    Math.max(one.y + one.height, other.y + other.height) > sight.y
  );
}

/**
 * Gives an element these children, and leaves alone those that it has already.
 * @param {Element} parent
 * @param {Element[]} children
 */
function setChildren(parent, children) {
  const wanted = new Set(children);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  let next = parent.firstChild;
  for (const child of children) {
    if (child === next) next = child.nextSibling;
    else parent.insertBefore(child, next);
  }
}

/** @param {{ box: Box, look: Look }[]} nodes */
function drawBlocks(nodes) {
  /** @type {Map<string, string>} */
  const paths = new Map();
  for (const { box, look } of nodes) {
    const level = look.heat && Math.ceil(look.heat.share * HEAT_LEVELS) / HEAT_LEVELS;
    const tone = look.found ? "found" : level ? `hot:${level * 100}%` : look.state;
    const corners = OUTLINES.get(tone.split(":")[0]) ?? OUTLINES.get("idle") ?? [];
    const block = `M${corners.map(([x, y]) => `${box.x + x * box.width} ${box.y + y * box.height}`).join("L")}z`;
    paths.set(tone, (paths.get(tone) ?? "") + block);
  }
  return [...paths].map(([tone, d]) => {
    const [name, share] = tone.split(":");
    return svg("path", { class: name, d, style: share ? `--share: ${share}` : "" });
  });
}

export class Drawing {
  /** @type {Card[]} Of the nodes that have been laid out. */
  cards = [];
  /** @type {string[]} The paths of the edges that have been drawn in this layout. */
  #edges = [];

  /**
   * @param {import("./tree.js").Tree} tree
   * @param {boolean} across
   */
  constructor(tree, across) {
    this.tree = tree;
    this.layout = this.plan(across);
  }

  /** @param {boolean} across */
  plan(across) {
    return new Layout(
      this.tree,
      (node) => (this.cards[node] ??= new Card(this.tree, node)),
      across,
    );
  }

  /** Finds places for the nodes that are not folded away. */
  arrange(across = this.layout.across) {
    this.layout = this.plan(across);
    this.#edges = [];
  }

  /**
   * @param {import("./camera.js").Camera} camera
   * @param {(node: number) => Look} lookOf
   */
  draw(camera, lookOf) {
    const { layout, tree } = this;
    const isWhole = layout.boxes.size <= ALWAYS_WHOLE;
    const sight = camera.sight();
    const lines = { edges: "", visited: "", trail: "" };
    const inSight = [];
    for (const [node, box] of layout.boxes) {
      if (!isWhole && !reaches(box, layout.box(Math.max(tree.parents[node], 0)), sight)) continue;
      const look = lookOf(node);
      if (isWhole || reaches(box, box, sight)) inSight.push({ node, box, look });
      if (node > 0)
        lines[look.active ? "trail" : look.now ? "visited" : "edges"] += this.#edges[node] ??=
          layout.edge(node);
    }
    for (const [id, d] of Object.entries(lines)) update(byId(id), { d });
    const near = camera.isFar ? [] : inSight;
    setChildren(
      byId("cards"),
      near.map(({ node, look }) => this.cards[node].draw(layout, look)),
    );
    byId("blocks").replaceChildren(...drawBlocks(camera.isFar ? inSight : []));
  }
}

// A tidy layout: each level lines up, a parent is midway over its children, and subtrees sit as
// close as their outlines allow.

/** @typedef {{ x: number, y: number, width: number, height: number }} Box */

/**
 * @typedef {object} Outline How far a subtree reaches to each side of its top node, by level.
 * @property {number[]} low
 * @property {number[]} high
 */

const BUS = 16; // How far before its children a parent's line forks.
const BEND = 7;

export class Layout {
  /**
   * @param {import("./tree.js").Tree} tree
   * @param {(node: number) => { width: number, height: number }} sizeOf
   * @param {boolean} across Whether it grows to the right, and not downwards.
   */
  constructor(tree, sizeOf, across) {
    this.tree = tree;
    this.across = across;
    /** @type {Map<number, Box>} Of the nodes that are shown. */
    this.boxes = new Map();
    /** @type {number[]} The largest node of each level, in the direction of growth. */
    const extents = [];
    for (const node of tree.shownNodes()) {
      const { width, height } = sizeOf(node);
      const depth = tree.depths[node];
      extents[depth] = Math.max(extents[depth] ?? 0, across ? width : height);
      this.boxes.set(node, { x: 0, y: 0, width, height });
    }
    const levels = [0];
    extents.forEach((extent, depth) => levels.push(levels[depth] + extent + (across ? 44 : 36)));

    /** @type {Map<number, number>} Each node's middle: from its parent's, and later from 0. */
    const middles = new Map([[0, 0]]);
    const { low, high } = this.pack(0, middles);
    for (const [node, box] of this.boxes) {
      const middle = (middles.get(node) ?? 0) + (middles.get(tree.parents[node]) ?? 0);
      middles.set(node, middle);
      box.x = across ? levels[tree.depths[node]] : middle - box.width / 2;
      box.y = across ? middle - box.height / 2 : levels[tree.depths[node]];
    }
    const start = Math.min(...low);
    const breadth = Math.max(...high) - start;
    const length = levels[extents.length];
    /** @type {Box} */
    this.bounds = across
      ? { x: 0, y: start, width: length, height: breadth }
      : { x: start, y: 0, width: breadth, height: length };
  }

  /**
   * The box of a node, or of the folded one that hides it.
   * @param {number} node
   */
  box(node) {
    return /** @type {Box} */ (this.boxes.get(node) ?? this.boxes.get(this.tree.shownAs(node)));
  }

  /**
   * Places a node's children side by side.
   * @param {number} node
   * @param {Map<number, number>} middles
   * @returns {Outline}
   */
  pack(node, middles) {
    const children = this.tree.folded.has(node) ? [] : this.tree.children[node];
    const gap = this.across ? 16 : 18;
    /** @type {Outline} */
    const row = { low: [], high: [] };
    const places = children.map((child) => {
      const { low, high } = this.pack(child, middles);
      let place = 0;
      for (let level = 0; level < Math.min(low.length, row.high.length); level++)
        place = Math.max(place, row.high[level] + gap - low[level]);
      low.forEach((reach, level) => {
        row.low[level] ??= place + reach;
        row.high[level] = place + high[level];
      });
      return place;
    });
    const middle = Math.round((places.at(-1) ?? 0) / 2);
    children.forEach((child, position) => middles.set(child, places[position] - middle));
    const half = this.box(node)[this.across ? "height" : "width"] / 2;
    return {
      low: [-half, ...row.low.map((reach) => reach - middle)],
      high: [half, ...row.high.map((reach) => reach - middle)],
    };
  }

  /**
   * Where the lines to a node's children leave it.
   * @param {number} node
   */
  outlet(node, shift = 0) {
    const { x, y, width, height } = this.box(node);
    return this.across
      ? { x: x + width, y: y + height / 2 + shift }
      : { x: x + width / 2 + shift, y: y + height };
  }

  /**
   * The path from a node's parent to it, or one that runs beside that.
   * @param {number} node
   */
  edge(node, shift = 0) {
    const start = this.outlet(this.tree.parents[node], shift);
    const box = this.box(node);
    const [from, side, to, toSide] = this.across
      ? [start.x, start.y, box.x, box.y + box.height / 2 + shift]
      : [start.y, start.x, box.y, box.x + box.width / 2 + shift];
    /** @type {(along: number, aside: number) => string} */
    const at = (along, aside) => (this.across ? `${along} ${aside}` : `${aside} ${along}`);
    if (side === toSide) return `M${at(from, side)}L${at(to, side)}`;
    const way = Math.sign(toSide - side);
    const bus = to - BUS - way * shift;
    const bend = Math.min(BEND, Math.abs(toSide - side) / 2);
    return (
      `M${at(from, side)}L${at(bus - bend, side)}Q${at(bus, side)} ${at(bus, side + way * bend)}` +
      `L${at(bus, toSide - way * bend)}Q${at(bus, toSide)} ${at(bus + bend, toSide)}` +
      `L${at(to, toSide)}`
    );
  }
}

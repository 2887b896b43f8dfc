// A tree's shape, and which parts of it are folded away.
import { legible } from "./text.js";

/** @typedef {import("./data.js").Caption} Caption */

const SMALL_TREE = 200; // A tree with more nodes starts folded.
const OVERVIEW = 24;
const WIDEST_UNFOLDED = 2000;

const NAMING_PARAMS = new Map([
  ["subtree", "tree"],
  ["condition", "if"],
]);

/**
 * Of a type path such as /datum/bt_node/decorator/hungry, only the end tells nodes apart.
 * @param {string} text
 */
const endOfPath = (text) => text.replace(/^\/datum\/(bt_node\/)?\w+\/(?=\w)/, "");

/**
 * Some nodes with no name go by a parameter: a subtree by its tree, a condition by its test.
 * @param {Caption} caption
 */
function ownName({ name, type, params }) {
  return name || params.find(([param]) => param === NAMING_PARAMS.get(type))?.[1] || "";
}

/** Nodes are numbered depth first, so a subtree is a range of them. */
export class Tree {
  /**
   * @param {Caption[]} captions One for each node.
   * @param {number[]} parents
   * @param {Map<string, import("./data.js").Type>} types
   */
  constructor(captions, parents, types) {
    this.types = types;
    this.captions = captions;
    this.parents = parents;
    this.size = parents.length;
    /** @type {number[][]} */
    this.children = parents.map(() => []);
    this.depths = parents.map(() => 0);
    /** The node after each one's last descendant. */
    this.ends = parents.map((_, node) => node + 1);
    /** @type {Set<number>} */
    this.folded = new Set();
    for (let node = 1; node < this.size; node++) {
      this.children[parents[node]].push(node);
      this.depths[node] = this.depths[parents[node]] + 1;
    }
    for (let node = this.size - 1; node > 0; node--)
      this.ends[parents[node]] = Math.max(this.ends[parents[node]], this.ends[node]);
    if (this.size > SMALL_TREE) this.foldDownTo();
  }

  /** @param {number} node */
  title(node) {
    const caption = this.captions[node];
    return legible(endOfPath(ownName(caption) || caption.type));
  }

  /**
   * The title, after that of the nearest node above that has a name, if it has none itself.
   * @param {number} node
   */
  placedTitle(node) {
    let named = node;
    while (named > 0 && !this.captions[named].name) named = this.parents[named];
    return named > 0 && named !== node
      ? `${this.title(named)} › ${this.title(node)}`
      : this.title(node);
  }

  /** @param {number} node */
  subtitle(node) {
    const { type, params } = this.captions[node];
    const name = ownName(this.captions[node]);
    const values = params
      .filter(([param, value]) => param !== NAMING_PARAMS.get(type) || value !== name)
      .map(([param, value]) => (param === "if" ? value : `${param}: ${endOfPath(value)}`));
    const kind = name && name !== type ? [endOfPath(type)] : [];
    return legible([...kind, ...values].join(" · "));
  }

  /** Shows whole levels from the top, while they keep within a number of nodes. */
  foldDownTo(most = OVERVIEW) {
    this.folded = new Set(this.children.flatMap((below, node) => (below.length ? node : [])));
    let shown = 1;
    for (let level = [0]; level.length > 0;) {
      const next = level.flatMap((node) => this.children[node]);
      shown += next.length;
      if (shown > (level.length > 1 ? most : WIDEST_UNFOLDED)) break;
      for (const node of level) this.folded.delete(node);
      level = next;
    }
  }

  /**
   * Unfolds all that hides a node. Returns whether anything did.
   * @param {number} node
   */
  reveal(node) {
    const before = this.folded.size;
    for (let above = this.parents[node]; above >= 0; above = this.parents[above])
      this.folded.delete(above);
    return this.folded.size < before;
  }

  /**
   * The node itself, or the folded one that hides it.
   * @param {number} node
   */
  shownAs(node) {
    let shown = node;
    for (let above = this.parents[node]; above >= 0; above = this.parents[above])
      if (this.folded.has(above)) shown = above;
    return shown;
  }

  shownNodes() {
    const nodes = [];
    for (let node = 0; node < this.size; node = this.folded.has(node) ? this.ends[node] : node + 1)
      nodes.push(node);
    return nodes;
  }

  /**
   * The tree as a trace says it was after an override or a reload. A trace has no parameters, so
   * each node takes those of the one that is in its place here, if that looks the same.
   * @param {NonNullable<import("./data.js").Line["nodes"]>} nodes
   */
  variant(nodes) {
    const parents = nodes.map(({ parent }, node) => (node > 0 ? Number(parent) : -1));
    const counts = nodes.map(() => 0);
    const places = parents.map((parent) => (parent < 0 ? 0 : counts[parent]++));
    /** @type {number[]} */
    const twins = [];
    const captions = nodes.map(({ type, name }, node) => {
      const twin = node > 0 ? this.children[twins[parents[node]]]?.[places[node]] : 0;
      const known = this.captions[twin];
      if (known?.type === type && (known.name ?? "") === (name ?? "")) {
        twins[node] = twin;
        return known;
      }
      const guess = ["leaf", "decorator"][counts[node]] ?? "composite";
      return { type, name, kind: this.types.get(type)?.builtIn ?? guess, params: [] };
    });
    return new Tree(captions, parents, this.types);
  }
}

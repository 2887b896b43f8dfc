// One node in the drawing.
import { glyph, svg, update } from "./dom.js";
import { ICONS, iconOf } from "./icons.js";
import { fitText, spellCount } from "./text.js";

/** @typedef {import("./layout.js").Layout} Layout */

/**
 * @typedef {object} Look
 * @property {string} state
 * @property {boolean} active Whether the node is in a run.
 * @property {boolean} now Whether the node is in a run, or ended one in this frame.
 * @property {boolean} found
 * @property {boolean} selected
 * @property {{ share: number, figure: string }} [heat]
 */

const HEIGHT = 42;
const INDENT = 33;
const WIDEST_TITLE = 200;
const USUAL_TEXT = 150; // A subtitle makes no card wider than this does.

/**
 * A short text on a coloured pill.
 * @param {string} tone
 * @param {string} words
 * @param {number} x
 * @param {number} y Its middle.
 * @param {number} lean How much of it is to the left of `x`, from 0 to 1.
 */
export function tag(tone, words, x, y, lean = 0.5) {
  const { text, width } = fitText(words, "600 11px", 260);
  const left = x - (width + 12) * lean;
  return svg(
    "g",
    { class: `tag ${tone}` },
    svg("rect", { x: left, y: y - 8, width: width + 12, height: 16, rx: 8 }),
    svg("text", { x: left + 6 + width / 2, y: y + 4 }, text),
  );
}

/**
 * Parents are square, decorators have cut corners, and leaves are round.
 * @param {string} kind
 * @param {number} width
 */
function cardBody(kind, width) {
  if (kind === "decorator") {
    const d = `M9 0H${width - 9}l9 9V${HEIGHT - 9}l-9 9H9l-9-9V9z`;
    return svg("path", { class: "body", d });
  }
  const rx = { root: 3, composite: 3, condition: HEIGHT / 2 }[kind] ?? 11;
  return svg("rect", { class: "body", width, height: HEIGHT, rx });
}

/** A card is measured at once, but gets its elements only when it first comes into sight. */
export class Card {
  height = HEIGHT;
  /** @type {Record<"element" | "mark" | "figure" | "handle", SVGElement> | undefined} */
  #parts;
  /** @type {Layout | undefined} These two tell that nothing has changed. */
  #placedIn;
  #painted = "";

  /**
   * @param {import("./tree.js").Tree} tree
   * @param {number} node
   */
  constructor(tree, node) {
    const title = fitText(tree.title(node), "600 13px", WIDEST_TITLE);
    const subtitle = fitText(tree.subtitle(node), "11.5px", Math.max(title.width, USUAL_TEXT));
    this.tree = tree;
    this.node = node;
    this.title = title.text;
    this.subtitle = subtitle.text;
    this.width = INDENT + 2 * Math.ceil(Math.max(title.width, subtitle.width) / 2) + 15;
  }

  get #label() {
    return `${this.tree.title(this.node)} ${this.tree.subtitle(this.node)}`.trim();
  }

  #build() {
    const { tree, node, width } = this;
    const mark = glyph("", width - 4, 3, 0.68);
    const figure = svg("g", {});
    const handle = svg("g", {});
    const level = tree.depths[node] + 1;
    const element = svg(
      "g",
      { id: `node-${node}`, "data-node": node, role: "treeitem", "aria-level": level },
      svg("title", {}, this.#label),
      svg("rect", { class: "halo", x: -5, y: -5, width: width + 10, height: HEIGHT + 10, rx: 9 }),
      cardBody(tree.captions[node].kind, width),
      glyph(iconOf(tree, node), 18, HEIGHT / 2),
      svg("text", { class: "title", x: INDENT, y: this.subtitle ? 18 : 25.5 }, this.title),
      svg("text", { class: "subtitle", x: INDENT, y: 33 }, this.subtitle),
      svg("g", { class: "badge" }, svg("circle", { cx: width - 4, cy: 3, r: 9 }), mark),
      figure,
      handle,
    );
    return { element, mark, figure, handle };
  }

  /**
   * Brings its element up to date, and returns it.
   * @param {Layout} layout
   * @param {Look} look
   */
  draw(layout, { state, now, found, selected, heat }) {
    const { element, mark, figure, handle } = (this.#parts ??= this.#build());
    if (layout !== this.#placedIn) this.#place(layout, element, handle);
    const flags = [now && "now", found && "found", selected && "selected", heat && "hot"];
    const classes = ["card", state, ...flags.filter(Boolean)].join(" ");
    const painted = `${classes} ${heat?.figure} ${heat?.share}`;
    if (painted === this.#painted) return element;
    this.#painted = painted;
    const label = state === "idle" ? this.#label : `${this.#label}: ${state}`;
    update(element, { class: classes, "aria-label": label });
    update(mark, { d: ICONS[state] ?? "" });
    if (heat) element.style.setProperty("--share", `${Math.round(heat.share * 100)}%`);
    figure.replaceChildren(...(heat ? [tag("figure", heat.figure, 6, -3, 0)] : []));
    return element;
  }

  /**
   * @param {Layout} layout
   * @param {SVGElement} element
   * @param {SVGElement} handle What folds and unfolds it.
   */
  #place(layout, element, handle) {
    const { tree, node } = this;
    const { x, y } = layout.box(node);
    const below = tree.ends[node] - node - 1;
    this.#placedIn = layout;
    update(element, { transform: `translate(${x} ${y})` });
    if (below === 0) return;
    const folded = tree.folded.has(node);
    const outlet = layout.outlet(node);
    const words = folded ? `+${spellCount(below)}` : "−";
    const [right, down, lean] = layout.across ? [-7, 0, 0] : [0, 3, 0.5];
    update(element, { "aria-expanded": !folded });
    handle.replaceChildren(tag("handle", words, outlet.x - x + right, outlet.y - y + down, lean));
  }
}

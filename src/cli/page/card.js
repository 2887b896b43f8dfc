// One node in the drawing.
import { glyph, svg, update } from "./dom.js";
import { ICONS, iconOf } from "./icons.js";
import { fitText, spellCount } from "./text.js";

/** @typedef {import("./layout.js").Layout} Layout */

/**
 * @typedef {object} Look
 * @property {string} state
 * @property {boolean} now Whether it is in a run, or ended one in this frame.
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

export class Card {
  height = HEIGHT;
  edge = svg("path", {});
  handle = svg("g", {});
  figure = svg("g", {});
  /** What was last painted, to tell that nothing has changed. */
  painted = "";

  /**
   * @param {import("./tree.js").Tree} tree
   * @param {number} node
   */
  constructor(tree, node) {
    const caption = tree.captions[node];
    const title = fitText(tree.title(node), "600 13px", WIDEST_TITLE);
    const subtitle = fitText(tree.subtitle(node), "11.5px", Math.max(title.width, USUAL_TEXT));
    const width = INDENT + 2 * Math.ceil(Math.max(title.width, subtitle.width) / 2) + 15;
    this.node = node;
    this.width = width;
    this.label = `${tree.title(node)} ${tree.subtitle(node)}`.trim();
    this.mark = glyph("", width - 4, 3, 0.68);
    this.element = svg(
      "g",
      {
        id: `node-${node}`,
        "data-node": node,
        role: "treeitem",
        "aria-level": tree.depths[node] + 1,
      },
      svg("title", {}, this.label),
      svg("rect", { class: "halo", x: -5, y: -5, width: width + 10, height: HEIGHT + 10, rx: 9 }),
      cardBody(caption.kind, width),
      glyph(iconOf(tree, node), 18, HEIGHT / 2),
      svg("text", { class: "title", x: INDENT, y: subtitle.text ? 18 : 25.5 }, title.text),
      svg("text", { class: "subtitle", x: INDENT, y: 33 }, subtitle.text),
      svg("g", { class: "badge" }, svg("circle", { cx: width - 4, cy: 3, r: 9 }), this.mark),
      this.figure,
      this.handle,
    );
  }

  /** @param {Layout} layout */
  place(layout) {
    const { node } = this;
    const { x, y } = layout.box(node);
    update(this.element, { transform: `translate(${x} ${y})` });
    if (node > 0) update(this.edge, { d: layout.edge(node) });
    const below = layout.tree.ends[node] - node - 1;
    if (below === 0) return;
    const folded = layout.tree.folded.has(node);
    const outlet = layout.outlet(node);
    const words = folded ? `+${spellCount(below)}` : "−";
    const [right, down, lean] = layout.across ? [-7, 0, 0] : [0, 3, 0.5];
    update(this.element, { "aria-expanded": !folded });
    this.handle.replaceChildren(
      tag("handle", words, outlet.x - x + right, outlet.y - y + down, lean),
    );
  }

  /** @param {Look} look */
  paint({ state, now, found, selected, heat }) {
    const classes = [
      "card",
      state,
      now && "now",
      found && "found",
      selected && "selected",
      heat && "hot",
    ]
      .filter(Boolean)
      .join(" ");
    const painted = `${classes} ${heat?.figure} ${heat?.share}`;
    if (painted === this.painted) return;
    this.painted = painted;
    update(this.element, {
      class: classes,
      "aria-label": state === "idle" ? this.label : `${this.label}: ${state}`,
    });
    update(this.mark, { d: ICONS[state] ?? "" });
    if (heat) this.element.style.setProperty("--share", `${Math.round(heat.share * 100)}%`);
    this.figure.replaceChildren(...(heat ? [tag("figure", heat.figure, 6, -3, 0)] : []));
  }
}

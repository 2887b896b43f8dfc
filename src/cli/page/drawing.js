// The tree on the canvas. A node gets its elements when it is first shown.
import { Card } from "./card.js";
import { byId, update } from "./dom.js";
import { Layout } from "./layout.js";

export class Drawing {
  /** @type {Card[]} */
  cards = [];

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

  /** Puts the nodes that are not folded away in their places. */
  arrange(across = this.layout.across) {
    this.layout = this.plan(across);
    const edges = new DocumentFragment();
    const elements = new DocumentFragment();
    for (const node of this.layout.boxes.keys()) {
      const card = this.cards[node];
      card.place(this.layout);
      edges.append(card.edge);
      elements.append(card.element);
    }
    byId("edges").replaceChildren(edges);
    byId("cards").replaceChildren(elements);
  }

  /** @param {(node: number) => import("./card.js").Look & { active: boolean }} lookOf */
  paint(lookOf) {
    let trail = "";
    let visited = "";
    for (const node of this.layout.boxes.keys()) {
      const look = lookOf(node);
      const card = this.cards[node];
      card.paint(look);
      if (look.active) trail += card.edge.getAttribute("d") ?? "";
      else if (look.now) visited += card.edge.getAttribute("d") ?? "";
    }
    update(byId("trail"), { d: trail });
    update(byId("visited"), { d: visited });
  }
}

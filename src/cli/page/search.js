// Finding nodes by any of their text.
import { byId, fieldById } from "./dom.js";
import { lastUpTo, neighbour } from "./history.js";
import { spellCount } from "./text.js";

/** @typedef {import("./data.js").Caption} Caption */

export class Search {
  /** @type {number[]} */
  matches = [];
  /** @type {WeakMap<Caption, string>} */
  #texts = new WeakMap();

  /** @param {Caption} caption */
  #textOf(caption) {
    const { type, name, id, note, params } = caption;
    const text =
      this.#texts.get(caption) ?? [type, name, id, note, ...params.flat()].join("\n").toLowerCase();
    this.#texts.set(caption, text);
    return text;
  }

  /**
   * Finds the nodes that have every word in the box.
   * @param {import("./tree.js").Tree} tree
   */
  run(tree) {
    const words = fieldById("search").value.toLowerCase().match(/\S+/g);
    this.matches = words
      ? tree.captions.flatMap((caption, node) =>
          words.every((word) => this.#textOf(caption).includes(word)) ? node : [],
        )
      : [];
  }

  /**
   * Whether there is a match among some nodes.
   * @param {number} first
   * @param {number} end
   */
  hasMatch(first, end) {
    return this.matches[lastUpTo(this.matches, end - 1)] >= first;
  }

  /**
   * The match before or after a node, round and round.
   * @param {number} node
   * @param {number} way
   */
  beside(node, way) {
    return neighbour(this.matches, node, way) ?? this.matches.at(way < 0 ? -1 : 0);
  }

  /** @param {number} selected */
  showCount(selected) {
    const place = this.hasMatch(selected, selected + 1) && lastUpTo(this.matches, selected) + 1;
    const total = spellCount(this.matches.length);
    const count = place ? `${spellCount(place)} of ${total}` : `${total} found`;
    byId("found").textContent = fieldById("search").value.trim() ? count : "";
  }
}

// What is on show: the tree, the view of it and the chosen node.
import { drawArrows } from "./arrows.js";
import { Camera } from "./camera.js";
import { byId, update } from "./dom.js";
import { Drawing } from "./drawing.js";
import { showDetails } from "./panels.js";
import { IDLE } from "./scene.js";
import { Search } from "./search.js";

/** @typedef {import("./tree.js").Tree} Tree */

const SMALLEST_READABLE_SCALE = 0.35;

export class Viewer {
  camera = new Camera(
    () => this.drawing.layout.bounds,
    () => this.redraw(),
  );
  search = new Search();
  selected = -1;
  /** @type {import("./player.js").Player | undefined} There is one if there is a trace. */
  player;
  /** @type {Map<Tree, Drawing>} */
  #drawings = new Map();
  #isDue = false;
  #hasChanged = true;

  /** @param {Tree} tree */
  constructor(tree) {
    this.drawing = new Drawing(tree, false);
    this.#drawings.set(tree, this.drawing);
  }

  get tree() {
    return this.drawing.tree;
  }

  /** Draws the tree in whichever direction lets it be larger, and folds it if that is too small. */
  open() {
    const { camera, drawing } = this;
    camera.measure();
    const scales = () => [false, true].map((way) => camera.scaleToFit(drawing.plan(way).bounds));
    if (Math.max(...scales()) < SMALLEST_READABLE_SCALE) this.tree.foldDownTo();
    const [down, across] = scales();
    drawing.arrange(across > down * 1.1);
    this.present();
    this.render();
  }

  /** Shows the whole tree if it can be read so, and otherwise the part that matters most. */
  present() {
    const node = this.selected < 0 ? (this.player?.focus() ?? 1) : this.selected;
    this.camera.fit();
    if (this.camera.scale < SMALLEST_READABLE_SCALE)
      this.camera.approach(this.drawing.layout.box(node));
  }

  resize() {
    this.camera.measure();
    if (!this.camera.strayed) this.camera.fit();
    this.refresh();
  }

  /** @param {Tree} tree */
  switchTo(tree) {
    if (tree === this.tree) return;
    const { across } = this.drawing.layout;
    this.drawing = this.#drawings.get(tree) ?? new Drawing(tree, across);
    this.#drawings.set(tree, this.drawing);
    this.selected = -1;
    this.search.run(tree);
    this.drawing.arrange(across);
    if (!this.camera.strayed) this.present();
  }

  /**
   * Lays the tree out again, while one node stays where it is on the screen.
   * @param {number} anchor
   */
  rearrange(anchor, across = this.drawing.layout.across) {
    const { camera, drawing } = this;
    const before = drawing.layout.box(anchor);
    drawing.arrange(across);
    const after = drawing.layout.box(anchor);
    camera.pan((before.x - after.x) * camera.scale, (before.y - after.y) * camera.scale);
    if (this.selected >= 0) this.selected = this.tree.shownAs(this.selected);
    this.refresh();
  }

  /** @param {number} node */
  toggleFold(node) {
    const { folded, children } = this.tree;
    if (!children[node]?.length) return;
    if (!folded.delete(node)) folded.add(node);
    this.rearrange(node);
  }

  /** @param {number} node Or -1 for none. */
  select(node) {
    this.selected = node;
    this.refresh();
  }

  /** @param {number} node */
  reveal(node) {
    const hider = this.tree.shownAs(node);
    if (this.tree.reveal(node)) this.rearrange(hider);
  }

  /**
   * Selects a node, and unfolds and moves as need be to show it.
   * @param {number} [node]
   */
  goTo(node) {
    if (node === undefined || node < 0) return;
    this.reveal(node);
    this.camera.approach(this.drawing.layout.box(node));
    this.select(node);
  }

  /** However often it is asked for, the page is drawn once for each of the screen's frames. */
  redraw() {
    if (!this.#isDue) requestAnimationFrame(() => this.render());
    this.#isDue = true;
  }

  /** Asks for the page to be drawn when more has changed than the camera. */
  refresh() {
    this.#hasChanged = true;
    this.redraw();
  }

  render() {
    const { player, selected, search, tree } = this;
    const heat = player?.heatMap();
    if (this.#hasChanged) {
      drawArrows(heat ? undefined : player?.scene, this.drawing.layout);
      search.showCount(selected);
      update(byId("canvas"), { "aria-activedescendant": selected < 0 ? "" : `node-${selected}` });
      byId("details").hidden = selected < 0;
      if (selected >= 0) showDetails(tree, selected, player);
      player?.render(); // This may move the camera.
    }
    this.#isDue = this.#hasChanged = false;
    this.drawing.draw(this.camera, (node) => ({
      ...(player && !heat ? player.scene.look(node) : IDLE),
      found: search.hasMatch(node, tree.folded.has(node) ? tree.ends[node] : node + 1),
      selected: node === selected,
      heat: heat?.get(node),
    }));
  }
}

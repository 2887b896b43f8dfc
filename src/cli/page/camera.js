// Panning and zooming, by mouse, wheel, touch and command.
import { byId, clamp, update, zoomFactor } from "./dom.js";

/** @typedef {import("./layout.js").Box} Box */

const MARGIN = { x: 60, y: 24 };
const FAR = 0.3; // At a smaller scale than this, nothing could be read.
const NEAR = 0.75;
const SLOP = 4; // A press that moves further is a drag.

export class Camera {
  x = 0;
  y = 0;
  scale = 1;
  canvas = byId("canvas");
  size = this.canvas.getBoundingClientRect();
  /** Whether the last press was a drag, and so not a click. */
  dragged = false;
  /** Whether the camera has moved since it last showed the whole tree. */
  strayed = false;
  /** @type {Map<number, { x: number, y: number }>} */
  pointers = new Map();

  /**
   * @param {() => Box} bounds Gives those of all that is drawn.
   * @param {() => void} onMove
   */
  constructor(bounds, onMove) {
    this.onMove = onMove;
    this.bounds = bounds;
    this.canvas.addEventListener("pointerdown", (event) => {
      if (event.button !== 2) this.pointers.set(event.pointerId, this.locate(event));
      this.dragged = false;
    });
    addEventListener("pointermove", (event) => this.drag(event));
    addEventListener("pointerup", (event) => this.pointers.delete(event.pointerId));
    addEventListener("pointercancel", (event) => this.pointers.delete(event.pointerId));
    this.canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) this.pan(-event.deltaX, 0);
      else this.zoom(zoomFactor(event), this.locate(event));
    });
  }

  measure() {
    this.size = this.canvas.getBoundingClientRect();
  }

  get isFar() {
    return this.scale < FAR;
  }

  /** The part of the drawing that can be seen, and a little more for what sticks out of a card. */
  sight() {
    const { x, y, scale, size } = this;
    return {
      x: -x / scale - 50,
      y: -y / scale - 50,
      width: size.width / scale + 100,
      height: size.height / scale + 100,
    };
  }

  /** @param {MouseEvent} event */
  locate(event) {
    return { x: event.clientX - this.size.x, y: event.clientY - this.size.y };
  }

  /** @param {PointerEvent} event */
  drag(event) {
    const from = this.pointers.get(event.pointerId);
    const to = this.locate(event);
    if (!from || (!this.dragged && Math.hypot(to.x - from.x, to.y - from.y) < SLOP)) return;
    this.dragged = true;
    const other = [...this.pointers.values()].find((point) => point !== from);
    this.pointers.set(event.pointerId, to);
    if (!other) return this.pan(to.x - from.x, to.y - from.y);
    const before = Math.hypot(from.x - other.x, from.y - other.y);
    if (before > 0) this.zoom(Math.hypot(to.x - other.x, to.y - other.y) / before, other);
  }

  /**
   * @param {number} right
   * @param {number} down
   */
  pan(right, down) {
    this.x += right;
    this.y += down;
    this.strayed = true;
    update(byId("world"), {
      transform: `translate(${this.x} ${this.y}) scale(${this.scale})`,
      class: this.isFar ? "far" : "near",
    });
    this.onMove();
  }

  /**
   * Comes near enough to read, at the place of a click.
   * @param {MouseEvent} event
   */
  zoomTo(event) {
    this.zoom(NEAR / this.scale, this.locate(event));
  }

  /**
   * @param {number} factor
   * @param {{ x: number, y: number }} about The point of the canvas that stays where it is.
   */
  zoom(factor, about = { x: this.size.width / 2, y: this.size.height / 2 }) {
    const before = this.scale;
    this.scale = clamp(before * factor, Math.min(before, 0.01), 4);
    const growth = this.scale / before - 1;
    this.pan((this.x - about.x) * growth, (this.y - about.y) * growth);
  }

  /** @param {Box} box */
  scaleToFit({ width, height }) {
    return Math.min(
      Math.max(this.size.width - 2 * MARGIN.x, MARGIN.x) / width,
      Math.max(this.size.height - 2 * MARGIN.y, MARGIN.y) / height,
      1.2,
    );
  }

  fit() {
    this.scale = this.scaleToFit(this.bounds());
    this.centre(this.bounds());
    this.strayed = false;
  }

  /**
   * Brings a box to the middle, or as near as it can come without wasting space beside the tree.
   * @param {Box} box
   */
  centre(box) {
    const all = this.bounds();
    /** @type {(axis: "x" | "y", extent: "width" | "height") => number} */
    const shift = (axis, extent) => {
      const middle = all[axis] + all[extent] / 2;
      const slack = Math.max(
        all[extent] / 2 - (this.size[extent] / 2 - MARGIN[axis]) / this.scale,
        0,
      );
      const target = clamp(box[axis] + box[extent] / 2, middle - slack, middle + slack);
      return this.size[extent] / 2 - target * this.scale - this[axis];
    };
    this.pan(shift("x", "width"), shift("y", "height"));
  }

  /**
   * Centres a box unless it is in sight already.
   * @param {Box} box
   */
  keepInSight(box) {
    const left = this.x + box.x * this.scale;
    const top = this.y + box.y * this.scale;
    const right = left + box.width * this.scale;
    const bottom = top + box.height * this.scale;
    if (left < 0 || top < 0 || right > this.size.width || bottom > this.size.height)
      this.centre(box);
  }

  /**
   * Does that, from near enough to read it.
   * @param {Box} box
   */
  approach(box) {
    if (this.scale >= 2 * FAR) return this.keepInSight(box);
    this.scale = NEAR;
    this.centre(box);
  }
}

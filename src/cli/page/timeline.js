// The trace at a glance, and the place in it. It is drawn by columns of a few pixels, each of which
// is looked up, so a long trace costs no more than a short one.
import { byId, clamp, glyph, svg, update, zoomFactor } from "./dom.js";
import { lastUpTo } from "./history.js";
import { Scene } from "./scene.js";
import { RESULTS } from "./story.js";
import { fitText } from "./text.js";

/** @typedef {import("./story.js").Story} Story */
/** @typedef {{ x: number, width: number, start: number, end: number }} Column With its moments. */

const GUTTER = 96;
const AXIS = 20;
const LANE = 21;
const FEWEST_FRAMES = 8;
const ICON_WIDTH = 11;

/**
 * Runs of columns that have the same label, as bars.
 * @param {Column[]} columns
 * @param {(column: Column) => [tone: string, label: string] | undefined} read
 */
function drawSpans(columns, read) {
  /** @type {{ x: number, width: number, tone: string, label: string }[]} */
  const spans = [];
  for (const column of columns) {
    const [tone, label] = read(column) ?? ["", ""];
    const last = spans.at(-1);
    if (last?.tone === tone && last.label === label) last.width += column.width;
    else spans.push({ x: column.x, width: column.width, tone, label });
  }
  return spans.flatMap(({ x, width, tone, label }) => {
    if (!tone) return [];
    const bar = svg("rect", {
      class: `span ${tone}`,
      x,
      width: width - 1,
      height: LANE - 3,
      rx: 3,
    });
    if (width < 36) return bar;
    return [bar, svg("text", { x: x + 6, y: 13 }, fitText(label, "11px", width - 12).text)];
  });
}

/**
 * An icon in each column that has one, or where there is no room, a bar.
 * @param {Column[]} columns
 * @param {(column: Column) => string | false} read
 */
function drawMarks(columns, read) {
  const marks = columns.flatMap((column) => {
    const tone = read(column);
    return tone ? { tone, ...column } : [];
  });
  const crowded = marks.some(({ x }, index) => index > 0 && x - marks[index - 1].x < ICON_WIDTH);
  if (!crowded)
    return marks.map(({ tone, x, width }) =>
      svg("g", { class: `mark ${tone}` }, glyph(tone, x + width / 2, 9, 0.8)),
    );
  return [...new Set(marks.map(({ tone }) => tone))].map((tone) => {
    // Results differ in place as well as in colour: success is high, and the others are low.
    const [y, height] = tone === "success" ? [2, 7] : RESULTS.has(tone) ? [9, 7] : [4, 10];
    const bars = marks
      .filter((mark) => mark.tone === tone)
      .map(({ x }) => `M${x} ${y}h2v${height}h-2z`);
    return svg("path", { class: `bars ${tone}`, d: bars.join("") });
  });
}

/**
 * @param {number[]} moments
 * @param {Column} column
 */
const anyIn = (moments, { start, end }) => moments[lastUpTo(moments, end)] >= start;

export class Timeline {
  element = byId("timeline");
  width = 0;
  /** The first frame in sight, as a position, and how many there are. */
  from = 0;
  count = 0;
  /** @type {unknown[]} All that the lanes were last drawn from. */
  drawn = [];

  /**
   * @param {import("./data.js").Trace} trace
   * @param {(frame: number) => void} seek
   * @param {() => void} redraw
   */
  constructor(trace, seek, redraw) {
    this.trace = trace;
    this.count = trace.frames.length;
    /** @param {PointerEvent} event */
    const scrub = (event) => {
      if (event.type === "pointerdown") this.element.setPointerCapture(event.pointerId);
      if (this.element.hasPointerCapture(event.pointerId))
        seek(clamp(Math.floor(this.frameAt(event)), this.from, this.from + this.count - 1));
    };
    this.element.addEventListener("pointerdown", scrub);
    this.element.addEventListener("pointermove", scrub);
    this.element.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.zoom(zoomFactor(event), this.frameAt(event));
      redraw();
    });
    update(this.element, {
      "aria-valuemin": trace.frames[0],
      "aria-valuemax": trace.frames.at(-1) ?? 0,
    });
  }

  measure() {
    this.width = Math.max(this.element.clientWidth - GUTTER - 14, 1);
  }

  /** @param {MouseEvent} event */
  frameAt({ clientX }) {
    return this.from + ((clientX - GUTTER) / this.width) * this.count;
  }

  /** @param {number} frame */
  place(frame) {
    return GUTTER + Math.round(((frame - this.from) / this.count) * this.width);
  }

  /**
   * @param {number} factor
   * @param {number} about The frame that stays where it is.
   */
  zoom(factor, about) {
    const total = this.trace.frames.length;
    const round = factor > 1 ? Math.floor : Math.ceil;
    const count = Math.min(Math.max(round(this.count / factor), FEWEST_FRAMES), total);
    this.from = clamp(
      Math.round(about - ((about - this.from) * count) / this.count),
      0,
      total - count,
    );
    this.count = count;
  }

  columns() {
    const { starts, order } = this.trace;
    const stride = Math.ceil((this.count * 3) / this.width);
    /** @type {Column[]} */
    const columns = [];
    for (let frame = this.from; frame < this.from + this.count; frame += stride) {
      const next = Math.min(frame + stride, this.from + this.count);
      const x = this.place(frame);
      const end = (starts[next] ?? order.length) - 1;
      columns.push({ x, width: Math.max(this.place(next) - x, 1), start: starts[frame], end });
    }
    return columns;
  }

  /** Frame numbers, at round intervals that leave room to read them. */
  axis() {
    const least = Math.max((this.count * 70) / this.width, 1);
    const power = 10 ** Math.floor(Math.log10(least));
    const interval = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
    const { frames } = this.trace;
    const labels = [];
    let ticks = "";
    const first = this.from + ((interval - (frames[this.from] % interval)) % interval);
    for (let frame = first; frame < this.from + this.count; frame += interval) {
      const x = (this.place(frame) + this.place(frame + 1)) / 2;
      ticks += `M${x} ${AXIS - 4}v3`;
      const anchor = x > GUTTER + this.width - 10 ? "end" : "middle";
      labels.push(svg("text", { x, y: 13, "text-anchor": anchor }, String(frames[frame])));
    }
    return [svg("path", { class: "ticks", d: ticks }), ...labels];
  }

  /**
   * @param {Scene} scene
   * @param {number} selected A node, or -1.
   * @returns {[string, Element[]][]}
   */
  lanes({ story, stage }, selected) {
    const columns = this.columns();
    const doing = drawSpans(columns, ({ end }) => {
      if (story.states.at(end) === "paused") return ["paused", "paused"];
      const now = story.doing.at(end);
      return (
        now && [
          "running",
          now.stage.tree.placedTitle(now.node) + (now.others ? ` +${now.others}` : ""),
        ]
      );
    });
    const chosen = drawSpans(selected < 0 ? [] : columns, (column) => {
      const then = new Scene(story, column.end);
      const { state, active, since } = then.look(selected);
      if (then.stage !== stage || !(active || since >= column.start)) return undefined;
      return [state, state === "open" ? "in a run" : state];
    });
    /** @param {Column} column */
    const result = (column) =>
      anyIn(story.setbacks.moments, column)
        ? (story.setbacks.at(column.end) ?? false)
        : anyIn(story.successes, column) && "success";
    return [
      selected < 0 ? ["Doing", doing] : [stage.tree.title(selected), chosen],
      [
        "Interrupts",
        drawMarks(columns, (column) => anyIn(story.interrupts, column) && "interrupted"),
      ],
      ["Keys", drawMarks(columns, (column) => anyIn(story.writes, column) && "key")],
      ["Passes", drawMarks(columns, result)],
    ];
  }

  /**
   * @param {Scene} scene
   * @param {number} selected
   * @param {boolean} follow Whether to bring the present frame into sight.
   */
  show(scene, selected, follow) {
    const { frame } = scene;
    const height = AXIS + 4 * LANE;
    if (follow && (frame < this.from || frame >= this.from + this.count))
      this.from = clamp(frame - (this.count >> 1), 0, this.trace.frames.length - this.count);
    const inputs = [scene.story, scene.stage, selected, this.from, this.count, this.width];
    if (inputs.some((input, index) => input !== this.drawn[index])) {
      this.drawn = inputs;
      const lanes = this.lanes(scene, selected).map(([title, shapes], lane) =>
        svg(
          "g",
          { transform: `translate(0 ${AXIS + lane * LANE})` },
          svg("text", { x: 14, y: 13 }, fitText(title, "11px", GUTTER - 22).text),
          svg("rect", { class: "track", x: GUTTER, width: this.width, height: LANE - 3, rx: 3 }),
          ...shapes,
        ),
      );
      byId("lanes").replaceChildren(...this.axis(), ...lanes);
    }
    const x = this.place(frame);
    const width = frame < this.from ? 0 : Math.max(this.place(frame + 1) - x - 1, 1);
    update(byId("playhead"), { x, y: AXIS - 2, width, height: height - AXIS + 1, rx: 4 });
    update(this.element, { "aria-valuenow": this.trace.frames[frame] });
  }
}

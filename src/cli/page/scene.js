// How things stood for an agent at one moment.
import { lastUpTo } from "./history.js";
import { SUSPENSIONS } from "./story.js";

export const IDLE = { state: "idle", now: false, active: false, since: -1 };

export class Scene {
  /**
   * @param {import("./story.js").Story} story
   * @param {number} moment
   */
  constructor(story, moment) {
    const { starts, order } = story.trace;
    this.story = story;
    this.moment = moment;
    /** A position in the trace's `frames`, and the first and last moments there. */
    this.frame = lastUpTo(starts, moment);
    this.start = starts[this.frame];
    this.end = (starts[this.frame + 1] ?? order.length) - 1;
    this.stage = story.stages.at(moment) ?? story.stages.values[0];
    this.state = story.states.at(moment) ?? "not traced";
    this.stated = story.stages.since(moment);
    /** Results from before this are of another pass. */
    this.horizon = Math.min(story.passes.since(moment), this.start);
  }

  /** @param {number} node */
  look(node) {
    const history = this.stage.states[node];
    if (!history || this.state === "not traced") return IDLE;
    const position = lastUpTo(history.moments, this.moment);
    const since = history.moments[position];
    if (position < 0 || since < this.stated) return IDLE;
    const state = history.values[position];
    const rests = SUSPENSIONS.has(state);
    const active = rests || state === "open";
    if (!active && since < this.horizon) return IDLE;
    const now = active || since >= this.start;
    return { state: rests && this.state === "paused" ? "paused" : state, now, active, since };
  }

  /**
   * The last few of some moments that are in this frame and have come.
   * @param {number[]} moments
   * @param {number} most
   */
  recent(moments, most) {
    const end = lastUpTo(moments, this.moment) + 1;
    return moments.slice(Math.max(lastUpTo(moments, this.start - 1) + 1, end - most), end);
  }

  /** The keys that are set, or were removed in this frame, each with the value that it had before. */
  keys() {
    const { story, moment } = this;
    const keys = [];
    for (const history of story.keys.values()) {
      const line = history.at(moment);
      if (!line || (line.board && line.board !== story.boards.at(moment))) continue;
      const since = history.since(moment);
      const stated =
        line.board === undefined ? this.stated : story.statements.get(line.board)?.since(moment);
      const changed = since >= this.start && !line.initial;
      if (since < (stated ?? 0) || (line.value === null && !changed)) continue;
      const before = history.since(since - 1) < (stated ?? 0) ? null : history.at(since - 1)?.value;
      keys.push({ line, since, changed, before });
    }
    return keys;
  }
}

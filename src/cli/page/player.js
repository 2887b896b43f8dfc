// Moving through a trace, and all of the page that depends on the place in it.
import { byId, clamp, fieldById, html, icon, update } from "./dom.js";
import { MEASURES, Profile } from "./heat.js";
import { lastUpTo, neighbour } from "./history.js";
import { showBlackboard, showEvents } from "./panels.js";
import { Scene } from "./scene.js";
import { Story } from "./story.js";
import { legible } from "./text.js";
import { Timeline } from "./timeline.js";
import { sentenceElements, tell } from "./words.js";

/** @typedef {import("./tree.js").Tree} Tree */
/** @typedef {import("./heat.js").Measure} Measure */

export class Player {
  /** @type {Measure | undefined} What the heat map shows, if it is on. */
  measure;
  follows = true;
  /** Whether the place is one event, and not a whole frame. */
  #isAtEvent = false;
  #hasMoved = false;
  /** The request for the next step of playing, or 0. */
  #playing = 0;
  /** @type {Map<number, Tree>} */
  #trees;
  /** @type {WeakMap<object, Profile>} */
  #profiles = new WeakMap();

  /**
   * @param {import("./viewer.js").Viewer} viewer
   * @param {import("./data.js").Trace} trace
   */
  constructor(viewer, trace) {
    this.viewer = viewer;
    this.trace = trace;
    this.fileTree = viewer.tree;
    this.#trees = new Map(trace.alike.map((blueprint) => [blueprint, viewer.tree]));
    this.timeline = new Timeline(
      trace,
      (frame) => this.seekFrame(frame),
      () => viewer.refresh(),
    );
    const story = this.#storyOf(trace.agents[0]);
    this.scene = new Scene(story, story.stages.moments[0]);
    this.seekFrame(this.scene.frame);
  }

  /**
   * @param {string} event
   * @param {number} blueprint
   */
  #lineAbout(event, blueprint) {
    return this.trace.lines.findLast(
      (line) => line.event === event && line.blueprint === blueprint,
    );
  }

  /** @param {number} agent */
  #storyOf(agent) {
    return new Story(this.trace, agent, (blueprint) => {
      const tree =
        this.#trees.get(blueprint) ??
        this.fileTree.variant(this.#lineAbout("blueprint", blueprint)?.nodes ?? []);
      this.#trees.set(blueprint, tree);
      return tree;
    });
  }

  /** @param {number} agent */
  chooseAgent(agent) {
    const story = this.#storyOf(agent);
    this.scene = new Scene(story, Math.max(this.scene.moment, story.stages.moments[0]));
    this.seekFrame(this.scene.frame);
  }

  get profile() {
    const { stage } = this.scene;
    const profile =
      this.#profiles.get(stage) ?? new Profile(stage, this.#lineAbout("profile", stage.blueprint));
    this.#profiles.set(stage, profile);
    return profile;
  }

  heatMap() {
    return this.measure && this.profile.heatMap(this.measure);
  }

  /** What there is to choose from, where undefined stands for no heat map. */
  measures() {
    return [undefined, ...this.profile.totals.keys()];
  }

  /** @param {Measure} [measure] */
  showHeat(measure) {
    this.measure = measure;
    this.viewer.refresh();
  }

  /**
   * @param {number} moment
   * @param {boolean} isAtEvent
   */
  #moveTo(moment, isAtEvent) {
    this.scene = new Scene(this.scene.story, moment);
    this.#isAtEvent = isAtEvent;
    this.#hasMoved = true;
    this.viewer.switchTo(this.scene.stage.tree);
    this.viewer.refresh();
  }

  /** @param {number} [moment] */
  seek = (moment) => {
    this.pause();
    if (moment === undefined) return;
    this.#moveTo(moment, true);
    if (this.follows) this.viewer.reveal(this.focus() ?? 0);
  };

  /**
   * Goes to the end of a frame.
   * @param {number} frame A position in the trace's `frames`.
   */
  seekFrame(frame) {
    this.pause();
    this.#showFrame(frame);
  }

  /** @param {number} frame */
  #showFrame(frame) {
    const { starts, order } = this.trace;
    this.#moveTo((starts[clamp(frame, 0, starts.length - 1) + 1] ?? order.length) - 1, false);
  }

  /** @param {number} number As the trace gives it. */
  seekFrameNumber(number) {
    this.seekFrame(lastUpTo(this.trace.frames, number));
  }

  /**
   * Goes to the nearest of some moments.
   * @param {number[]} moments
   * @param {number} way -1 or 1.
   */
  step(moments, way) {
    const { story, moment } = this.scene;
    // If the headline is the last that has happened, then that is where we are.
    const last = neighbour(story.steps, moment + 1, -1);
    const from =
      last !== undefined && last === this.#headline() ? last : moment + (way < 0 ? 1 : 0);
    this.seek(neighbour(moments, this.#isAtEvent ? moment : from, way));
  }

  togglePlay() {
    if (this.#playing) return this.pause();
    const last = this.trace.frames.length - 1;
    let position = this.scene.frame < last ? this.scene.frame : 0;
    let before = performance.now();
    const advance = () => {
      const now = performance.now();
      // After a stall, or time in a hidden tab, it carries on from where it was.
      position += (Math.min(now - before, 250) / 1000) * Number(fieldById("speed").value);
      before = now;
      if (Math.floor(position) !== this.scene.frame) this.#showFrame(Math.floor(position));
      this.#playing = requestAnimationFrame(advance);
      if (position >= last) this.pause();
    };
    byId("play").replaceChildren(icon("paused"));
    update(byId("story"), { "aria-live": "off" });
    advance();
  }

  pause() {
    if (!this.#playing) return;
    cancelAnimationFrame(this.#playing);
    this.#playing = 0;
    byId("play").replaceChildren(icon("running"));
    update(byId("story"), { "aria-live": "polite" });
  }

  /** The present event, or the one that says most about a whole frame. */
  #headline() {
    const { scene } = this;
    const { story } = scene;
    if (this.#isAtEvent) return scene.moment;
    const steps = scene.recent(story.steps, 200);
    return (
      scene.recent(story.interrupts, 1).at(0) ??
      steps.findLast((moment) => story.line(moment).event === "suspend") ??
      steps.at(-1)
    );
  }

  /** The node that the headline is about, if any. */
  focus() {
    const { story, stage } = this.scene;
    const headline = this.#headline();
    if (headline === undefined || story.stages.at(headline) !== stage) return undefined;
    const { node, tree } = story.line(headline);
    return tree === story.agent ? node : undefined;
  }

  #showClock() {
    const { scene, trace } = this;
    const { story } = scene;
    let last = scene.end;
    while (last > scene.start && ["profile", "end", "blueprint"].includes(story.line(last).event))
      last--;
    const { time } = story.line(last);
    const parts = [
      `of ${trace.frames.at(-1)}`,
      typeof time === "number" && `${time.toFixed(2)} s`,
      scene.state === "playing"
        ? `pass ${legible(story.passes.at(scene.moment))}`
        : legible(scene.state),
    ];
    byId("clock").textContent = parts.filter(Boolean).join(" · ");
    if (this.#hasMoved) fieldById("frame").value = String(trace.frames[scene.frame]);
  }

  #showMeasures() {
    const offered = this.measures();
    const bar = byId("measures");
    /** @type {[Measure | undefined, string][]} */
    const choices = [[undefined, "States"], ...MEASURES];
    choices.forEach(([measure, title], place) => {
      const button = bar.children[place] ?? bar.appendChild(html("button", {}, title));
      /** @type {HTMLElement} */ (button).onclick ??= () => this.showHeat(measure);
      button.toggleAttribute("hidden", !offered.includes(measure));
      update(button, { "aria-pressed": measure === this.measure });
    });
    byId("hottest").hidden = !this.measure;
    if (this.measure) this.profile.listHottest(this.measure, (node) => this.viewer.goTo(node));
  }

  render() {
    const { scene, viewer } = this;
    const headline = this.#headline();
    const sentence = headline === undefined ? undefined : tell(scene.story, headline);
    update(byId("story"), { class: sentence?.tone ?? "" }).replaceChildren(
      ...(sentence ? sentenceElements(sentence) : []),
    );
    update(byId("follow"), { "aria-pressed": this.follows });
    this.#showClock();
    this.#showMeasures();
    this.timeline.show(scene, viewer.selected, this.#hasMoved);
    showBlackboard(scene, this.seek);
    showEvents(scene, this.seek, headline);
    const node = this.#hasMoved && this.follows ? this.focus() : undefined;
    if (node !== undefined) viewer.camera.keepInSight(viewer.drawing.layout.box(node));
    this.#hasMoved = false;
  }
}

// One agent's part in a trace, indexed in one pass so that any moment can be looked up.
import { Changes } from "./history.js";

/** @typedef {import("./data.js").Line} Line */
/** @typedef {import("./tree.js").Tree} Tree */

/**
 * @typedef {object} Stage One of the blueprints that the agent ran.
 * @property {number} blueprint
 * @property {Tree} tree
 * @property {Changes<string>[]} states By node, for those that ever ran.
 * @property {Changes<Line>[]} scores By node, for those that ever gave any.
 * @property {number[]} runs By node, as counted here.
 * @property {number[]} calls
 */

export const RESULTS = new Set(["success", "failure", "error", "skipped"]);
export const SUSPENSIONS = new Set(["running", "executing", "sleep"]);

const STATE_AFTER = new Map([
  ["play", "playing"],
  ["respawn", "playing"],
  ["pause", "paused"],
  ["stop", "stopped"],
  ["finish", "finished"],
  ["destroy", "destroyed"],
  ["untrace", "not traced"],
]);

export class Story {
  /** @type {number[]} The moments of the events that can be stepped through. */
  steps = [];
  /** @type {number[]} Of those, the interrupts that began a chain, */
  interrupts = [];
  /** @type {number[]} the changes of keys, */
  writes = [];
  /** @type {number[]} and all that is drawn as an arrow. */
  arrows = [];
  /** @type {number[]} The ends of the passes that succeeded. */
  successes = [];
  /** @type {Changes<string>} The results of the others. */
  setbacks = new Changes();
  /** @type {Changes<Stage>} It changes whenever the tree is stated afresh. */
  stages = new Changes();
  /** @type {Changes<number>} The loop count, which changes as the root is entered. */
  passes = new Changes();
  /** @type {Changes<string>} Playing, paused and so on. */
  states = new Changes();
  /** @type {Changes<number | undefined>} The shared board that it is attached to. */
  boards = new Changes();
  /** @type {Map<number | undefined, Changes<Line>>} When each shared board was stated afresh. */
  statements = new Map();
  /** @type {Map<string, Changes<Line>>} */
  keys = new Map();
  /** @type {Changes<{ stage: Stage, node: number, others: number } | undefined>} By frame's end. */
  doing = new Changes();

  /** @type {Map<number, Stage>} */
  #byBlueprint = new Map();
  /** @type {boolean[]} By node. */
  #open = [];
  /** @type {Set<number>} */
  #suspended = new Set();
  /** @type {number[]} By node, how many of its children are open. */
  #openChildren = [];
  #loop = 1;

  /**
   * @param {import("./data.js").Trace} trace
   * @param {number} agent
   * @param {(blueprint: number) => Tree} treeOf
   */
  constructor(trace, agent, treeOf) {
    const { lines, order, starts } = trace;
    this.trace = trace;
    this.agent = agent;
    this.treeOf = treeOf;
    const boards = new Set(lines.filter((line) => line.tree === agent).map((line) => line.board));
    starts.forEach((start, frame) => {
      for (let moment = start; moment < (starts[frame + 1] ?? order.length); moment++) {
        const line = lines[order[moment]];
        if (line.tree === agent) this.#readOwn(line, moment);
        else if (line.event === "gap") this.steps.push(moment);
        else if (line.tree === undefined && (line.board === 0 || boards.has(line.board)))
          this.#readBoard(line, moment);
      }
      this.#endFrame(start);
    });
  }

  /** @param {number} moment */
  line(moment) {
    return this.trace.lines[this.trace.order[moment]];
  }

  /**
   * @param {Line} line
   * @param {number} moment
   */
  #readBoard(line, moment) {
    if (line.event === "board") historyIn(this.statements, line.board).add(moment, line);
    if (line.event !== "key") return;
    historyIn(this.keys, JSON.stringify([line.board, line.scope, line.key])).add(moment, line);
    if (line.initial || (line.board && line.board !== this.boards.values.at(-1))) return;
    this.steps.push(moment);
    this.writes.push(moment);
  }

  /**
   * @param {Line} line
   * @param {number} moment
   */
  #readOwn(line, moment) {
    if (line.event === "key") return this.#readBoard(line, moment);
    if (line.event === "tree") this.#restate(line, moment);
    if (line.event === "tree" && line.why === "repeat") return;
    if (line.event === "attach") this.boards.add(moment, line.board);
    if (line.event === "report" && line.result === "success") this.successes.push(moment);
    else if (line.event === "report" && line.result && RESULTS.has(line.result))
      this.setbacks.add(moment, line.result);
    if (line.event === "reset" && this.states.values.at(-1) === "finished")
      this.states.add(moment, "stopped");
    if (line.event === "untrace") this.#suspended.clear();
    const state = STATE_AFTER.get(line.event);
    if (state) this.states.add(moment, state);
    this.#loop = line.loop ?? this.#loop;
    if (line.node !== undefined) this.#readNode(line, line.node, moment);

    if (this.#isWorthAStep(line, moment)) this.steps.push(moment);
  }

  /**
   * A parent's turning to its children is not, nor an answer that the next line only repeats.
   * @param {Line} line
   * @param {number} moment
   */
  #isWorthAStep({ event, node = 0, child, result }, moment) {
    if (event !== "call" && event !== "suspend") return true;
    if (child !== undefined || (SUSPENSIONS.has(result ?? "") && this.#openChildren[node]))
      return false;
    const next = this.line(moment + 1);
    return (
      event === "suspend" || next?.event === "call" || next?.node !== node || next.result !== result
    );
  }

  /**
   * @param {Line} line
   * @param {number} moment
   */
  #restate({ blueprint = 0, board, state = "", loop = 1, ...line }, moment) {
    const tree = this.treeOf(blueprint);
    const stage = this.#byBlueprint.get(blueprint) ?? {
      blueprint,
      tree,
      states: [],
      scores: [],
      runs: [],
      calls: [],
    };
    this.#byBlueprint.set(blueprint, stage);
    this.stages.add(moment, stage);
    this.boards.add(moment, board);
    this.states.add(moment, state);
    this.passes.add(moment, loop);
    this.#open = [];
    this.#openChildren = [];
    this.#suspended.clear();
    for (const node of line.open ?? []) this.#mark(node, "open", moment);
    for (const node of line.suspended ?? []) this.#mark(node, "running", moment);
    for (const node of line.asleep ?? []) this.#mark(node, "sleep", moment);
  }

  get #stage() {
    return this.stages.values[this.stages.values.length - 1];
  }

  /**
   * @param {Line} line
   * @param {number} node
   * @param {number} moment
   */
  #readNode({ event, result = "", reason, origin = -1 }, node, moment) {
    const { runs, calls } = this.#stage;
    if (event === "enter") {
      runs[node] = (runs[node] ?? 0) + 1;
      if (node === 0) this.passes.add(moment, this.#loop);
      this.#mark(node, "open", moment);
    } else if (event === "call" || event === "complete") {
      if (event === "call") calls[node] = (calls[node] ?? 0) + 1;
      if (this.#suspended.has(node)) this.#mark(node, "open", moment);
      // A guard's test is made again without a run.
      else if (!this.#open[node] && RESULTS.has(result)) this.#mark(node, result, moment);
    } else if (event === "suspend" && SUSPENSIONS.has(result)) {
      this.#mark(node, result, moment);
    } else if (event === "exit" && RESULTS.has(result)) {
      this.#mark(node, result, moment);
    } else if (event === "interrupt") {
      const before = this.line(moment - 1);
      const isInChain = before.event === "interrupt" || before.status === "interrupt";
      const climbs = origin < 0 ? isInChain : origin !== node;
      if (!climbs) this.interrupts.push(moment);
      if (!climbs) this.arrows.push(moment);
      if (reason !== "pause") this.#mark(node, "interrupted", moment);
    } else if (event === "scores") {
      (this.#stage.scores[node] ??= new Changes()).add(moment, this.line(moment));
    } else if (event === "notify") {
      this.arrows.push(moment);
    }
  }

  /**
   * @param {number} node
   * @param {string} state
   * @param {number} moment
   */
  #mark(node, state, moment) {
    const { states, tree } = this.#stage;
    // A parallel also rests between frames, but it is its children that are at work.
    const rests = SUSPENSIONS.has(state) && !this.#openChildren[node];
    const isOpen = SUSPENSIONS.has(state) || state === "open";
    const wasOpen = this.#open[node] ?? false;
    if (isOpen && wasOpen && !rests && !this.#suspended.has(node)) return;
    (states[node] ??= new Changes()).add(moment, isOpen && !rests ? "open" : state);
    const parent = tree.parents[node];
    if (node > 0)
      this.#openChildren[parent] =
        (this.#openChildren[parent] ?? 0) + Number(isOpen) - Number(wasOpen);
    if (rests) this.#suspended.add(node);
    else this.#suspended.delete(node);
    this.#open[node] = isOpen;
  }

  /** @param {number} start */
  #endFrame(start) {
    let node = Infinity;
    if (this.states.values.at(-1) !== "paused")
      for (const suspended of this.#suspended) node = Math.min(node, suspended);
    const stage = this.#stage;
    const others = this.#suspended.size - 1;
    const now = node < Infinity ? { stage, node, others } : undefined;
    const last = this.doing.values.at(-1);
    if (now?.node !== last?.node || now?.others !== last?.others || now?.stage !== last?.stage)
      this.doing.add(start, now);
  }
}

/**
 * @template Key
 * @param {Map<Key, Changes<Line>>} histories
 * @param {Key} key
 */
function historyIn(histories, key) {
  const history = histories.get(key) ?? new Changes();
  histories.set(key, history);
  return history;
}

// The profile: how often each node ran, and for how long.
import { byId, heading, html, rowButton } from "./dom.js";
import { spellCount } from "./text.js";

/** @typedef {import("./story.js").Stage} Stage */
/** @typedef {"runs" | "calls" | "seconds"} Measure */

/** @type {[Measure, string][]} */
export const MEASURES = [
  ["runs", "Runs"],
  ["calls", "Calls"],
  ["seconds", "Time"],
];

const HOTTEST = 6;

/**
 * @param {Measure} measure
 * @param {number} amount
 */
export function spellAmount(measure, amount) {
  if (measure !== "seconds") return spellCount(amount);
  const [unit, size] = amount >= 1 ? ["s", 1] : amount >= 1e-3 ? ["ms", 1e-3] : ["µs", 1e-6];
  return `${Number((amount / size).toPrecision(3))} ${unit}`;
}

export class Profile {
  /**
   * A trace that was cut off has no profile, and then the agent's own events are counted.
   * @param {Stage} stage
   * @param {import("./data.js").Line} [line]
   */
  constructor(stage, line) {
    this.stage = stage;
    this.isCounted = !line;
    /** @type {Partial<Record<Measure, unknown>>} */
    const source = line ?? stage;
    /** @type {Map<Measure, number[]>} Running totals, so that a subtree's is a difference. */
    this.totals = new Map();
    /** @type {Map<Measure, number[]>} Nodes, the hottest first. */
    this.rankings = new Map();
    for (const [measure] of MEASURES) {
      const amounts = source[measure];
      if (!Array.isArray(amounts)) continue;
      const nodes = [...stage.tree.parents.keys()].filter((node) => amounts[node] > 0);
      const totals = [0];
      for (const node of stage.tree.parents.keys())
        totals.push(totals[node] + (amounts[node] > 0 ? Number(amounts[node]) : 0));
      this.totals.set(measure, totals);
      this.rankings.set(
        measure,
        nodes.sort((a, b) => amounts[b] - amounts[a]),
      );
    }
  }

  /**
   * @param {Measure} measure
   * @param {number} node
   * @param {number} end Nodes up to this one count too.
   */
  amount(measure, node, end = node + 1) {
    const totals = this.totals.get(measure);
    return totals ? totals[end] - totals[node] : 0;
  }

  /**
   * The heat of the nodes that are shown. A folded one has that of all that it hides.
   * @param {Measure} measure
   */
  heatMap(measure) {
    const { tree } = this.stage;
    const amounts = tree.shownNodes().map((node) => ({
      node,
      amount: this.amount(measure, node, tree.folded.has(node) ? tree.ends[node] : node + 1),
    }));
    const most = amounts.reduce((top, { amount }) => Math.max(top, amount), 0);
    return new Map(
      amounts
        .filter(({ amount }) => amount > 0)
        .map(({ node, amount }) => [
          node,
          { share: Math.sqrt(amount / most), figure: spellAmount(measure, amount) },
        ]),
    );
  }

  /**
   * @param {Measure} measure
   * @param {(node: number) => void} choose
   */
  listHottest(measure, choose) {
    const rows = (this.rankings.get(measure) ?? [])
      .slice(0, HOTTEST)
      .map((node) =>
        rowButton(
          {},
          () => choose(node),
          html("span", {}, this.stage.tree.placedTitle(node)),
          html("span", { class: "value" }, spellAmount(measure, this.amount(measure, node))),
        ),
      );
    const whose = this.isCounted ? "this agent" : "all traced agents";
    byId("hottest").replaceChildren(heading("Hottest nodes", `whole trace, ${whose}`), ...rows);
  }
}

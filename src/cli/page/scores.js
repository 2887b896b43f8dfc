// The table of the scores that a node last gave to candidates, or to its children.
import { heading, html } from "./dom.js";
import { lastUpTo } from "./history.js";
import { counted, spellValue } from "./text.js";

/** @typedef {{ child?: number, candidate?: unknown, score?: unknown, bonus?: unknown, parts?: unknown }} Row */

const MOST_ROWS = 50;

/** @param {unknown} number */
const spellScore = (number) => (typeof number === "number" ? String(+number.toFixed(3)) : "–");

/** @param {Row} row */
const rankOf = ({ score, bonus }) =>
  typeof score === "number" ? score + (typeof bonus === "number" ? bonus : 0) : -Number.MAX_VALUE;

/**
 * A budget spreads one search over several lines, all since the node's run began.
 * @param {import("./scene.js").Scene} scene
 * @param {number} node
 */
function latestLines({ stage, story, moment }, node) {
  const history = stage.scores[node];
  const last = history ? lastUpTo(history.moments, moment) : -1;
  if (last < 0) return undefined;
  const states = stage.states[node];
  let start = states ? lastUpTo(states.moments, history.moments[last]) : -1;
  while (start > 0 && ["open", "running"].includes(states.values[start - 1])) start--;
  const isSearch = stage.tree.captions[node].type === "find_best" && start >= 0;
  const first = isSearch ? lastUpTo(history.moments, states.moments[start]) + 1 : last;
  const frame = story.trace.frames[lastUpTo(story.trace.starts, history.moments[last])];
  return { lines: history.values.slice(Math.min(first, last), last + 1), frame };
}

/**
 * @param {import("./scene.js").Scene} scene
 * @param {number} node
 */
export function scoreTable(scene, node) {
  const latest = latestLines(scene, node);
  if (!latest) return [];
  const { tree } = scene.stage;
  const { child, choice } = latest.lines[latest.lines.length - 1];
  /** @type {Row[]} */
  const rows = latest.lines
    .flatMap((line) => (Array.isArray(line.rows) ? line.rows : []))
    .filter(Boolean)
    .sort((a, b) => rankOf(b) - rankOf(a));
  /** @type {number[]} */
  const criteria = [];
  if (rows.some((row) => Array.isArray(row.parts)))
    for (let each = node + 1; each < tree.ends[node]; each = tree.ends[each]) criteria.push(each);
  const chosen = rows.find((row) =>
    child === undefined
      ? choice !== undefined && JSON.stringify(row.candidate) === JSON.stringify(choice)
      : row.child === child,
  );
  const columns = criteria.map((each) => tree.title(each));
  /** @param {Row} row */
  const rowElement = (row) => {
    const isChild = Number.isInteger(row.child) && tree.captions[row.child ?? -1];
    const parts = Array.isArray(row.parts) ? row.parts : [];
    const bonus = row.bonus === undefined ? "" : ` + ${spellScore(row.bonus)}`;
    return html(
      "tr",
      { class: row === chosen ? "chosen" : "" },
      html(
        "th",
        { scope: "row" },
        isChild ? tree.title(row.child ?? 0) : spellValue(row.candidate),
      ),
      html("td", {}, spellScore(row.score) + bonus),
      ...columns.map((_, place) => html("td", {}, spellScore(parts[place]))),
    );
  };
  const titles = ["score", ...columns].map((title) => html("th", { scope: "col" }, title));
  const table = html(
    "table",
    {},
    html("tr", {}, html("td", {}), ...titles),
    ...rows.slice(0, MOST_ROWS).map(rowElement),
  );
  return [
    heading("Scores", `frame ${latest.frame}`),
    html("div", { class: "scores" }, table),
    rows.length > MOST_ROWS
      ? html("p", {}, `And ${counted(rows.length - MOST_ROWS, "more row")}.`)
      : "",
  ];
}

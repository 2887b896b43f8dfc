// The panels beside the drawing.
import { byId, heading, html, icon, rowButton } from "./dom.js";
import { MEASURES, spellAmount } from "./heat.js";
import { lastUpTo } from "./history.js";
import { scoreTable } from "./scores.js";
import { counted, legible, spellCount, spellValue } from "./text.js";
import { VERBS, sentenceElements, tell } from "./words.js";

/** @typedef {import("./scene.js").Scene} Scene */

// However busy a frame or large a board, a panel holds no more rows than these.
const MOST_EVENTS = 40;
const MOST_KEYS = 100;

/**
 * @param {string} name
 * @param {string} value
 */
function fact(name, value) {
  return html(
    "div",
    { class: "row wordy" },
    html("span", {}, name),
    html("span", { class: "value" }, value),
  );
}

/**
 * How a node stands, and since when.
 * @param {Scene} scene
 * @param {number} node
 * @param {(moment: number) => void} seek
 */
function standing(scene, node, seek) {
  const { story } = scene;
  const { state, since } = scene.look(node);
  if (state === "idle") return html("p", {}, "It has not run in this pass.");
  const frame = story.trace.frames[lastUpTo(story.trace.starts, since)];
  const rest = state === "interrupted" ? tell(story, since).rest : (VERBS.get(state) ?? state);
  const sentence = { tone: state, subject: `Frame ${frame}:`, rest: `it ${rest}` };
  return rowButton({ class: `wordy ${state}` }, () => seek(since), ...sentenceElements(sentence));
}

/**
 * @param {import("./tree.js").Tree} tree
 * @param {number} node
 * @param {{ scene: Scene, profile: import("./heat.js").Profile, seek: (moment: number) => void }} [run]
 */
export function showDetails(tree, node, run) {
  const { type, kind, name, id, note, params } = tree.captions[node];
  const about = tree.types.get(type)?.about;
  const measures = MEASURES.flatMap(([measure, title]) =>
    run?.profile.totals.has(measure)
      ? `${title}: ${spellAmount(measure, run.profile.amount(measure, node))}`
      : [],
  );
  byId("details").replaceChildren(
    heading(legible(name || type), `${kind}, node ${node}`),
    run ? standing(run.scene, node, run.seek) : "",
    ...(run ? scoreTable(run.scene, node) : []),
    note ? html("p", { class: "note" }, legible(note)) : "",
    name && node > 0 ? fact("type", legible(type)) : "",
    id ? fact("id", legible(id)) : "",
    ...params.map(([param, value]) => fact(legible(param), legible(value))),
    about ? html("p", {}, legible(about.replaceAll("`", ""))) : "",
    run ? html("p", {}, measures.join(" · ")) : "",
  );
}

/**
 * @param {Scene} scene
 * @param {(moment: number) => void} seek
 */
export function showBlackboard(scene, seek) {
  const keys = scene.keys();
  const changes = keys.filter(({ changed }) => changed);
  // Keys keep their places while they all fit. If they do not, those that changed come first.
  const listed = keys.length > MOST_KEYS ? [...new Set([...changes, ...keys])] : keys;
  const rows = listed.slice(0, MOST_KEYS).map(({ line, since, changed, before }) => {
    const value = spellValue(line.value);
    const owner =
      line.scope === undefined || line.board !== undefined
        ? ""
        : ` in ${scene.stage.tree.title(line.scope)}`;
    return rowButton(
      {
        class: changed ? "key changed" : "key",
        title: `${value}\nClick to go to its last change.`,
      },
      () => seek(since),
      icon("key"),
      html("span", {}, legible(line.key), html("small", {}, owner)),
      html(
        "span",
        { class: "value" },
        changed && before !== null ? html("s", {}, spellValue(before)) : "",
        value,
      ),
    );
  });
  const unlisted = keys.length - rows.length;
  byId("blackboard").replaceChildren(
    heading("Blackboard", changes.length ? `${spellCount(changes.length)} changed` : ""),
    ...rows,
    keys.length === 0 ? html("p", {}, "No key is set.") : "",
    unlisted > 0 ? html("p", {}, `And ${counted(unlisted, "more key")}.`) : "",
  );
}

/**
 * @param {Scene} scene
 * @param {(moment: number) => void} seek
 * @param {number} [focus] The moment to mark, and to list the events around.
 */
export function showEvents(scene, seek, focus = scene.moment) {
  const { story } = scene;
  const { steps } = story;
  const first = lastUpTo(steps, scene.start - 1) + 1;
  const end = lastUpTo(steps, scene.end) + 1;
  const from = Math.max(
    first,
    Math.min(lastUpTo(steps, focus) - MOST_EVENTS / 2, end - MOST_EVENTS),
  );
  const to = Math.min(end, from + MOST_EVENTS);
  const rows = steps.slice(from, to).map((moment) => {
    const sentence = tell(story, moment);
    const classes = `wordy ${sentence.tone}${moment > scene.moment ? " later" : ""}`;
    const attributes = { class: classes, "aria-current": moment === focus };
    return rowButton(attributes, () => seek(moment), ...sentenceElements(sentence));
  });
  /** @type {(count: number, which: string, step: number) => Node | string} */
  const more = (count, which, step) =>
    count > 0 ? rowButton({ class: "plain" }, () => seek(steps[step]), counted(count, which)) : "";
  const panel = byId("events");
  panel.replaceChildren(
    heading(`Frame ${story.trace.frames[scene.frame]}`, counted(end - first, "event")),
    more(from - first, "earlier event", from - 1),
    ...rows,
    more(end - to, "later event", to),
    rows.length === 0 ? html("p", {}, "Nothing happened to this agent.") : "",
  );
  panel.querySelector('[aria-current="true"]')?.scrollIntoView({ block: "nearest" });
}

// All that keys and buttons can do. The help is made from this table too.
import { byId, fieldById, html, update } from "./dom.js";

/** @typedef {import("./viewer.js").Viewer} Viewer */
/** @typedef {import("./player.js").Player} Player */
/** @typedef {[keys: string[], label: string, action: () => void]} Command */

const PAN = 120;

const KEY_NAMES = new Map([
  [" ", "Space"],
  ["ArrowLeft", "←"],
  ["ArrowRight", "→"],
  ["ArrowUp", "↑"],
  ["ArrowDown", "↓"],
  ["Escape", "Esc"],
]);

function switchTheme() {
  const { style } = document.documentElement;
  const isDark = style.colorScheme
    ? style.colorScheme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
}

/**
 * @param {Viewer} viewer
 * @returns {Record<string, Command>}
 */
function viewCommands(viewer) {
  const { camera } = viewer;
  /** @param {(node: number) => number | undefined} relative */
  const walk = (relative) => () => viewer.goTo(viewer.selected < 0 ? 0 : relative(viewer.selected));
  /** @param {number} way */
  const sibling = (way) =>
    walk((node) => {
      const siblings = viewer.tree.children[viewer.tree.parents[node]] ?? [];
      return siblings[siblings.indexOf(node) + way];
    });
  /** @param {() => boolean | void} change May give the direction to draw in. */
  const reshape = (change) => () => {
    viewer.rearrange(0, change() ?? undefined);
    viewer.present();
  };
  return {
    search: [["/"], "Search; then Enter for the next match", () => fieldById("search").select()],
    parent: [["w"], "Select the parent", walk((node) => viewer.tree.parents[node])],
    child: [["s"], "Select the first child", walk((node) => viewer.tree.children[node][0])],
    before: [["a"], "Select the sibling before", sibling(-1)],
    after: [["d"], "Select the sibling after", sibling(1)],
    deselect: [["Escape"], "Select nothing", () => viewer.select(-1)],
    fold: [["x"], "Fold or unfold the selected node", () => viewer.toggleFold(viewer.selected)],
    unfoldAll: [["e"], "Unfold everything", reshape(() => viewer.tree.folded.clear())],
    foldAll: [["c"], "Fold all but the top", reshape(() => viewer.tree.foldDownTo(0))],
    zoomIn: [["+", "="], "Zoom in", () => camera.zoom(1.25)],
    zoomOut: [["-"], "Zoom out", () => camera.zoom(0.8)],
    fit: [["f"], "Fit the tree to the window", () => camera.fit()],
    left: [["Shift ArrowLeft"], "Look left", () => camera.pan(PAN, 0)],
    right: [["Shift ArrowRight"], "Look right", () => camera.pan(-PAN, 0)],
    up: [["Shift ArrowUp"], "Look up", () => camera.pan(0, PAN)],
    down: [["Shift ArrowDown"], "Look down", () => camera.pan(0, -PAN)],
    turn: [["r"], "Draw downwards or across", reshape(() => !viewer.drawing.layout.across)],
    theme: [["t"], "Light or dark", switchTheme],
    help: [
      ["?"],
      "List the keys",
      () => /** @type {HTMLDialogElement} */ (byId("help")).showModal(),
    ],
  };
}

/**
 * @param {Player} player
 * @returns {Record<string, Command>}
 */
function traceCommands(player) {
  const { viewer } = player;
  /** @param {number} frames */
  const skip = (frames) => () => player.seekFrame(player.scene.frame + frames);
  /** @type {(list: "steps" | "interrupts", way: number) => () => void} */
  const step = (list, way) => () => player.step(player.scene.story[list], way);
  /** @param {number} way */
  const stepNode = (way) => () =>
    player.step(player.scene.stage.states[viewer.selected]?.moments ?? [], way);
  const nextHeat = () => {
    const measures = player.measures();
    player.showHeat(measures[measures.indexOf(player.measure) + 1]);
  };
  const toggleFollow = () => {
    player.follows = !player.follows;
    viewer.refresh();
  };
  return {
    play: [[" "], "Play or pause", () => player.togglePlay()],
    previousFrame: [["ArrowLeft"], "Previous frame", skip(-1)],
    nextFrame: [["ArrowRight"], "Next frame", skip(1)],
    previousEvent: [["ArrowUp", ","], "Previous event", step("steps", -1)],
    nextEvent: [["ArrowDown", "."], "Next event", step("steps", 1)],
    previousInterrupt: [["["], "Previous interrupt", step("interrupts", -1)],
    nextInterrupt: [["]"], "Next interrupt", step("interrupts", 1)],
    previousOfNode: [["p"], "Previous event of the selected node", stepNode(-1)],
    nextOfNode: [["n"], "Next event of the selected node", stepNode(1)],
    back: [["PageUp"], "Back 100 frames", skip(-100)],
    forward: [["PageDown"], "On 100 frames", skip(100)],
    first: [["Home"], "First frame", skip(-Infinity)],
    last: [["End"], "Last frame", skip(Infinity)],
    heat: [["h"], "Next heat map", nextHeat],
    follow: [["l"], "Keep the action in sight, or not", toggleFollow],
  };
}

/** @param {string} key */
function spellKey(key) {
  const parts = key === " " ? [key] : key.split(" ");
  return parts
    .map((part) => KEY_NAMES.get(part) ?? part[0].toUpperCase() + part.slice(1))
    .join(" ");
}

/**
 * The key as the tables have it, or nothing if it is meant for the browser or for a control.
 * @param {KeyboardEvent} event
 */
function keyOf(event) {
  const { key, target } = event;
  // On many keyboards, brackets are typed with AltGr, which counts as both of these.
  const isShortcut = event.metaKey || (event.ctrlKey !== event.altKey && !/^[[\]]$/.test(key));
  const control = key === " " ? ", button" : /^(ArrowUp|ArrowDown)$/.test(key) ? ", select" : "";
  const owners = `input, dialog${control}`;
  if (isShortcut || (target instanceof Element && target.closest(owners))) return undefined;
  if (key.length === 1) return key.toLowerCase();
  return event.shiftKey ? `Shift ${key}` : key;
}

/** @param {Viewer} viewer */
export function bindCommands(viewer) {
  const commands = { ...(viewer.player && traceCommands(viewer.player)), ...viewCommands(viewer) };
  for (const [name, [keys, label, action]] of Object.entries(commands)) {
    const caps = keys.map((key) => html("kbd", {}, spellKey(key)));
    byId("keys").append(html("div", {}, html("span", {}, label), ...caps));
    const button = document.querySelector(`[data-command="${name}"]`);
    if (!button) continue;
    update(button, { "aria-label": label, title: `${label} (${spellKey(keys[0])})` });
    button.addEventListener("click", action);
  }
  addEventListener("keydown", (event) => {
    const key = keyOf(event);
    const command = Object.values(commands).find(([keys]) => key && keys.includes(key));
    if (!command) return;
    event.preventDefault();
    command[2]();
  });
  // A button that the mouse pressed would otherwise keep the focus, and take the space bar.
  addEventListener("click", ({ target, detail }) => {
    if (detail > 0 && target instanceof Element) target.closest("button")?.blur();
  });
}

// Puts the page together.
import { bindCommands } from "./commands.js";
import { readData } from "./data.js";
import { byId, fieldById, html, icon } from "./dom.js";
import { Player } from "./player.js";
import { counted, legible } from "./text.js";
import { Tree } from "./tree.js";
import { Viewer } from "./viewer.js";

const KINDS = [
  "sequence",
  "selector",
  "parallel",
  "decorator",
  "guard",
  "loop",
  "timer",
  "subtree",
  "condition",
  "action",
];
const KIND_LEGEND = [...KINDS.map((kind) => [kind, kind]), ["leaf", "the game's leaf"]];
const STATE_LEGEND = [
  ["running", "running"],
  ["executing", "executing"],
  ["sleep", "asleep"],
  ["paused", "paused"],
  ["success", "success"],
  ["failure", "failure"],
  ["error", "error"],
  ["skipped", "skipped"],
  ["interrupted", "interrupted"],
  ["notify", "notification"],
];

/**
 * @param {import("./data.js").Data} data
 * @param {Tree} tree
 */
function fillFrame({ file, source, notice, trace }, tree) {
  document.title = `${tree.title(0)} · Bosk`;
  document.body.classList.toggle("has-trace", trace !== undefined);
  byId("title").textContent = tree.title(0);
  byId("subtitle").textContent = legible(
    [file, counted(tree.size, "node"), source].filter(Boolean).join(" · "),
  );
  byId("notice").textContent = legible(notice);
  byId("notice").hidden = !notice;
  for (const element of document.querySelectorAll("[data-icon]"))
    element.append(icon(element.getAttribute("data-icon") ?? ""));
  for (const [name, words] of trace ? STATE_LEGEND : KIND_LEGEND)
    byId("legend").append(html("li", { class: name }, icon(name), words));
  if (trace) byId("legend").append(html("li", {}, "hollow: an earlier frame"));
}

/** @param {Viewer} viewer */
function bindCanvas(viewer) {
  /** @param {Event} event */
  const hit = ({ target }) => ({
    node: Number(/** @type {Element} */ (target).closest(".card")?.getAttribute("data-node") ?? -1),
    isHandle: /** @type {Element} */ (target).closest(".handle") !== null,
  });
  byId("canvas").addEventListener("click", (event) => {
    const { node, isHandle } = hit(event);
    if (viewer.camera.dragged) return;
    if (viewer.camera.isFar) viewer.camera.zoomTo(event);
    else if (isHandle || event.detail === 2) viewer.toggleFold(node);
    else viewer.select(node);
  });
}

/** @param {Viewer} viewer */
function bindSearch(viewer) {
  const box = fieldById("search");
  box.addEventListener("input", () => {
    viewer.search.run(viewer.tree);
    viewer.refresh();
  });
  box.addEventListener("keydown", ({ key, shiftKey }) => {
    if (key === "Enter") viewer.goTo(viewer.search.beside(viewer.selected, shiftKey ? -1 : 1));
    if (key !== "Escape") return;
    box.value = "";
    box.dispatchEvent(new Event("input"));
    byId("canvas").focus();
  });
}

/** @param {Player} player */
function bindPlayer(player) {
  const { agents, lines } = player.trace;
  const statements = new Map(
    lines.filter(({ event }) => event === "tree").map((line) => [line.tree, line]),
  );
  const chooser = fieldById("agent");
  for (const agent of agents) {
    const { name, index } = statements.get(agent) ?? {};
    chooser.append(html("option", { value: agent }, `${legible(name)} #${legible(index)}`));
  }
  chooser.hidden = agents.length < 2;
  chooser.addEventListener("change", () => player.chooseAgent(Number(chooser.value)));
  const frame = fieldById("frame");
  frame.addEventListener("change", () => {
    player.seekFrameNumber(Number(frame.value));
    byId("timeline").focus();
  });
  player.timeline.measure();
}

function start() {
  const data = readData();
  const tree = new Tree(
    data.nodes.map((caption) => data.captions[caption]),
    data.parents,
    new Map(data.types.map((type) => [type.type, type])),
  );
  fillFrame(data, tree);
  const viewer = new Viewer(tree);
  if (data.trace) {
    viewer.player = new Player(viewer, data.trace);
    bindPlayer(viewer.player);
  }
  bindCanvas(viewer);
  bindSearch(viewer);
  bindCommands(viewer);
  viewer.open();
  new ResizeObserver(() => {
    viewer.player?.timeline.measure();
    viewer.resize();
  }).observe(byId("canvas"));
}

start();

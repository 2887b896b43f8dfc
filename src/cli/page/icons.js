// Every icon, as a path to be stroked in a square of 16.

const RING = "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2";

/** @type {Record<string, string>} */
export const ICONS = {
  root: "M8 14V8M8 10.5 3.5 6.5V4M8 8V2M8 10.5l4.5-4V4",
  sequence: "M2 8h12M10 4l4 4-4 4",
  selector: "M4.8 5.5a3.2 3.2 0 1 1 4.6 2.9C8.5 8.9 8 9.3 8 10.5M8 13.5v.1",
  parallel: "M2 4.5h11M10.5 2 13 4.5 10.5 7M2 11.5h11M10.5 9l2.5 2.5-2.5 2.5",
  composite: "M8 2v6M3 14V8h10v6",
  decorator: "M8 2l6 6-6 6-6-6z",
  guard: "M8 2l5 2v4c0 3-2 5-5 6-3-1-5-3-5-6V4z",
  loop: "M13 9a5 5 0 1 1-1-4.2L13.5 6M13.5 2.5V6H10",
  timer: `${RING}M8 5v3l2 1.5`,
  subtree: "M5.5 5.5h8v8h-8zM2.5 10.5v-8h8",
  condition: "M1.5 8Q8 0 14.5 8 8 16 1.5 8M8 7a1 1 0 1 0 0 2 1 1 0 0 0 0-2",
  action: "M4 4h8v8H4z",
  leaf: "M3 13 9 7M4 12C2 6 7 3 13 3c0 6-3 11-9 9",

  open: "M8 2.5v11M4 9.5l4 4 4-4",
  running: "M5.5 3.5v9L12.5 8z",
  executing: "M4 8l4-4 4 4M4 12.5l4-4 4 4",
  sleep: "M4.5 4h7l-7 8h7",
  paused: "M5.5 4v8M10.5 4v8",
  success: "M3.5 8.5l3 3 6-7",
  failure: "M4.5 4.5l7 7M11.5 4.5l-7 7",
  error: "M8 3v6M8 12.7v.1",
  skipped: "M4 8h8",
  interrupted: "M9.5 2 4.5 8.5h7l-5 5.5",
  notify: "M8 14v-.1M8 10.5v-.1M8 7V2.5M4.5 6 8 2.5 11.5 6",
  key: "M3 13l.7-3.2L11 2.5 13.5 5l-7.3 7.3z",
  signal: "M4 8v.1M7 5a4 4 0 0 1 0 6M10 2.5a7.5 7.5 0 0 1 0 11",
  plain: "M8 7.5a.5.5 0 1 0 0 1 .5.5 0 0 0 0-1",

  search: "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9M10.5 10.5 14 14",
  theme: "M13.5 9.5a5.8 5.8 0 1 1-7-7 5 5 0 0 0 7 7",
  help: "M1.5 4h13v8.5h-13zM4.5 7h.1M8 7h.1M11.5 7h.1M5.5 10h5",
  plus: "M3 8h10M8 3v10",
  minus: "M3 8h10",
  fit: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
  turn: "M4 13V4h9M2 11l2 2 2-2M11 2l2 2-2 2",
  unfold: "M4.5 5.5 8 2l3.5 3.5M4.5 10.5 8 14l3.5-3.5",
  fold: "M4.5 2.5 8 6l3.5-3.5M4.5 13.5 8 10l3.5 3.5",
  follow: "M8 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8M8 1.5V5M8 11v3.5M1.5 8H5M11 8h3.5",
  previous: "M10 3.5 5.5 8l4.5 4.5",
  next: "M6 3.5 10.5 8 6 12.5",
  previousFrame: "M12 3.5 7.5 8l4.5 4.5M4 3.5v9",
  nextFrame: "M4 3.5 8.5 8 4 12.5M12 3.5v9",
};

/** @type {[RegExp, string][]} */
const FAMILIES = [
  [/sequence$/, "sequence"],
  [/selector$|^round_robin$|^reactive_utility$/, "selector"],
  [/parallel$|^quorum$|^service$/, "parallel"],
  [/^(guard|precondition|run_while)$/, "guard"],
  [/repeat|retry|^for_each$|^subplan$/, "loop"],
  [/^(wait|delay|timeout|cooldown|throttle)$/, "timer"],
  [/^subtree$/, "subtree"],
];

/**
 * @param {import("./tree.js").Tree} tree
 * @param {number} node
 */
export function iconOf(tree, node) {
  const caption = tree.captions[node];
  const family =
    tree.types.get(caption.type)?.builtIn &&
    FAMILIES.find(([pattern]) => pattern.test(caption.type));
  return family ? family[1] : caption.kind;
}

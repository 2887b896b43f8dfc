// The events of a trace, in plain words.
import { html, icon } from "./dom.js";
import { RESULTS, SUSPENSIONS } from "./story.js";
import { legible, spellValue } from "./text.js";

/** @typedef {import("./data.js").Line} Line */
/** @typedef {import("./tree.js").Tree} Tree */

/**
 * @typedef {object} Sentence
 * @property {string} tone A class of theme.css.
 * @property {string} [icon] The icon, if it is not the tone's own.
 * @property {string} subject
 * @property {string} rest
 */

export const VERBS = new Map([
  ["open", "has started"],
  ["success", "succeeded"],
  ["failure", "failed"],
  ["error", "gave an error"],
  ["skipped", "was skipped"],
  ["running", "is running"],
  ["executing", "is executing"],
  ["sleep", "sleeps"],
  ["paused", "is paused"],
]);

const ABOUT_THE_TREE = new Map([
  ["start", "is traced from here"],
  ["override", "has changed by an override"],
  ["reload", "was reloaded"],
  ["restore", "was restored from a snapshot"],
  ["untrace", "is traced no longer"],
  ["finish", "has finished"],
  ["play", "was played"],
  ["pause", "was paused"],
  ["stop", "was stopped"],
  ["reset", "was reset"],
  ["respawn", "was respawned"],
  ["destroy", "was destroyed"],
]);

/**
 * A node's title inside a sentence, where a name of several words needs quotes.
 * @param {Tree} tree
 * @param {number} node
 */
function mention(tree, node) {
  const title = tree.title(node);
  return title.includes(" ") ? `“${title}”` : title;
}

/**
 * What made a guard test again, if it was not a poll.
 * @param {Line} line
 */
function trigger({ key, signal }) {
  if (key !== undefined) return `${legible(key)} changed`;
  return signal === undefined ? "" : `signal ${legible(signal)} came`;
}

/**
 * Why a node was interrupted: in a few words, and in full.
 * @param {Line} line
 * @param {Tree} tree
 */
export function explainInterrupt(line, tree) {
  const by = line.by === undefined ? "" : mention(tree, line.by);
  const reason = legible(line.reason);
  const because = trigger(line);
  switch (line.cause) {
    case "guard":
      return [because || "test changed", `by ${by}, because ${because || "its test changed"}`];
    case "parent":
      return [`cut short by ${by}`, `by ${by}, which cut its branch short`];
    case "transition":
      return [`left by ${by}`, `by the transition ${by}`];
    case "displaced":
      return [`displaced by ${by}`, `because ${by} started in another branch`];
    case "closed":
      return ["cleaned up", "once its clean-up had ended"];
    case "give_up":
      return ["gave up", `because ${by} gave up`];
    case "command":
      return [`${reason} command`, `by a command to ${reason}`];
    case "breakpoint":
    case "reload":
      return [line.cause, `by a ${line.cause}`];
    case "override":
      return [line.cause, "by an override"];
    default:
      return [reason, `(${reason})`];
  }
}

/**
 * @param {Line} line
 * @param {number} node
 * @param {Tree} tree
 * @returns {[tone: string, rest: string]}
 */
function aboutNode(line, node, tree) {
  const result = legible(line.result);
  const tone = RESULTS.has(result) || SUSPENSIONS.has(result) ? result : "plain";
  switch (line.event) {
    case "enter":
      return ["plain", "starts"];
    case "exit":
    case "suspend":
      return [tone, VERBS.get(result) ?? result];
    case "call": {
      const isOwn = line.type === undefined || tree.captions[node].type === line.type;
      const hook = isOwn ? legible(line.hook) : legible(line.type);
      return ["plain", `${hook}: ${result}`];
    }
    case "complete":
      return [tone, `was completed by the host: ${result}`];
    case "notify": {
      const hearers = (line.to ?? []).map((to) => (to === 0 ? "the root" : mention(tree, to)));
      return ["notify", `notifies ${hearers.join(", then ")}: ${legible(line.status)}`];
    }
    case "scores": {
      const winner =
        line.child !== undefined
          ? mention(tree, line.child)
          : line.choice !== undefined && spellValue(line.choice);
      return ["plain", winner ? `scores ${winner} best` : "gives its scores"];
    }
    case "retest":
      return ["plain", `tests again${trigger(line) && `, because ${trigger(line)}`}`];
    case "interrupt":
      return (line.origin ?? node) === node
        ? ["interrupted", `was interrupted ${explainInterrupt(line, tree)[1]}`]
        : ["interrupted", `was interrupted with ${mention(tree, line.origin ?? node)}`];
    case "closing":
      return ["interrupted", `must clean up, as it is aborted ${explainInterrupt(line, tree)[1]}`];
    case "closed":
      return ["plain", "has nothing left to clean up"];
    case "break":
      return ["interrupted", `hit a breakpoint at its ${legible(line.on)}`];
    case "log":
      return ["plain", `says: ${legible(line.text)}`];
    case "fault":
      return ["error", `has a fault: ${legible(line.text)}`];
    default:
      return ["plain", legible(line.event)];
  }
}

/**
 * @param {import("./story.js").Story} story
 * @param {number} moment
 * @returns {Sentence}
 */
export function tell(story, moment) {
  const line = story.line(moment);
  const { tree } = story.stages.at(moment) ?? story.stages.values[0];
  if (line.node !== undefined && line.tree === story.agent) {
    const [tone, rest] = aboutNode(line, line.node, tree);
    return {
      tone,
      icon: line.event === "enter" ? "open" : tone,
      subject: tree.title(line.node),
      rest,
    };
  }
  const pass = `Pass ${legible(line.loop)}`;
  switch (line.event) {
    case "key": {
      const isOwn = (line.by_tree ?? line.tree) === story.agent;
      const writer =
        line.by === undefined
          ? ""
          : isOwn && Number.isInteger(line.by) && tree.captions[line.by]
            ? mention(tree, line.by)
            : "another tree";
      const change = line.value === null ? "was removed" : `became ${spellValue(line.value)}`;
      return {
        tone: "key",
        subject: legible(line.key),
        rest: change + (writer && `, by ${writer}`),
      };
    }
    case "signal": {
      const value = (line.value ?? null) === null ? "" : `, with ${spellValue(line.value)}`;
      return {
        tone: "key",
        icon: "signal",
        subject: legible(line.signal),
        rest: `was signalled${value}`,
      };
    }
    case "execute":
      return { tone: "plain", subject: pass, rest: "begins an execution" };
    case "report": {
      const result = legible(line.result);
      return {
        tone: RESULTS.has(result) ? result : "plain",
        subject: pass,
        rest: `ended with ${result}`,
      };
    }
    case "attach":
      return {
        tone: "plain",
        subject: "The tree",
        rest: line.board ? "joined a board" : "left its board",
      };
    case "gap":
      return { tone: "error", subject: "The trace", rest: "lost some lines here" };
    case "log":
    case "fault":
      return {
        tone: line.event === "log" ? "plain" : "error",
        subject: line.event,
        rest: legible(line.text),
      };
    default: {
      const rest = ABOUT_THE_TREE.get(line.why ?? line.event) ?? legible(line.event);
      return { tone: "plain", subject: "The tree", rest };
    }
  }
}

/** @param {Sentence} sentence */
export function sentenceElements({ tone, icon: name = tone, subject, rest }) {
  return [icon(name), html("span", {}, html("b", {}, subject), ` ${rest}`)];
}

// Text from files, made fit to be seen.

const LONGEST = 2000;
const CONTROLS = /[^\P{Cc}\n\t]|\p{Bidi_Control}/gu;

/**
 * Spells out the characters that would be unseen, or would turn round the text that follows.
 * @param {unknown} value
 */
export function legible(value) {
  const text = typeof value === "string" ? value : (JSON.stringify(value) ?? "");
  const kept = text.length > LONGEST ? `${text.slice(0, LONGEST)}…` : text;
  return kept.replace(CONTROLS, (code) => `\\u${code.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** @param {number} number */
export const spellCount = (number) => number.toLocaleString("en");

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${spellCount(count)} ${noun}${count === 1 ? "" : "s"}`;

/**
 * A key's value, which a trace gives as a tree file would.
 * @param {unknown} value
 * @returns {string}
 */
export function spellValue(value) {
  if (value === null || value === undefined) return "unset";
  if (Array.isArray(value))
    return legible(`[${value.slice(0, LONGEST).map(spellValue).join(", ")}]`);
  if (typeof value === "string") return `"${legible(value)}"`;
  if (typeof value !== "object") return String(value);
  const [tag, inner] = Object.entries(value)[0] ?? [];
  if (tag === "vector") return `(${spellValue(inner).slice(1, -1)})`;
  return tag === "handle" ? `#${legible(inner)}` : legible(inner);
}

const ruler = /** @type {CanvasRenderingContext2D} */ (
  document.createElement("canvas").getContext("2d")
);
const family = getComputedStyle(document.documentElement).getPropertyValue("--sans");

/**
 * As much of a text as fits on one line of a width.
 * @param {string} whole
 * @param {string} font Its weight and size, as drawing.css has them.
 * @param {number} most
 */
export function fitText(whole, font, most) {
  ruler.font = `${font} ${family}`;
  let text = whole.replace(/\s+/g, " ");
  const characters = [...text];
  let width = ruler.measureText(text).width;
  for (let kept = characters.length; width > most && kept > 0;) {
    kept = Math.min(kept - 1, Math.ceil((kept * most) / width));
    text = `${characters.slice(0, Math.max(kept, 0)).join("")}…`;
    width = ruler.measureText(text).width;
  }
  return { text, width: Math.ceil(width) };
}

// Saves a picture of the page as SVG: its boxes, its text and its own drawings, as they are styled.
import { writeFileSync } from "node:fs";
import { browser, press, view } from "./support.js";

/** This runs in the page. */
function photograph() {
  const PAINT = [
    "fill",
    "stroke",
    "stroke-width",
    "stroke-dasharray",
    "stroke-linecap",
    "stroke-linejoin",
  ];
  const FONT = [
    "fill",
    "font-family",
    "font-size",
    "font-weight",
    "text-anchor",
    "text-decoration-line",
  ];
  const GEOMETRY = /^(d|c?[xy]|r|rx|width|height|transform)$/;
  const palette = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
  const classes = new Map();

  const escape = (text) => text.replace(/&/g, "&amp;").replace(/</g, "&lt;");
  const round = (text) =>
    String(text).replace(/\d+\.\d{3,}/g, (number) => Number(Number(number).toFixed(2)));

  /** Fewer programs read color(srgb ...) than read hex. */
  function plain(value) {
    if (!/^(rgb|color)/.test(value)) return value;
    palette.clearRect(0, 0, 1, 1);
    palette.fillStyle = value;
    palette.fillRect(0, 0, 1, 1);
    const bytes = [...palette.getImageData(0, 0, 1, 1).data];
    return `#${bytes
      .map((byte) => byte.toString(16).padStart(2, "0"))
      .join("")
      .replace(/ff$/, "")}`;
  }

  function shape(tag, style, attributes, text) {
    const rule = Object.entries(style)
      .map(([name, value]) => `${name.replace(/-line$/, "")}: ${plain(value)}`)
      .join("; ");
    if (!classes.has(rule)) classes.set(rule, `s${classes.size}`);
    const given = Object.entries(attributes).map(([name, value]) => ` ${name}="${round(value)}"`);
    return `<${tag} class="${classes.get(rule)}"${given.join("")}${text ? `>${escape(text)}</${tag}>` : "/>"}`;
  }

  function pick(element, names) {
    const style = getComputedStyle(element);
    const usual = {
      "stroke-dasharray": "none",
      "stroke-linecap": "butt",
      "stroke-linejoin": "miter",
      "text-anchor": "start",
      "text-decoration-line": "none",
    };
    const entries = names.map((name) => [name, style.getPropertyValue(name)]);
    return Object.fromEntries(entries.filter(([name, value]) => usual[name] !== value));
  }

  function copyDrawing(element) {
    if (getComputedStyle(element).display === "none" || element.matches("title")) return [];
    const attributes = Object.fromEntries(
      [...element.attributes]
        .filter(({ name }) => GEOMETRY.test(name))
        .map(({ name, value }) => [name, value]),
    );
    if (element.matches("g")) {
      const inside = [...element.children].flatMap(copyDrawing);
      return attributes.transform && inside.length
        ? [`<g transform="${round(attributes.transform)}">`, ...inside, "</g>"]
        : inside;
    }
    const isText = element.matches("text");
    if (isText ? !element.textContent : element.matches("path") && !attributes.d) return [];
    return [
      shape(element.tagName, pick(element, isText ? FONT : PAINT), attributes, element.textContent),
    ];
  }

  function writeText(element, text, { x, y, width, height }) {
    const { color, fontSize } = getComputedStyle(element);
    const place = { x, y: Math.round(y + height / 2 + parseFloat(fontSize) * 0.35) };
    return shape(
      "text",
      { ...pick(element, FONT), fill: color },
      width ? { ...place, textLength: width } : place,
      text,
    );
  }

  /** One element for each line that the browser broke it into. */
  function copyText(node) {
    const lines = new Map();
    for (const { index, 0: word } of node.data.matchAll(/\S+/g)) {
      const range = new Range();
      range.setStart(node, index);
      range.setEnd(node, index + word.length);
      const { y } = range.getBoundingClientRect();
      if (lines.has(y)) lines.get(y).setEnd(node, index + word.length);
      else lines.set(y, range);
    }
    return [...lines.values()].map((line) =>
      writeText(node.parentNode, String(line), line.getBoundingClientRect()),
    );
  }

  function copyBox(element, { x, y, width, height }) {
    const style = getComputedStyle(element);
    const isFramed = style.borderLeftWidth !== "0px" && style.borderRightWidth !== "0px";
    const shapes = [];
    if (style.backgroundColor !== "rgba(0, 0, 0, 0)") {
      const paint = {
        fill: style.backgroundColor,
        stroke: isFramed ? style.borderLeftColor : "none",
      };
      shapes.push(
        shape("rect", paint, { x, y, width, height, rx: parseFloat(style.borderRadius) }),
      );
    }
    const sides = {
      Top: { x, y, width, height: 1 },
      Bottom: { x, y: y + height - 1, width, height: 1 },
      Left: { x, y, width: 1, height },
    };
    for (const [side, line] of Object.entries(sides))
      if (!isFramed && style[`border${side}Width`] !== "0px")
        shapes.push(shape("rect", { fill: style[`border${side}Color`] }, line));
    return shapes;
  }

  function copy(node) {
    if (node instanceof Text) return copyText(node);
    if (!node.checkVisibility({ visibilityProperty: true })) return [];
    const box = node.getBoundingClientRect();
    const { x, y, width, height } = box;
    if (y + height > node.parentElement.closest("section")?.getBoundingClientRect().bottom)
      return [];
    if (node.matches("svg")) {
      const scale = node.matches(".icon") ? ` viewBox="0 0 16 16"` : "";
      const opening = round(`<svg x="${x}" y="${y}" width="${width}" height="${height}"${scale}>`);
      return [opening, ...[...node.children].flatMap(copyDrawing), "</svg>"];
    }
    if (!node.matches("input, select"))
      return [...copyBox(node, box), ...[...node.childNodes].flatMap(copy)];
    const text = node.selectedOptions?.[0].text ?? (node.value || node.placeholder);
    const indent = parseFloat(getComputedStyle(node).paddingLeft) + (node.placeholder ? 0 : 14);
    return [...copyBox(node, box), writeText(node, text, { x: x + indent, y, height })];
  }

  const shapes = copy(document.body);
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${innerWidth} ${innerHeight}">`,
    "<!-- tests/page/run picture remakes this from the page itself. -->",
    "<title>The page of bosk view, at a frame in which a guard has interrupted a branch</title>",
    "<style>",
    ...[...classes].map(([rule, name]) => `.${name} { ${rule} }`),
    "</style>",
    ...shapes,
    "</svg>\n",
  ].join("\n");
}

const words = ["samples/sentry.json", "--scenario", "samples/sentry.scenario.json"];
const page = await view(words, { colorScheme: "dark", viewport: { width: 1320, height: 770 } });
await press(page, "End", "ArrowLeft");
writeFileSync(process.argv[2], await page.evaluate(photograph));
await browser.close();

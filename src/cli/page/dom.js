// Making elements. Text only ever goes into the page as text nodes, so none of it is markup.
import { ICONS } from "./icons.js";

/** @typedef {Record<string, string | number | boolean>} Attributes */

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id */
export const fieldById = (id) => /** @type {HTMLInputElement} */ (byId(id));

/**
 * Sets those attributes that differ, since even an idle write costs the browser work.
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes
 */
export function update(element, attributes) {
  for (const [name, value] of Object.entries(attributes))
    if (element.getAttribute(name) !== String(value)) element.setAttribute(name, String(value));
  return element;
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {...(Node | string)} children
 */
export function html(tag, attributes, ...children) {
  const element = update(document.createElement(tag), attributes);
  element.append(...children);
  return element;
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {...(Node | string)} children
 */
export function svg(tag, attributes, ...children) {
  const element = update(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes);
  element.append(...children);
  return element;
}

/** @param {string} name */
export function icon(name) {
  const attributes = { class: "icon", viewBox: "0 0 16 16", "aria-hidden": true };
  return svg("svg", attributes, svg("path", { d: ICONS[name] }));
}

/**
 * An icon inside a drawing, by its middle.
 * @param {string} name
 * @param {number} x
 * @param {number} y
 */
export function glyph(name, x, y, scale = 1) {
  const transform = `translate(${x - 8 * scale} ${y - 8 * scale}) scale(${scale})`;
  return svg("path", { class: "glyph", d: ICONS[name] ?? "", transform });
}

/**
 * A panel's title, with a remark on the right.
 * @param {string} title
 */
export function heading(title, remark = "") {
  return html("h2", {}, html("span", {}, title), html("small", {}, remark));
}

/**
 * A line of a panel that does something when it is clicked.
 * @param {Attributes} attributes
 * @param {() => void} action
 * @param {...(Node | string)} children
 */
export function rowButton(attributes, action, ...children) {
  const button = html("button", attributes, ...children);
  button.classList.add("row");
  button.addEventListener("click", action);
  return button;
}

/**
 * How far a wheel has turned, as a factor to zoom by.
 * @param {WheelEvent} event
 */
export function zoomFactor(event) {
  const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
  // A pinch on a touchpad comes as small turns with the control key.
  return Math.exp(-clamp(pixels * (event.ctrlKey ? 0.01 : 0.002), -0.5, 0.5));
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

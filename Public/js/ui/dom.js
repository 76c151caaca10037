import { setIcon } from "./icons.js";

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 */
export function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`The page has no ${type.name} called ${id}.`);
  return found;
}

/**
 * Sets a node's text only if it differs, so that a call on each frame costs no layout.
 * @param {Node} node
 * @param {string} text
 */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/**
 * Sets `--filled`, up to which the style sheet fills a bar.
 * @param {HTMLElement} bar
 * @param {number} part
 * @param {number | null | undefined} whole
 */
export function setFilled(bar, part, whole) {
  bar.style.setProperty("--filled", `${(whole ? (100 * part) / whole : 0).toFixed(2)}%`);
}

/** @param {HTMLInputElement} slider */
export function fillSlider(slider) {
  setFilled(slider, slider.valueAsNumber, Number(slider.max));
}

/**
 * Creates an element. Children that are strings become text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} [children]
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function create(tag, properties, children = []) {
  const created = document.createElement(tag);
  Object.assign(created, properties);
  created.append(...children);
  return created;
}

/**
 * @param {string} textContent
 * @param {string} ariaLabel
 * @param {() => void} onclick
 */
export function button(textContent, ariaLabel, onclick) {
  return create("button", { type: "button", className: "plain", textContent, ariaLabel, onclick });
}

/**
 * @param {import("./icons.js").IconName} icon
 * @param {string} ariaLabel
 * @param {() => void} onclick
 */
export function iconButton(icon, ariaLabel, onclick) {
  const created = create("button", {
    type: "button",
    className: "round",
    ariaLabel,
    title: ariaLabel,
    onclick,
  });
  setIcon(created, icon);
  return created;
}

/**
 * Sets an attribute only if it differs, for the same reason as `setText`.
 * @param {Element} node
 * @param {string} name
 * @param {string | boolean | number} value
 */
export function setAttribute(node, name, value) {
  if (node.getAttribute(name) !== String(value)) node.setAttribute(name, String(value));
}

/**
 * Shows or hides each element whose `data-for` names one of `conditions`.
 * @param {ParentNode} root
 * @param {Record<string, boolean>} conditions
 */
export function showFor(root, conditions) {
  for (const part of root.querySelectorAll("[data-for]")) {
    const holds = conditions[part.getAttribute("data-for") ?? ""];
    if (holds !== undefined) part.toggleAttribute("hidden", !holds);
  }
}

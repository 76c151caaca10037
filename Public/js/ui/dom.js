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
 * Leaves unchanged text alone, so that drawing each frame costs no layout.
 * @param {Node} node
 * @param {string} text
 */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/**
 * The style sheet fills a bar up to `--filled`.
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
 * Children that are strings stay text.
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
 * Leaves it alone if it is so already, as `setText` does.
 * @param {Element} node
 * @param {string} name
 * @param {string | boolean | number} value
 */
export function setAttribute(node, name, value) {
  if (node.getAttribute(name) !== String(value)) node.setAttribute(name, String(value));
}

/**
 * Shows each part whose `data-for` names a fact that holds, and hides the others that it names.
 * @param {ParentNode} root
 * @param {Record<string, boolean>} conditions
 */
export function showFor(root, conditions) {
  for (const part of root.querySelectorAll("[data-for]")) {
    const holds = conditions[part.getAttribute("data-for") ?? ""];
    if (holds !== undefined) part.toggleAttribute("hidden", !holds);
  }
}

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
 * The style sheet fills a slider's track up to `--filled`.
 * @param {HTMLInputElement} slider
 */
export function fillSlider(slider) {
  slider.style.setProperty(
    "--filled",
    `${(100 * slider.valueAsNumber) / (Number(slider.max) || 1)}%`,
  );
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

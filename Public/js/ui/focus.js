// Keeps the page usable by keyboard: few Tab stops, and a focus that is never lost.

/** @type {Record<string, number>} */
const STEPS = {
  ArrowLeft: -1,
  ArrowUp: -1,
  ArrowRight: 1,
  ArrowDown: 1,
  Home: -Infinity,
  End: Infinity,
};

/**
 * Makes each element with `data-one-stop` a single Tab stop, whose buttons the arrow keys move along.
 * When a focused control goes away, the focus moves to what held it.
 */
export function mountFocus() {
  /** @type {HTMLElement[]} */
  let focusedPath = [];
  addEventListener("focusin", (event) => {
    focusedPath = event.composedPath().filter((each) => each instanceof HTMLElement);
  });
  addEventListener("pointerdown", () => {
    focusedPath = [];
  });
  const rescueFocus = () => {
    const [last, ...holders] = focusedPath;
    if (!last || ![last, document.body].includes(activeElement()) || isUsable(last)) return;
    const holder = holders.find((each) => each.matches(".scroller, .panel") && isUsable(each));
    const target = holder ?? [...document.querySelectorAll("#tv, .panel")].find(isUsable);
    if (!(target instanceof HTMLElement)) return;
    target.tabIndex = -1;
    target.focus({ preventScroll: true });
  };
  new MutationObserver(rescueFocus).observe(document.body, {
    subtree: true,
    childList: true,
    attributeFilter: ["hidden", "disabled", "inert", "open", "data-view"],
  });
  addEventListener("keydown", moveInGroup, { capture: true });
}

/**
 * Runs `replace`, which gives `area` new contents. The focus stays on the button in the same place.
 * @param {Element} area
 * @param {() => void} replace
 */
export function keepingFocus(area, replace) {
  /** @type {HTMLElement[]} */
  const before = [...area.querySelectorAll("button")];
  const focused = before.indexOf(activeElement());
  replace();
  const after = area.querySelectorAll("button");
  after[Math.min(focused, after.length - 1)]?.focus({ preventScroll: true });
}

export function activeElement() {
  return /** @type {HTMLElement} */ (document.activeElement);
}

/** @param {Element} control */
function isUsable(control) {
  return control.getClientRects().length > 0 && !control.closest(":disabled, [inert]");
}

/** @param {Element} group */
function buttonsOf(group) {
  return [...group.querySelectorAll("button")].filter(isUsable);
}

/** @param {KeyboardEvent} event */
function moveInGroup(event) {
  // Buttons come and go, so each group's stop is chosen just before it is needed.
  if (event.key === "Tab") {
    for (const group of document.querySelectorAll("[data-one-stop]")) chooseStop(group);
  }
  const group = activeElement().closest("[data-one-stop]");
  const step = STEPS[event.key];
  if (!group || !step || event.altKey || event.metaKey) return;
  event.preventDefault();
  /** @type {HTMLElement[]} */
  const buttons = buttonsOf(group);
  const place = buttons.indexOf(activeElement()) + step;
  buttons[Math.min(Math.max(place, 0), buttons.length - 1)]?.focus();
}

/** @param {Element} group */
function chooseStop(group) {
  const buttons = buttonsOf(group);
  const stop =
    buttons.find((each) => each === activeElement()) ?? buttons.find((each) => each.tabIndex === 0);
  for (const each of buttons) each.tabIndex = each === (stop ?? buttons[0]) ? 0 : -1;
}

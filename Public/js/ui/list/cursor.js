import { clamp } from "../../core/statistics.js";
import { activeElement } from "../focus.js";

/**
 * Makes a list one Tab stop. The up and down keys move between its rows, and left and right between a
 * row's buttons or a grid's tiles.
 */
export class ListCursor {
  /** The item that Tab stops at. It is drawn even when it is out of view. */
  index = 0;
  /** Which of that item's buttons. */
  #column = 0;
  #list;

  /** @param {import("./virtual-list.js").VirtualList<any>} list */
  constructor(list) {
    this.#list = list;
    list.element.addEventListener("keydown", (event) => this.#onKey(event));
    // Safari does not focus a button that is pressed.
    for (const type of ["focusin", "pointerdown"]) {
      list.element.addEventListener(type, ({ target }) => {
        const index = list.indexOf(target);
        const stops = this.#stopsOf(index);
        const column = stops.findIndex((stop) => target instanceof Node && stop.contains(target));
        if (column < 0) return;
        this.index = index;
        if (stops.length > 1) this.#column = column;
        this.mark(false);
      });
    }
  }

  /**
   * Focuses an item, or the next one in `direction` if it is a heading.
   * @param {number} index
   * @param {number} [direction]
   */
  moveTo(index, direction = 1) {
    const list = this.#list;
    this.index = clamp(index, 0, Math.max(list.count - 1, 0));
    // With the focus on the list itself, the drawing does not go back to the row that had it.
    list.element.tabIndex = -1;
    list.element.focus({ preventScroll: true });
    list.draw();
    const { item } = list.drawn.get(this.index) ?? {};
    item?.scrollIntoView({ block: "nearest" });
    const beyond = this.index + (this.index === 0 ? 1 : direction);
    if (item?.matches(".heading") && beyond < list.count) this.moveTo(beyond, direction);
  }

  /**
   * Keeps the stop within the list and, unless it has the focus, near what is in view.
   * @param {number} first
   * @param {number} end
   * @param {boolean} hasFocus
   */
  settle(first, end, hasFocus) {
    const isInView = first <= this.index && this.index < end;
    if (!hasFocus && !isInView && !this.#list.isDragging)
      this.index = first === 0 ? 0 : Math.floor((first + end) / 2);
    this.index = clamp(this.index, 0, Math.max(this.#list.count - 1, 0));
  }

  /** @param {boolean} takesFocus */
  mark(takesFocus) {
    const own = this.#stopsOf(this.index);
    const stop = own[Math.min(this.#column, own.length - 1)];
    for (const index of this.#list.drawn.keys()) {
      for (const each of this.#stopsOf(index)) each.tabIndex = each === stop ? 0 : -1;
    }
    if (takesFocus && stop !== activeElement()) stop?.focus({ preventScroll: true });
  }

  /**
   * An item without buttons takes the focus itself.
   * @param {number} index
   * @returns {HTMLElement[]}
   */
  #stopsOf(index) {
    const item = this.#list.drawn.get(index)?.item;
    const buttons = [...(item?.querySelectorAll("button") ?? [])].filter((each) => !each.disabled);
    return item && buttons.length === 0 ? [item] : buttons;
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (event.defaultPrevented || event.altKey || event.metaKey) return;
    const { columns, pageLength, count } = this.#list;
    const sideways = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const step = {
      ArrowUp: -columns,
      ArrowDown: columns,
      PageUp: -pageLength,
      PageDown: pageLength,
      Home: -count,
      End: count,
    }[event.key];
    if (!step && !sideways) return;
    event.preventDefault();
    const distance = step ?? (columns > 1 ? sideways : 0);
    if (distance) return this.moveTo(this.index + distance, Math.sign(distance));
    const stops = this.#stopsOf(this.index);
    stops[stops.indexOf(activeElement()) + (sideways ?? 0)]?.focus();
  }
}

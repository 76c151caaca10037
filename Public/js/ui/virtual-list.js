import { PagedRows } from "../core/paged-rows.js";
import { button, create, setText } from "./dom.js";
import { betweenPresses } from "./press.js";

/** @import { Section } from "../core/paged-rows.js" */

/** In pixels. This must match the style sheet. */
export const ROW_HEIGHT = 60;
const OVERSCAN_ROWS = 6;
/** Browsers cap an element's height. A longer list scrolls faster than the finger. */
const MAX_HEIGHT = 8_000_000;

/**
 * A list of any length, of which only the rows in view exist.
 * @template Row
 */
export class VirtualList {
  /** @type {PagedRows<Row> | null} */
  rows = null;
  /** @type {Map<number, { item: HTMLElement, signature: string | undefined }>} */
  #drawn = new Map();
  #emptyText = "";
  /** A refresh is due. It waits while the list is hidden, and while a row is being pressed. */
  #isStale = false;
  #message = create("p", { className: "empty", role: "status" });
  #retry = button("Try again", "Try again", () => this.refresh());
  #list;
  #scroller;
  #render;
  #context;

  /**
   * @param {HTMLElement} list Its parent element must be the one that scrolls.
   * @param {(row: Row, index: number) => HTMLElement} render
   * @param {(row: Row) => unknown} [context] Whatever else the rendering of a row depends on.
   */
  constructor(list, render, context = () => null) {
    this.#list = list;
    this.#render = render;
    this.#context = context;
    this.#scroller = /** @type {HTMLElement} */ (list.parentElement);
    list.before(this.#message, this.#retry);
    this.#scroller.addEventListener("scroll", () => this.draw(), { passive: true });
    new ResizeObserver(() => this.draw()).observe(this.#scroller);
  }

  /**
   * @param {Section<Row>[]} sections
   * @param {number} pageSize
   * @param {string} emptyText
   */
  show(sections, pageSize, emptyText) {
    this.rows = new PagedRows(sections, pageSize, () => this.draw());
    this.#emptyText = emptyText;
    this.#scroller.scrollTop = 0;
    this.draw();
  }

  /** @param {string} [emptyText] */
  refresh(emptyText = this.#emptyText) {
    this.#emptyText = emptyText;
    this.#isStale = true;
    this.draw();
  }

  draw() {
    betweenPresses(this.#list, () => this.#drawNow());
  }

  #drawNow() {
    const { rows } = this;
    const { clientHeight } = this.#scroller;
    if (!rows || clientHeight === 0) return;
    if (this.#isStale) rows.refresh();
    this.#isStale = false;
    const count = rows.count ?? 0;
    setText(this.#message, this.#messageFor(rows));
    this.#retry.hidden = !rows.error;
    const height = Math.min(count * ROW_HEIGHT, MAX_HEIGHT);
    this.#list.style.height = `${height}px`;
    const { scrollTop } = this.#scroller;
    const skipped =
      ((count * ROW_HEIGHT - height) * scrollTop) / Math.max(height - clientHeight, 1);
    const first = Math.max(Math.floor((scrollTop + skipped) / ROW_HEIGHT) - OVERSCAN_ROWS, 0);
    const end = Math.min(first + Math.ceil(clientHeight / ROW_HEIGHT) + 2 * OVERSCAN_ROWS, count);
    for (const [index, { item }] of this.#drawn) {
      if (first <= index && index < end) continue;
      item.remove();
      this.#drawn.delete(index);
    }
    /** @type {HTMLElement | null} */
    let previous = null;
    for (let index = first; index < end; index++) {
      const item = this.#item(index, rows.at(index));
      // Rows are inserted in order, for the Tab key. They are never moved, as that would lose the
      // focus.
      if (!item.isConnected) {
        if (previous) previous.after(item);
        else this.#list.prepend(item);
      }
      item.style.top = `${index * ROW_HEIGHT - skipped}px`;
      Object.assign(item, { ariaPosInSet: index + 1, ariaSetSize: count });
      previous = item;
    }
    rows.want(first, end);
  }

  /** @param {PagedRows<Row>} rows */
  #messageFor({ error, count }) {
    if (error) return error.message;
    if (count === null) return "Loading…";
    return count === 0 ? this.#emptyText : "";
  }

  /**
   * @param {number} index
   * @param {Row | undefined} row
   */
  #item(index, row) {
    const signature = row && JSON.stringify([row, this.#context(row)]);
    const old = this.#drawn.get(index);
    if (old && old.signature === signature) return old.item;
    const item = row ? this.#render(row, index) : create("li", { className: "row waiting" });
    /** @type {(Element | null)[]} */
    const buttons = [...(old?.item.querySelectorAll("button") ?? [])];
    const focused = buttons.indexOf(document.activeElement);
    old?.item.replaceWith(item);
    item.querySelectorAll("button")[focused]?.focus({ preventScroll: true });
    this.#drawn.set(index, { item, signature });
    return item;
  }
}

/**
 * A section whose first page has come over the socket, and whose other pages are fetched.
 * @template Row
 * @param {() => { total: number, rows: Row[] } | null} firstPage
 * @param {Section<Row>} fetchPage
 * @returns {Section<Row>}
 */
export function withFirstPage(firstPage, fetchPage) {
  return async (offset, limit) => (offset === 0 && firstPage()) || fetchPage(offset, limit);
}

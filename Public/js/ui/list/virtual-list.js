import { t } from "../../core/language.js";
import { PagedRows } from "../../core/paged-rows.js";
import { clamp } from "../../core/statistics.js";
import { button, create, setText } from "../dom.js";
import { activeElement } from "../focus.js";
import { betweenPresses, isPressed } from "../press.js";
import { ListCursor } from "./cursor.js";

/** @import { Section } from "../../core/paged-rows.js" */

/** In pixels. These must match the style sheet. */
export const ROW_HEIGHT = 60;
const TILE = { gap: 12, captionHeight: 68, narrow: 100, wide: 140 };
const NARROW_LIST = 480;
const OVERSCAN_PIXELS = 360;
/** Browsers cap an element's height. A longer list scrolls faster than the finger. */
const MAX_HEIGHT = 8_000_000;

/**
 * A list or a grid of any length, of which only the items in view exist.
 * @template Row
 */
export class VirtualList {
  /** @type {PagedRows<Row> | null} */
  rows = null;
  /** @type {Map<number, { item: HTMLElement, row: Row | undefined, signature: string | undefined }>} */
  drawn = new Map();
  /** While a row is dragged, the rows stay as they are. */
  isDragging = false;
  columns = 1;
  element;
  scroller;
  cursor;
  #lineHeight = ROW_HEIGHT;
  #emptyText = "";
  /** A refresh is due. It waits while the list is hidden, and while a row is being pressed. */
  #isStale = false;
  #message = create("p", { className: "empty" });
  #retry = button(t("Try again"), t("Try again"), () => this.refresh());
  #render;
  #options;

  /**
   * The list's element fires "draw" after each drawing.
   * @param {HTMLElement} list It must be inside a `.scroller`. With the class "tiles" it is a grid.
   * @param {(row: Row, index: number) => HTMLElement} render
   * @param {object} [options]
   * @param {(row: Row) => unknown} [options.context] Whatever else the rendering of a row depends on.
   * @param {(row: Row) => unknown} [options.keyOf] Lets the focus follow a row that moves.
   */
  constructor(list, render, options = {}) {
    this.element = list;
    this.#render = render;
    this.#options = options;
    this.scroller = /** @type {HTMLElement} */ (list.closest(".scroller"));
    this.cursor = new ListCursor(this);
    this.#retry.hidden = true;
    list.before(this.#message, this.#retry);
    this.scroller.addEventListener("scroll", () => this.draw(), { passive: true });
    new ResizeObserver(() => this.draw()).observe(this.scroller);
  }

  get count() {
    return this.rows?.count ?? 0;
  }

  /** How many items a screenful holds. */
  get pageLength() {
    return Math.max(Math.floor(this.scroller.clientHeight / this.#lineHeight), 1) * this.columns;
  }

  /**
   * @param {Section<Row>[]} sections
   * @param {number} pageSize
   * @param {string} emptyText
   */
  show(sections, pageSize, emptyText) {
    this.rows = new PagedRows(sections, pageSize, () => this.draw());
    this.#emptyText = emptyText;
    this.cursor.index = 0;
    this.draw();
  }

  /**
   * For a list that is loaded all at once.
   * @param {() => Promise<{ total: number, rows: Row[] }>} load
   * @param {string} emptyText
   */
  showWhole(load, emptyText) {
    this.show([load], Number.MAX_SAFE_INTEGER, emptyText);
  }

  /** @param {string} [emptyText] */
  refresh(emptyText = this.#emptyText) {
    this.#emptyText = emptyText;
    this.#isStale = true;
    this.draw();
  }

  /**
   * The index of the item that holds `target`, or -1.
   * @param {EventTarget | null} target
   */
  indexOf(target) {
    const found = [...this.drawn].find(
      ([, { item }]) => target instanceof Node && item.contains(target),
    );
    return found?.[0] ?? -1;
  }

  draw() {
    const { rows, element, scroller } = this;
    if (!rows || scroller.clientHeight === 0 || element.closest("[hidden]")) return;
    if (isPressed(element) && !this.isDragging) return betweenPresses(element, () => this.draw());
    if (this.#isStale && !this.isDragging) {
      this.#isStale = false;
      rows.refresh();
    }
    setText(this.#message, this.#messageFor(rows));
    this.#retry.hidden = !rows.error;
    // A list that is loaded afresh keeps its height meanwhile, and so its scroll position.
    if (rows.count === null && !rows.error) return rows.want(0, 0);

    const { first, end, skipped, tileWidth } = this.#layOut();
    const hadFocus = element.contains(activeElement());
    if (hadFocus && activeElement() !== element) this.#followFocusedRow(first, end);
    this.cursor.settle(first, end, hadFocus);
    const indexes = Array.from({ length: end - first }, (_, step) => first + step);
    const wanted = new Set(this.count > 0 ? [...indexes, this.cursor.index] : []);
    for (const [index, { item }] of this.drawn) {
      if (wanted.has(index)) continue;
      item.remove();
      this.drawn.delete(index);
    }
    /** @type {HTMLElement | null} */
    let previous = null;
    for (const index of [...wanted].sort((a, b) => a - b)) {
      const item = this.#item(index, rows.at(index));
      // Items are inserted in order, for screen readers. They are never moved, as that would lose the
      // focus.
      if (!item.isConnected) {
        if (previous) previous.after(item);
        else element.prepend(item);
      }
      item.style.top = `${Math.floor(index / this.columns) * this.#lineHeight - skipped}px`;
      if (tileWidth) {
        item.style.width = `${tileWidth}px`;
        item.style.left = `${(index % this.columns) * (tileWidth + TILE.gap)}px`;
      }
      Object.assign(item, { ariaPosInSet: index + 1, ariaSetSize: this.count });
      previous = item;
    }
    this.cursor.mark(hadFocus);
    rows.want(first, end);
    element.dispatchEvent(new Event("draw"));
  }

  /** Sizes the list, and finds the items that are in view or near it. */
  #layOut() {
    const { element, scroller, count } = this;
    let tileWidth = 0;
    if (element.classList.contains("tiles")) {
      const width = element.clientWidth + TILE.gap;
      const least = width < NARROW_LIST ? TILE.narrow : TILE.wide;
      this.columns = Math.max(Math.floor(width / (least + TILE.gap)), 2);
      tileWidth = width / this.columns - TILE.gap;
      this.#lineHeight = tileWidth + TILE.captionHeight;
    }
    const fullHeight = Math.ceil(count / this.columns) * this.#lineHeight;
    const height = Math.min(fullHeight, MAX_HEIGHT);
    element.style.height = `${height}px`;
    const scrolled = scroller.getBoundingClientRect().top - element.getBoundingClientRect().top;
    const progress = clamp(scrolled / Math.max(height - scroller.clientHeight, 1), 0, 1);
    const skipped = (fullHeight - height) * progress;
    const indexAt = (/** @type {number} */ pixels) =>
      clamp(Math.round((scrolled + skipped + pixels) / this.#lineHeight) * this.columns, 0, count);
    return {
      first: indexAt(-OVERSCAN_PIXELS),
      end: indexAt(scroller.clientHeight + OVERSCAN_PIXELS),
      skipped,
      tileWidth,
    };
  }

  /**
   * @param {number} first
   * @param {number} end
   */
  #followFocusedRow(first, end) {
    const { keyOf } = this.#options;
    const { index } = this.cursor;
    const focused = this.drawn.get(index)?.row;
    if (!keyOf || !focused || this.isDragging) return;
    for (let distance = 0; distance < end - first; distance++) {
      for (const place of [index + distance, index - distance]) {
        const row = this.rows?.at(place);
        if (!row || keyOf(row) !== keyOf(focused)) continue;
        this.cursor.index = place;
        return;
      }
    }
  }

  /** @param {PagedRows<Row>} rows */
  #messageFor({ error, count }) {
    if (error) return error.message;
    if (count === null) return this.drawn.size > 0 ? "" : t("Loading…");
    return count === 0 ? this.#emptyText : "";
  }

  /**
   * @param {number} index
   * @param {Row | undefined} row
   */
  #item(index, row) {
    const signature = row && JSON.stringify([row, this.#options.context?.(row)]);
    const old = this.drawn.get(index);
    if (old && (old.signature === signature || (old.row && this.isDragging))) return old.item;
    const item = row ? this.#render(row, index) : create("li", { className: "row waiting" });
    old?.item.replaceWith(item);
    this.drawn.set(index, { item, row, signature });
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

/**
 * A section that the server gives in pages.
 * @param {import("../../net/api.js").Api} api
 * @param {{ path: string, field: string, query?: Record<string, string | number>, onAnswer?: (answer: any) => void }} source
 * @returns {Section<any>}
 */
export function pagesOf(api, { path, field, query, onAnswer }) {
  return async (offset, limit) => {
    const answer = await api.call("GET", path, { query: { ...query, offset, limit } });
    onAnswer?.(answer);
    return { total: answer.total, rows: answer[field] };
  };
}

import { t } from "../../core/language.js";
import { create } from "../dom.js";
import { activeElement } from "../focus.js";
import { pagesOf, VirtualList } from "../list/virtual-list.js";
import { ownRequestFor } from "../play-choices.js";
import { isRequested } from "./tracks.js";

/** @import { TuttiClient } from "../../client.js" */

export const PAGE_ROWS = 100;

/**
 * One screen of the library: a column that scrolls. It loads only while it is in view, and keeps its
 * scroll position and its focus while another is shown.
 */
export class Screen {
  scroller = create("div", { className: "scroller" });
  element = create("div", { className: "screen" }, [this.scroller]);
  /** The screen shows what has been played, and so loads again when the track changes. */
  followsPlayback = false;
  /** @type {VirtualList<any>[]} */
  lists = [];
  client;
  /** @type {(() => Promise<unknown>)[]} */
  #loaders = [];
  #problem = create("p", { className: "empty" });
  #isStale = true;
  #pollTimer = 0;
  #scrollTop = 0;
  /** @type {HTMLElement | null} */
  #focused = null;

  /** @param {TuttiClient} client */
  constructor(client) {
    this.client = client;
    this.add(this.#problem);
    new ResizeObserver(() => this.#loadIfStale()).observe(this.scroller);
    this.scroller.addEventListener("scroll", () => this.#noteScroll(), { passive: true });
  }

  /** @param {(Node | false)[]} parts */
  add(...parts) {
    this.scroller.append(...parts.flatMap((part) => part || []));
  }

  /**
   * @template Row
   * @param {(row: Row, index: number) => HTMLElement} render
   * @param {{ label: string, isGrid?: boolean, holder?: HTMLElement, keyOf?: (row: Row) => unknown }} options
   */
  addList(render, { label, isGrid, holder = this.scroller, keyOf }) {
    const element = create("ul", { className: isGrid ? "long tiles" : "long", ariaLabel: label });
    holder.append(element);
    const { client } = this;
    const context = (/** @type {any} */ row) => {
      const { id } = row.track ?? row;
      return [
        client.rights,
        id === client.state?.track?.id,
        isRequested(client, id),
        ownRequestFor(client, id),
      ];
    };
    const list = new VirtualList(element, render, { context, keyOf });
    this.lists.push(list);
    return list;
  }

  /**
   * Fills a list from one of the server's routes.
   * @param {VirtualList<any>} list
   * @param {Parameters<typeof pagesOf>[1]} source
   * @param {string} [emptyText]
   */
  fill(list, source, emptyText = t("Nothing is here yet.")) {
    list.show([pagesOf(this.client.api, source)], PAGE_ROWS, emptyText);
  }

  /** @param {() => Promise<unknown>} load Runs when the screen is first seen, and at each refresh. */
  onLoad(load) {
    this.#loaders.push(load);
  }

  refresh() {
    this.#isStale = true;
    this.#loadIfStale();
    for (const list of this.lists) list.refresh();
  }

  redraw() {
    for (const list of this.lists) list.draw();
  }

  /** @param {number} milliseconds */
  refreshIn(milliseconds) {
    clearTimeout(this.#pollTimer);
    this.#pollTimer = setTimeout(() => this.refresh(), milliseconds);
  }

  leave() {
    if (this.element.contains(activeElement())) this.#focused = activeElement();
    this.#noteScroll();
    this.element.remove();
  }

  /**
   * @param {HTMLElement} holder
   * @param {boolean} takesFocus
   */
  enter(holder, takesFocus) {
    holder.append(this.element);
    this.scroller.scrollTop = this.#scrollTop;
    this.scroller.tabIndex = -1;
    if (takesFocus) (this.#focused ?? this.scroller).focus({ preventScroll: true });
  }

  /** A hidden element has no scroll position to read. */
  #noteScroll() {
    if (this.scroller.clientHeight > 0) this.#scrollTop = this.scroller.scrollTop;
  }

  async #loadIfStale() {
    if (!this.#isStale || this.scroller.clientHeight === 0) return;
    this.#isStale = false;
    try {
      await Promise.all(this.#loaders.map((load) => load()));
      this.#problem.textContent = "";
    } catch (error) {
      this.#problem.textContent = /** @type {Error} */ (error).message;
    }
    this.redraw();
  }
}

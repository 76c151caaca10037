import { t } from "../../core/language.js";
import { create, iconButton, setAttribute, setText } from "../dom.js";
import { keepingFocus } from "../focus.js";
import { announce } from "../toast.js";

/** @import { Choice, Choices } from "../sheet.js" */

/**
 * Lets several rows of a list be chosen, and shows a bar with what can be done with them. Choosing
 * starts from a menu, from a click with Ctrl or Shift, or from Shift with the up and down keys.
 * @template Row
 */
export class Selection {
  /** @type {Map<unknown, { row: Row, index: number }>} */
  #chosen = new Map();
  #isOn = false;
  /** The row that a click with Shift extends the choice from. */
  #anchor = 0;
  #count = create("span", { className: "words" });
  #buttons = create("span", { className: "bar" });
  #bar = create("div", { className: "bar selection", hidden: true }, [this.#count, this.#buttons]);
  #list;
  #keyOf;
  #choices;

  /**
   * @param {import("./virtual-list.js").VirtualList<Row>} list
   * @param {(row: Row, index: number) => unknown} keyOf Gives null for a row that cannot be chosen.
   * @param {(chosen: { row: Row, index: number }[]) => Choices} choices The Delete key runs the one that
   *   is destructive.
   */
  constructor(list, keyOf, choices) {
    this.#list = list;
    this.#keyOf = keyOf;
    this.#choices = choices;
    list.scroller.after(this.#bar);
    list.element.addEventListener("click", (event) => this.#onClick(event), { capture: true });
    list.element.addEventListener("keydown", (event) => this.#onKey(event), { capture: true });
    list.element.addEventListener("draw", () => this.#markRows());
  }

  /**
   * The menu item that starts choosing.
   * @param {number} index
   * @returns {Choice}
   */
  choice(index) {
    return {
      label: t("Choose several"),
      icon: "select",
      run: () => this.#choose(index, index, true),
    };
  }

  /**
   * What a command on one row applies to: all the chosen rows if it is among them, or else just itself.
   * @param {number} index
   */
  including(index) {
    const row = this.#rowAt(index);
    if (!row || this.#keyOf(row, index) === null) return [];
    return this.#chosen.has(this.#keyOf(row, index)) ? this.#inOrder() : [{ row, index }];
  }

  /** @param {unknown} key Of a row that has left the list. */
  drop(key) {
    if (this.#chosen.delete(key)) this.#show();
  }

  clear() {
    this.#chosen.clear();
    this.#show();
  }

  /** @param {number} index */
  #rowAt(index) {
    return this.#list.drawn.get(index)?.row ?? this.#list.rows?.at(index);
  }

  #inOrder() {
    return [...this.#chosen.values()].sort((first, second) => first.index - second.index);
  }

  /**
   * @param {number} from
   * @param {number} to
   * @param {boolean} isChosen
   */
  #choose(from, to, isChosen) {
    const step = to < from ? -1 : 1;
    for (let index = from; index !== to + step; index += step) {
      const row = this.#rowAt(index);
      // A range has no holes, so it ends at the first row that has not been loaded.
      if (!row) break;
      const key = this.#keyOf(row, index);
      if (key !== null && isChosen) this.#chosen.set(key, { row, index });
      else this.#chosen.delete(key);
    }
    this.#anchor = to;
    this.#show();
    announce(t("{count} chosen", { count: this.#chosen.size }));
  }

  /** @param {MouseEvent} event */
  #onClick(event) {
    const isModified = event.ctrlKey || event.metaKey || event.shiftKey;
    const face = event.target instanceof Element && event.target.closest(".face");
    if (!face || !(this.#isOn || isModified)) return;
    event.stopPropagation();
    const index = this.#list.indexOf(face);
    if (event.shiftKey && this.#isOn) this.#choose(this.#anchor, index, true);
    else this.#choose(index, index, face.getAttribute("aria-pressed") !== "true");
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const index = this.#list.indexOf(event.target);
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (step && event.shiftKey) this.#choose(index, index + step, true);
    if (event.key === "Escape") this.clear();
    if (event.key !== "Delete" && event.key !== "Backspace") return;
    const chosen = this.#isOn ? this.#inOrder() : this.including(index);
    const choices = chosen.length > 0 ? this.#choices(chosen).flatMap((each) => each || []) : [];
    const removal = choices.find(({ isDestructive }) => isDestructive);
    if (removal && !event.repeat) this.#run(removal);
  }

  /** @param {Choice} choice */
  #run(choice) {
    const hadFocus = this.#bar.matches(":focus-within");
    choice.run();
    this.clear();
    if (hadFocus) this.#list.cursor.mark(true);
  }

  #show() {
    this.#isOn = this.#chosen.size > 0;
    this.#bar.hidden = !this.#isOn;
    setText(this.#count, t("{count} chosen", { count: this.#chosen.size }));
    /** @type {Choices} */
    const choices = this.#isOn
      ? [...this.#choices(this.#inOrder()), { label: t("Done"), icon: "close", run: () => {} }]
      : [];
    const buttons = choices.flatMap((each) =>
      each ? iconButton(each.icon ?? "more", each.label, () => this.#run(each)) : [],
    );
    keepingFocus(this.#buttons, () => this.#buttons.replaceChildren(...buttons));
    this.#markRows();
  }

  #markRows() {
    this.#list.element.classList.toggle("choosing", this.#isOn);
    for (const [index, { item, row }] of this.#list.drawn) {
      const face = item.querySelector("button.face");
      const key = row ? this.#keyOf(row, index) : null;
      const chosen = this.#chosen.get(key);
      if (chosen) chosen.index = index;
      if (face && this.#isOn && key !== null)
        setAttribute(face, "aria-pressed", chosen !== undefined);
      else face?.removeAttribute("aria-pressed");
    }
  }
}

import { ROW_HEIGHT } from "../virtual-list.js";

/**
 * Lets a row be dragged up or down by its grip, or moved with the arrow keys.
 * @param {HTMLElement} row
 * @param {HTMLElement} grip
 * @param {(steps: number) => void} onDrop
 */
export function makeDraggable(row, grip, onDrop) {
  /** @type {number | null} */
  let startY = null;
  grip.classList.add("grip");
  grip.onkeydown = (event) => {
    const steps = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!steps) return;
    event.preventDefault();
    // The list keeps the focus by index, so the focus moves to the index that the row will have.
    const next = (steps < 0 ? row.previousElementSibling : row.nextElementSibling)?.querySelector(
      ".grip",
    );
    if (next instanceof HTMLElement) next.focus();
    onDrop(steps);
  };
  grip.onpointerdown = (event) => {
    startY = event.clientY;
    grip.setPointerCapture(event.pointerId);
    row.classList.add("dragged");
  };
  grip.onpointermove = (event) => {
    if (startY !== null) shift(event.clientY - startY);
  };
  grip.onpointerup = (event) => {
    if (startY !== null) onDrop(Math.round((event.clientY - startY) / ROW_HEIGHT));
  };
  grip.onlostpointercapture = () => {
    startY = null;
    row.classList.remove("dragged");
    shift(0);
  };

  /**
   * Moves the dragged row, and makes the rows that it has passed give way.
   * @param {number} pixels
   */
  function shift(pixels) {
    const rows = /** @type {HTMLElement[]} */ ([...(row.parentElement?.children ?? [])]);
    const own = rows.indexOf(row);
    const steps = Math.round(pixels / ROW_HEIGHT);
    for (const [index, each] of rows.entries()) {
      const isPassed = (index - own) * steps > 0 && Math.abs(index - own) <= Math.abs(steps);
      const givenWay = isPassed ? -Math.sign(steps) * ROW_HEIGHT : 0;
      each.style.translate = `0 ${each === row ? pixels : givenWay}px`;
    }
  }
}

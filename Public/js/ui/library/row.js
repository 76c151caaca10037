import { button, create } from "../dom.js";

/** @import { Api } from "../../net/api.js" */
/** @import { Row, View } from "./views.js" */

const COVER_PIXELS = 96;

/**
 * @typedef {object} RowActions
 * @property {(view: View) => void} open
 * @property {(ids: string[], next: boolean) => void} enqueue
 * @property {(path: string, name: string) => void} remove
 */

/**
 * @param {Row} row
 * @param {Api} api
 * @param {RowActions} actions
 */
export function rowElement({ title, detail, cover, track, opens, deletePath }, api, actions) {
  const words = create("span", { className: "words" }, [
    create("span", { textContent: title, dir: "auto" }),
    create("span", { textContent: detail, dir: "auto", className: "hint" }),
  ]);
  const parts = cover === undefined ? [words] : [thumbnail(cover, api), words];
  if (opens) {
    const onclick = () => actions.open(opens);
    return create("li", {}, [
      create("button", { type: "button", className: "opens", onclick }, parts),
    ]);
  }
  if (track) {
    parts.push(
      button("Next", `Play ${title} next`, () => actions.enqueue([track.id], true)),
      button("+", `Add ${title} to the queue`, () => actions.enqueue([track.id], false)),
    );
  }
  if (deletePath)
    parts.push(button("×", `Delete ${title}`, () => actions.remove(deletePath, title)));
  return create("li", {}, parts);
}

/**
 * @param {string | null} cover
 * @param {Api} api
 * @returns {HTMLElement}
 */
function thumbnail(cover, api) {
  const frame = create("span", { className: "thumbnail" });
  if (!cover) return frame;
  const image = create("img", { alt: "", loading: "lazy", onerror: () => image.remove() });
  image.src = api.url(cover, { size: COVER_PIXELS });
  frame.append(image);
  return frame;
}

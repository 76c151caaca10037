import { formatTime } from "../core/format.js";
import { t } from "../core/language.js";
import { create } from "./dom.js";

/** @import { Block, Chapter, Span } from "../wire/messages.js" */

/**
 * Renders a description from the blocks that the server has reduced it to.
 * @param {Block[]} blocks
 * @param {((position: number) => void) | null} seek Called when a timestamp is pressed.
 */
export function richText(blocks, seek) {
  /** @param {Span} span */
  function inline({ text, href, time }) {
    if (time !== undefined && seek)
      return create("button", { type: "button", onclick: () => seek(time) }, [text]);
    return href && /^(https?|mailto):/i.test(href)
      ? create("a", { href, target: "_blank", rel: "noopener noreferrer" }, [text])
      : text;
  }
  const parts = blocks.map((block) =>
    block.type === "list"
      ? create(
          block.ordered ? "ol" : "ul",
          { dir: "auto" },
          block.items.map((spans) => create("li", {}, spans.map(inline))),
        )
      : create(block.type === "heading" ? "h3" : "p", { dir: "auto" }, block.spans.map(inline)),
  );
  return create("div", { className: "prose" }, parts);
}

/**
 * A heading and a list of chapters, or nothing if there are no chapters.
 * @param {Chapter[]} chapters
 * @param {(position: number) => void} seek
 */
export function chapterList(chapters, seek) {
  const rows = chapters.map(({ title, start }, index) =>
    create("li", {}, [
      create("button", { type: "button", className: "face", onclick: () => seek(start) }, [
        create("span", { className: "hint" }, [formatTime(start)]),
        create("span", { className: "words" }, [
          create("span", { dir: "auto" }, [title || t("Chapter {number}", { number: index + 1 })]),
        ]),
      ]),
    ]),
  );
  return rows.length
    ? [create("h2", {}, [t("Chapters")]), create("ol", { className: "chapters" }, rows)]
    : [];
}

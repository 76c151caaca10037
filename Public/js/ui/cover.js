import { placeholderArt } from "../core/artwork.js";
import { create } from "./dom.js";
import { svgElement } from "./icons.js";

/**
 * A cover image over generated art. The art shows while the image loads, and if it fails to.
 * @param {import("../net/api.js").Api} api
 * @param {{ cover?: string | null, title: string, album?: string | null } | null} subject
 * @param {number} size In device pixels.
 */
export function coverElement(api, subject, size) {
  const { hue, outline } = placeholderArt(subject?.album ?? subject?.title ?? "Tutti");
  const frame = create("span", { className: "cover" }, [svgElement("0 0 100 100", outline)]);
  frame.style.setProperty("--art-hue", String(hue));
  if (!subject?.cover) return frame;
  const image = create("img", { alt: "", draggable: false, onerror: () => image.remove() });
  image.src = api.url(subject.cover, { size });
  frame.append(image);
  return frame;
}

import { placeholderArt } from "../core/artwork.js";
import { create } from "./dom.js";
import { svgElement } from "./icons.js";

/**
 * A cover image over generated art. The art shows while the image loads, and if it fails to.
 * @param {import("../net/api.js").Api} api
 * @param {{ cover?: string | null, title: string, album?: string | null } | null} subject
 * @param {number} size In device pixels.
 * @param {"eager" | "lazy"} [loading]
 */
export function coverElement(api, subject, size, loading = "eager") {
  const { hue, outline } = placeholderArt(subject?.album ?? subject?.title ?? "Tutti");
  const frame = create("span", { className: "cover" }, [svgElement("0 0 100 100", outline)]);
  frame.style.setProperty("--art-hue", String(hue));
  if (!subject?.cover) return frame;
  const image = create("img", {
    alt: "",
    draggable: false,
    loading,
    onerror: () => image.remove(),
  });
  // A cover that is not square is shown whole, and not on the art.
  image.onload = () => frame.classList.add("loaded");
  image.src = api.url(subject.cover, { size });
  frame.append(image);
  return frame;
}

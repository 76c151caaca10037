import { dominantColour } from "../core/artwork.js";
import { create, element } from "./dom.js";

const SAMPLE_PIXELS = 24;
/** In percent. The design tokens keep their contrast up to this tint. */
const MAX_TINT = 42;

/** @type {HTMLElement | null} */
let latest = null;
let hues = [28];

/** The main hues of the cover that the page is tinted from. */
export function coverHues() {
  return hues;
}

/**
 * Gives the page the colour of a cover, or of its placeholder if it has no picture.
 * @param {HTMLElement} cover
 */
export async function tintFrom(cover) {
  latest = cover;
  const image = cover.querySelector("img");
  const hasPicture = await image?.decode().then(
    () => true,
    () => false,
  );
  if (latest !== cover) return;
  const artHue = Number(cover.style.getPropertyValue("--art-hue"));
  let colour = { hue: artHue + 20, others: [artHue + 45], strength: 1 };
  const context = create("canvas", { width: SAMPLE_PIXELS, height: SAMPLE_PIXELS }).getContext(
    "2d",
    {
      willReadFrequently: true,
    },
  );
  if (image && hasPicture && context) {
    context.drawImage(image, 0, 0, SAMPLE_PIXELS, SAMPLE_PIXELS);
    colour = dominantColour(context.getImageData(0, 0, SAMPLE_PIXELS, SAMPLE_PIXELS).data);
  }
  hues = [colour.hue, ...colour.others];
  const root = document.documentElement;
  root.style.setProperty("--hue", String(colour.hue));
  root.style.setProperty("--tint", `${Math.round(MAX_TINT * colour.strength)}%`);
  element("theme-colour", HTMLMetaElement).content =
    getComputedStyle(root).getPropertyValue("--page");
}

import { create } from "./dom.js";

/** A browser reads a download's address some time after the click. */
const DOWNLOAD_MS = 60_000;

/**
 * Saves an answer that needed a key, which a plain link cannot send.
 * @param {Promise<Response>} answer
 * @param {string} name
 */
export async function saveAs(answer, name) {
  const href = URL.createObjectURL(await (await answer).blob());
  create("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
}

import { create } from "./dom.js";

/** A browser reads a download's address some time after the click. */
const DOWNLOAD_MS = 60_000;

/**
 * Saves a response as a file. A plain link would not do, as it cannot send a key.
 * @param {Promise<Response>} answer
 * @param {string} name
 */
export async function saveAs(answer, name) {
  const response = await answer;
  const href = URL.createObjectURL(await response.blob());
  create("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
}

import { t } from "../core/language.js";
import { showToast } from "./toast.js";

/** @import { TuttiClient } from "../client.js" */

/** As many as the server keeps. */
const MAX_EDITS = 20;

/**
 * This page's edits of the queue and of playlists, the latest last. `undo` says whether anything was
 * left to take back, or gives null if it was refused.
 * @type {{ done: string, undo: () => Promise<boolean | null> }[]}
 */
const edits = [];

/**
 * Says what has been done, and offers to undo it.
 * @param {TuttiClient} client
 * @param {string} done
 * @param {() => Promise<boolean | null>} undo
 */
export function offerUndo(client, done, undo) {
  noteEdit(done, undo);
  showToast(done, { label: t("Undo"), run: () => undoLatest(client) });
}

/**
 * @param {string} done
 * @param {() => Promise<boolean | null>} undo
 */
export function noteEdit(done, undo) {
  edits.push({ done, undo });
  if (edits.length > MAX_EDITS) edits.shift();
}

/**
 * After a reload, only the server knows of earlier queue edits.
 * @param {TuttiClient} client
 */
export async function undoLatest(client) {
  const edit = edits.pop();
  const isUndone = await (edit ? edit.undo() : undoInQueue(client));
  if (isUndone) showToast(edit ? t("Undone: {done}", { done: edit.done }) : t("Undone."));
  else if (isUndone === false) showToast(t("Nothing of that edit is left to undo."));
}

/**
 * @param {TuttiClient} client
 * @param {number} [steps] How many intents the edit took.
 */
export async function undoInQueue(client, steps = 1) {
  const results = await Promise.all(
    Array.from({ length: steps }, () => client.send({ type: "undo" })),
  );
  if (results.some(({ error }) => error)) return null;
  return results.some(({ outcome }) => outcome === "applied");
}

import { DELAYS_FROM_0_1, NO_DELAYS } from "../core/output-delays.js";

/** @import { SavedDelays } from "../core/output-delays.js" */
/** @import { DeviceStore } from "./device-store.js" */

/**
 * @param {DeviceStore} store
 * @returns {SavedDelays}
 */
export function loadDelays(store) {
  const text = store.get("outputs");
  // Version 0.1 stored one delay, and no outputs.
  if (text === null) return store.get("delay") === null ? NO_DELAYS : DELAYS_FROM_0_1;
  try {
    const saved = JSON.parse(text);
    return Array.isArray(saved.outputs) ? saved : NO_DELAYS;
  } catch {
    return NO_DELAYS;
  }
}

/**
 * @param {DeviceStore} store
 * @param {SavedDelays} saved
 */
export function saveDelays(store, saved) {
  store.set("outputs", JSON.stringify(saved));
}

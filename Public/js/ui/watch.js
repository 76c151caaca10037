/** @import { TuttiClient } from "../client.js" */
/** @import { Topic } from "../core/topics.js" */

/**
 * Calls `show` now, and again whenever one of `topics` changes.
 * @param {TuttiClient} client
 * @param {Topic[]} topics
 * @param {() => void} show
 */
export function watch(client, topics, show) {
  client.subscribe(topics, show);
  show();
}

/**
 * Wraps `action` so that it runs only when one of `inputs` differs from the last call's. This is
 * for an action that needs only part of a topic, and that fetches or disturbs the user when
 * repeated.
 * @param {() => unknown[]} inputs Compared by identity.
 * @param {() => void} action
 */
export function ifChanged(inputs, action) {
  /** @type {unknown[]} */
  let previous = [];
  return () => {
    const current = inputs();
    if (current.every((input, index) => input === previous[index])) return;
    previous = current;
    action();
  };
}

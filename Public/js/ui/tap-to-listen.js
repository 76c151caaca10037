/** A browser that allows autoplay may take this long to start the sound. */
const GRACE_MS = 500;

/**
 * The button that a browser needs pressed before it plays sound. This module imports nothing, so
 * that the sound does not wait for the rest of the page.
 * @param {import("../client.js").TuttiClient} client
 */
export function mountTapToListen(client) {
  const button = /** @type {HTMLElement} */ (document.getElementById("tap"));
  const show = () => {
    button.hidden = !client.needsTap || !client.state || client.connection.status === "refused";
  };
  button.onclick = () => client.allowSound();
  setTimeout(() => {
    // No event tells when a stalled audio clock starts again, so each probe checks too.
    client.subscribe(["sound", "connection", "room", "clock"], show);
    show();
  }, GRACE_MS);
}

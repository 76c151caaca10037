/** A browser that will play unasked takes this long to say so. */
const GRACE_MS = 500;

/**
 * The button that a browser needs pressed before it plays sound. It imports nothing, as sound
 * should not wait for the rest of the page.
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

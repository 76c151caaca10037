/** @typedef {typeof import("../../Public/js/client.js")} ClientModule */

const form = /** @type {HTMLFormElement} */ (document.querySelector("form"));
const line = /** @type {HTMLElement} */ (document.querySelector("[role=status]"));

/** @param {string} link */
async function listen(link) {
  // The client comes from the room's own server, so the two always match.
  /** @type {ClientModule} */
  const { TuttiClient } = await import(new URL("../js/client.js", link).href);
  const client = new TuttiClient(link);
  client.addEventListener("change", () => {
    if (client.connection.status === "refused") form.hidden = false;
    const title = client.moment?.track?.title ?? "nothing";
    line.textContent =
      client.connection.refusal?.message ??
      `${client.isAudible ? "Playing" : "Waiting on"} ${title}`;
  });
  // Browsers play sound only after a tap. Some want it sooner than the import allows.
  addEventListener("click", () => client.allowSound());
  client.allowSound();
  await client.connect();
}

form.onsubmit = (/** @type {Event} */ event) => {
  event.preventDefault();
  form.hidden = true;
  listen(String(new FormData(form).get("link"))).catch(() => {
    form.hidden = false;
    line.textContent = `Cannot load the client. Is --allow-origin ${location.origin} set?`;
  });
};

// One lost request among a page's scripts stops them all, and browsers do not ask again. This script
// imports nothing, so that it runs even then.

const MAX_RELOADS = 3;
const RELOAD_MS = 1000;

const banner = /** @type {HTMLElement} */ (document.getElementById("load-failed"));
banner.querySelector("button")?.addEventListener("click", () => location.reload());

const script = document.getElementById("main-script");
script?.addEventListener("load", () => {
  if (history.state?.reloads) history.replaceState({ ...history.state, reloads: 0 }, "");
});
script?.addEventListener("error", () => {
  banner.hidden = false;
  const reloads = history.state?.reloads ?? 0;
  if (reloads >= MAX_RELOADS) return;
  history.replaceState({ ...history.state, reloads: reloads + 1 }, "");
  setTimeout(() => location.reload(), RELOAD_MS * 2 ** reloads);
});

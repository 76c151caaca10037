import { TuttiClient } from "./client.js";
import { takeHandover } from "./net/handover.js";
import { mountTapToListen } from "./ui/tap-to-listen.js";

const store = takeHandover();
const client = new TuttiClient(location.href, { store });
client.setListening(
  !new URLSearchParams(location.search).has("remote") && client.store.get("remote") !== "true",
);
client.setSpectating(
  new URLSearchParams(location.search).has("tv") || client.store.get("spectator") === "true",
);
addEventListener("online", () => client.connection.retryNow());
document.addEventListener("visibilitychange", () => {
  if (document.hidden) return;
  client.connection.retryNow();
  client.player?.recover();
});
// A call can end without the page having been hidden, and the sound may need a tap to come back.
for (const type of ["focus", "click"])
  addEventListener(type, () => {
    if (client.player?.isInterrupted) client.player.recover();
  });
// Another link to the same room differs only in its key, so the browser would not load it.
addEventListener("hashchange", () => location.reload());
// For the browser's console, and for tests.
Object.assign(globalThis, { tutti: client });
if (client.store.get("quality") === "best") client.pipeline?.preferPcm(true);
// The sound does not wait for the rest of the page to load.
client.connect();
mountTapToListen(client);
import("./ui/page.js").then(
  ({ mountPage }) => mountPage(client),
  // A reload would stop the sound, so it is left to the user.
  () => document.getElementById("load-failed")?.removeAttribute("hidden"),
);

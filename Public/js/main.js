import { TuttiClient } from "./client.js";
import { showListenKey, takeRoomLink } from "./net/address-bar.js";
import { DeviceStore } from "./net/device-store.js";
import { takeHandover } from "./net/handover.js";
import { loadLanguage } from "./ui/language.js";
import { mountTapToListen } from "./ui/tap-to-listen.js";

const store = takeHandover() ?? new DeviceStore(new URL("..", location.href));
const link = takeRoomLink();
// The home page's links hold no key.
link.hash ||= encodeURIComponent(store.get("homeKey") ?? "");
const client = new TuttiClient(link, { store });
client.subscribe(["connection"], () => {
  if (client.connection.status === "connected" && client.welcome)
    showListenKey(client.welcome.room.listenKey);
});
const query = new URLSearchParams(location.search);
client.setListening(!query.has("remote") && client.store.get("remote") !== "true");
client.setSpectating(client.store.get("spectator") === "true", query.has("tv"));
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
// For the browser's console, and for tests.
Object.assign(globalThis, { tutti: client });
if (client.store.get("quality") === "best") client.pipeline?.preferPcm(true);
// The sound does not wait for the rest of the page to load.
client.connect();
mountTapToListen(client);
// Its modules translate their messages as they load, so the language comes first.
loadLanguage(client.store)
  .then(() => import("./ui/page.js"))
  .then(
    ({ mountPage }) => mountPage(client),
    // A reload would stop the sound, so the user decides when to reload.
    () => document.getElementById("load-failed")?.removeAttribute("hidden"),
  );

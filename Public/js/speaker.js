import { TuttiClient } from "./client.js";
import { joinFacts } from "./core/format.js";
import { errorText, t } from "./core/language.js";
import { DeviceStore } from "./net/device-store.js";
import { coverElement } from "./ui/cover.js";
import { element, fillSlider, setText } from "./ui/dom.js";
import { loadLanguage } from "./ui/language.js";
import { ifChanged, watch } from "./ui/watch.js";

const COVER_PIXELS = 640;
const SECRET_BYTES = 16;
/** A page that is out of date reloads after this long, so that it cannot reload without a pause. */
const RELOAD_MS = 30_000;

const server = new URL(".", location.href);
await loadLanguage(new DeviceStore(server));
// The speaker is another device than the person who may use this browser too.
const store = new DeviceStore(new URL("speaker/", server));
const naming = element("naming", HTMLFormElement);
const knownName = store.get("name") ?? new URLSearchParams(location.search).get("name");

if (knownName) start(knownName);
else naming.hidden = false;
naming.onsubmit = (/** @type {Event} */ event) => {
  event.preventDefault();
  start(element("name", HTMLInputElement).value.trim()).allowSound();
};

/** @param {string} name */
function start(name) {
  const speaker = store.get("secret") ?? makeSecret();
  store.set("secret", speaker);
  store.set("name", name);
  naming.hidden = true;
  element("playing", HTMLElement).hidden = false;
  const client = new TuttiClient(new URL("r/any", server), { store, speaker });
  // For the browser's console, and for tests.
  Object.assign(globalThis, { tutti: client });
  client.connect();
  addEventListener("online", () => client.connection.retryNow());
  document.addEventListener("visibilitychange", () => client.connection.retryNow());
  // Nobody is there to bring the sound back after a call or an alarm on this device.
  client.subscribe(["clock"], () => client.player?.recover());
  client.subscribe(["connection"], () => {
    if (client.connection.refusal?.code === "unsupported_protocol")
      setTimeout(() => location.reload(), RELOAD_MS);
  });
  mountView(client, name);
  return client;
}

function makeSecret() {
  const bytes = crypto.getRandomValues(new Uint8Array(SECRET_BYTES));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * @param {TuttiClient} client
 * @param {string} firstName
 */
function mountView(client, firstName) {
  const tap = element("tap", HTMLButtonElement);
  const takeOver = element("take-over", HTMLButtonElement);
  const title = element("title", HTMLElement);
  const volume = element("volume", HTMLInputElement);
  tap.onclick = () => client.allowSound();
  takeOver.onclick = () => location.reload();
  volume.oninput = () => client.setVolume(volume.valueAsNumber);
  const track = () => client.moment?.track ?? null;
  const drawCover = ifChanged(
    () => [track()?.cover, track()?.title],
    () =>
      element("art", HTMLElement).replaceChildren(coverElement(client.api, track(), COVER_PIXELS)),
  );
  element("art", HTMLElement).append(coverElement(client.api, null, COVER_PIXELS));

  watch(client, ["connection", "clock", "me", "playback", "room", "sound"], () => {
    setText(element("speaker-name", HTMLElement), client.me?.name ?? firstName);
    setText(element("status", HTMLElement), describe(client));
    takeOver.hidden = client.connection.status !== "refused";
    tap.hidden = !client.needsTap || !takeOver.hidden;
    title.hidden = !track();
    setText(title, track()?.title ?? "");
    setText(element("byline", HTMLElement), track()?.artists.join(", ") ?? "");
    drawCover();
    volume.hidden = !client.state;
    volume.valueAsNumber = client.volume;
    fillSlider(volume);
  });
}

/** @param {TuttiClient} client */
function describe({ connection: { status, refusal }, state, moment, player }) {
  if (!player) return t("This browser has Web Audio turned off, so it cannot be a speaker.");
  if (refusal?.code === "removed") return t("This speaker is open in another tab.");
  if (refusal) return errorText(refusal);
  if (status === "connecting") return t("Connecting…");
  if (status !== "connected")
    return t("The server cannot be reached. Check your Wi-Fi. This page keeps trying.");
  if (!state) return t("Waiting for a room. The admin assigns one on the home page.");
  return joinFacts([state.name, moment?.playing ? t("Playing") : t("Paused")]);
}

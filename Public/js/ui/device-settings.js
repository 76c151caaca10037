import { formatTenths } from "../core/format.js";
import { t } from "../core/language.js";
import { clamp } from "../core/statistics.js";
import { element, setText, showFor } from "./dom.js";
import { showView } from "./navigation.js";
import { ifChanged, watch } from "./watch.js";

/** @import { TuttiClient } from "../client.js" */
/** @import { Channel, Member } from "../wire/messages.js" */

const STATS_MS = 500;
const DEVICE_AWAY = t("That device is not here at the moment.");
const CODEC_NAMES = { pcm: "PCM", opus: "Opus", "opus-low": t("Opus, low rate") };

/**
 * The "Sound and sync" settings, for this device or one that a DJ has chosen, and this device's
 * stats.
 * @param {TuttiClient} client
 */
export function mountDeviceSettings(client) {
  const card = element("device", HTMLElement);
  const picker = element("chosen-device", HTMLSelectElement);
  const delay = element("delay", HTMLInputElement);
  const channel = element("channel", HTMLSelectElement);
  const volume = element("device-volume", HTMLInputElement);
  const quality = element("quality", HTMLSelectElement);
  const allowsRemote = element("remote-control", HTMLInputElement);
  /**
   * A chosen device that is missing from the socket's list of members, as happens in a crowd.
   * @type {Member | null}
   */
  let unlisted = null;
  const chosen = () =>
    selectedDevice(picker, client) ?? (String(unlisted?.id) === picker.value ? unlisted : null);
  const configure = (
    /** @type {{ delay?: number, channel?: Channel, volume?: number }} */ change,
  ) => {
    const member = chosen()?.id;
    if (member === undefined) return client.notify(DEVICE_AWAY);
    client.send({ type: "configure", member, ...change }).then(({ outcome }) => {
      if (outcome === "applied" && unlisted?.id === member) Object.assign(unlisted, change);
      show();
    });
  };

  delay.onchange = () => {
    if (delay.reportValidity()) configure({ delay: delay.valueAsNumber / 1000 });
    else show();
  };
  for (const button of card.querySelectorAll("button[data-nudge]")) {
    button.addEventListener("click", () => {
      const nudged = (delay.valueAsNumber || 0) + Number(button.getAttribute("data-nudge"));
      delay.value = String(clamp(nudged, Number(delay.min), Number(delay.max)).toFixed(1));
      configure({ delay: delay.valueAsNumber / 1000 });
    });
  }
  channel.onchange = () => configure({ channel: /** @type {Channel} */ (channel.value) });
  volume.onchange = () => {
    if (volume.reportValidity()) configure({ volume: volume.valueAsNumber / 100 });
    else show();
  };
  allowsRemote.onchange = () =>
    client.send({ type: "configure", remoteControl: allowsRemote.checked }).then(showOwn);
  const showOwn = () => {
    allowsRemote.checked = client.me?.remoteControl === true;
  };
  watch(
    client,
    ["me"],
    ifChanged(() => [client.me?.remoteControl], showOwn),
  );
  element("identify", HTMLButtonElement).onclick = () => {
    const member = chosen()?.id;
    if (member === undefined) return client.notify(DEVICE_AWAY);
    client.send({ type: "signal", sound: "identify", member });
  };
  element("claim", HTMLButtonElement).onclick = () => client.send({ type: "claimSpeakers" });
  quality.value = client.store.get("quality") ?? "auto";
  quality.onchange = () => {
    client.store.set("quality", quality.value);
    client.pipeline?.preferPcm(quality.value === "best");
  };

  picker.onchange = show;
  watch(client, ["me", "members"], show);
  setInterval(() => {
    if (!document.hidden && card.clientHeight > 0) showStats(client);
  }, STATS_MS);

  function show() {
    listDevices(picker, client);
    const member = chosen();
    if (!member) return;
    const isOwn = member.id === client.me?.id;
    showFor(card, { own: isOwn && client.player !== null, other: !isOwn });
    if (document.activeElement !== delay) delay.value = String(Math.round(1e4 * member.delay) / 10);
    if (document.activeElement !== volume) volume.value = String(Math.round(100 * member.volume));
    channel.value = member.channel;
  }
  return {
    adjust(/** @type {Member} */ member) {
      const value = member.id === client.me?.id ? "" : String(member.id);
      unlisted = client.members?.members.some(({ id }) => id === member.id) ? null : { ...member };
      if (unlisted && value) picker.add(new Option(member.name, value));
      picker.value = value;
      show();
      showView("settings");
      card.scrollIntoView();
    },
  };
}

/**
 * The member that a menu has selected, or null while that device is away.
 * @param {HTMLSelectElement} menu
 * @param {TuttiClient} client
 */
function selectedDevice(menu, { me, members }) {
  return menu.value ? (members?.members.find(({ id }) => String(id) === menu.value) ?? null) : me;
}

/**
 * Fills a menu with the room's devices, this one first. A selected device stays listed while it
 * reconnects.
 * @param {HTMLSelectElement} menu
 * @param {TuttiClient} client
 */
function listDevices(menu, { me, members }) {
  const others = members?.members.filter((member) => member.id !== me?.id) ?? [];
  const options = [
    new Option(t("This device"), ""),
    ...others.map(({ id, name }) => new Option(name, String(id))),
  ];
  const choice = menu.value;
  if (!options.some((option) => option.value === choice) && choice)
    options.push(new Option(menu.selectedOptions[0].text, choice));
  const describe = (/** @type {Iterable<HTMLOptionElement>} */ list) =>
    [...list].map((each) => each.outerHTML).join();
  if (describe(options) === describe(menu.options)) return;
  menu.replaceChildren(...options);
  menu.value = choice;
}

/** @param {TuttiClient} client */
function showStats({ stats }) {
  const milliseconds = (/** @type {number | null} */ seconds) =>
    seconds === null ? "–" : `${formatTenths(1000 * seconds)} ms`;
  setText(element("round-trip", HTMLElement), milliseconds(stats.roundTrip));
  setText(element("sync-error", HTMLElement), milliseconds(stats.error));
  setText(element("buffer", HTMLElement), `${formatTenths(stats.buffer)} s`);
  setText(element("codec", HTMLElement), stats.codec ? CODEC_NAMES[stats.codec] : "–");
}

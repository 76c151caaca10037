import { element, setText } from "./dom.js";

/** @import { TuttiClient } from "../client.js" */
/** @import { Channel, Member } from "../wire/messages.js" */

const PANEL_MS = 500;
const AWAY = "That device is not here at the moment.";
const CODEC_NAMES = { pcm: "PCM", opus: "Opus", "opus-low": "Opus, low rate" };

/**
 * The settings of this device, or of another that a DJ has chosen, and this one's figures.
 * @param {TuttiClient} client
 * @returns {() => Member | null} The chosen device.
 */
export function device(client) {
  const details = element("device", HTMLDetailsElement);
  const picker = element("chosen-device", HTMLSelectElement);
  const delay = element("delay", HTMLInputElement);
  const channel = element("channel", HTMLSelectElement);
  const volume = element("speaker-volume", HTMLInputElement);
  const quality = element("quality", HTMLSelectElement);
  const chosen = () => deviceIn(picker, client);
  const configure = (
    /** @type {{ delay?: number, channel?: Channel, volume?: number }} */ change,
  ) => {
    const member = chosen()?.id;
    if (member === undefined) return client.notify(AWAY);
    client.send({ type: "configure", member, ...change }).then(show);
  };

  delay.onchange = () =>
    delay.reportValidity() ? configure({ delay: delay.valueAsNumber / 1000 }) : show();
  for (const button of details.querySelectorAll("button[data-nudge]")) {
    button.addEventListener("click", () => {
      const nudged = (delay.valueAsNumber || 0) + Number(button.getAttribute("data-nudge"));
      delay.value = String(
        Math.min(Math.max(nudged, Number(delay.min)), Number(delay.max)).toFixed(1),
      );
      configure({ delay: delay.valueAsNumber / 1000 });
    });
  }
  channel.onchange = () => configure({ channel: /** @type {Channel} */ (channel.value) });
  volume.onchange = () => configure({ volume: volume.valueAsNumber / 100 });
  element("identify", HTMLButtonElement).onclick = () => {
    const member = chosen()?.id;
    if (member === undefined) return client.notify(AWAY);
    client.send({ type: "signal", sound: "identify", member });
  };
  element("claim", HTMLButtonElement).onclick = () => client.send({ type: "claimSpeakers" });
  quality.value = client.store.get("quality") ?? "auto";
  quality.onchange = () => {
    client.store.set("quality", quality.value);
    client.player?.prefer(quality.value === "best");
  };
  if (quality.value === "best") client.player?.prefer(true);
  picker.onchange = show;
  client.addEventListener("change", show);
  setInterval(() => details.open && showFigures(client), PANEL_MS);

  function show() {
    listDevices(picker, client);
    const member = chosen();
    if (!member) return;
    const facts = {
      dj: client.canControl,
      admin: client.me?.role === "admin",
      own: member.id === client.me?.id,
      speaker: member.speaker,
    };
    for (const [name, holds] of Object.entries(facts)) {
      for (const part of details.querySelectorAll(`[data-for="${name}"]`))
        part.toggleAttribute("hidden", !holds);
    }
    if (document.activeElement !== delay) delay.value = String(Math.round(1e4 * member.delay) / 10);
    if (document.activeElement !== volume)
      volume.value = String(Math.round(100 * (member.volume ?? 1)));
    channel.value = member.channel;
  }
  return chosen;
}

/**
 * Null while the chosen device is away.
 * @param {HTMLSelectElement} menu
 * @param {TuttiClient} client
 */
export function deviceIn(menu, { me, members }) {
  return menu.value ? (members?.members.find(({ id }) => String(id) === menu.value) ?? null) : me;
}

/**
 * Fills a menu with the room's devices, this one first. Its choice outlasts a reconnect.
 * @param {HTMLSelectElement} menu
 * @param {TuttiClient} client
 */
export function listDevices(menu, { me, members }) {
  const others = members?.members.filter((member) => member.id !== me?.id) ?? [];
  const options = [
    new Option("This device", ""),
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
function showFigures({ figures }) {
  const milliseconds = (/** @type {number | null} */ seconds) =>
    seconds === null ? "–" : `${(1000 * seconds).toFixed(1)} ms`;
  setText(element("round-trip", HTMLElement), milliseconds(figures.roundTrip));
  setText(element("sync-error", HTMLElement), milliseconds(figures.error));
  setText(element("buffer", HTMLElement), `${figures.buffer.toFixed(1)} s`);
  setText(element("codec", HTMLElement), figures.codec ? CODEC_NAMES[figures.codec] : "–");
}

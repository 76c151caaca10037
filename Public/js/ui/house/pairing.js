import { t } from "../../core/language.js";
import { showChoices } from "../sheet.js";

/** @import { Intent, Member } from "../../wire/messages.js" */

/**
 * Makes a device half of a stereo pair, or splits its pair.
 * @param {Member} device
 * @param {Member[]} inRoom The room's devices.
 * @param {(intent: Intent) => unknown} send
 * @returns {import("../sheet.js").Choice | false}
 */
export function pairingChoice(device, inRoom, send) {
  const others = inRoom.filter(({ id, remoteControl }) => id !== device.id && remoteControl);
  if (device.channel === "left" || device.channel === "right") {
    const opposite = device.channel === "left" ? "right" : "left";
    const partners = others.filter(({ channel }) => channel === opposite);
    // With several pairs in a room, nothing says which device is this one's partner.
    const halves = partners.length === 1 ? [device, ...partners] : [device];
    const run = () => {
      for (const { id } of halves) send({ type: "configure", member: id, channel: "stereo" });
    };
    return { label: t("Split the stereo pair"), run };
  }
  const partners = others.map(({ id, name }) => ({
    label: name,
    run: () => send({ type: "pair", left: device.id, right: id }),
  }));
  const question = t("{name} plays the left. Which device plays the right?", { name: device.name });
  const run = () => showChoices(t("Make a stereo pair"), partners, question);
  return partners.length > 0 && { label: t("Make a stereo pair"), run };
}

/** @param {Member} device */
export function describeChannel({ channel }) {
  return { stereo: "", left: t("Left only"), right: t("Right only"), mono: t("Mono") }[channel];
}

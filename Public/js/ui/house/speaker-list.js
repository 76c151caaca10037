import { t } from "../../core/language.js";
import { button, element, setText } from "../dom.js";
import { keepingFocus } from "../focus.js";
import { betweenPresses } from "../press.js";
import { avatar, rowElement } from "../row.js";
import { showChoices } from "../sheet.js";
import { chooseRoom, deviceChoices } from "./devices.js";
import { describeChannel } from "./pairing.js";
import { askPairingToken, nearbyRow, sendspinChoices } from "./sendspin.js";

/** @import { Speaker } from "../../wire/messages.js" */

/**
 * The admin's list of speakers. Those that wait for a room are also shown at the top of the page.
 * @param {import("../../net/house.js").House} house
 */
export function mountSpeakerList(house) {
  const attempt = (/** @type {Promise<unknown>} */ work) => work.catch(house.reportError);
  const address = element("speaker-address", HTMLElement);
  let shown = "";

  /** @param {Speaker} speaker */
  function row(speaker) {
    const { name, connected, needsPairing } = speaker;
    const choices = () => {
      const room = connected ? house.room(speaker.room ?? undefined) : undefined;
      return [...deviceChoices(house, speaker, room, attempt), ...sendspinChoices(house, speaker)];
    };
    const room = house.room(speaker.room ?? undefined);
    const face = {
      leading: avatar(name),
      title: name,
      status: connected ? needsPairing && t("Needs its pairing token") : t("Not connected"),
      details: [room?.name ?? t("Waits for a room"), describeChannel(speaker)],
      onclick: () => showChoices(name, choices()),
    };
    const assign = button(t("Assign"), t("Room of {name}", { name }), () =>
      chooseRoom(house, speaker, attempt),
    );
    const pair = button(t("Enter its token"), t("Enter its token"), () =>
      askPairingToken(house, speaker),
    );
    const nextStep = needsPairing ? pair : assign;
    nextStep.className = "primary";
    return rowElement(face, [isWaiting(speaker) && nextStep]);
  }

  /** The admin may have this page open at an address that is no use to another device. */
  async function showAddress() {
    const query = { base: house.api.url("") };
    setText(address, house.api.url("speaker"));
    const { base } = await house.api.call("GET", `api/rooms/${house.rooms[0].id}/links`, { query });
    setText(address, `${base}speaker`);
  }

  house.watch(() => {
    if (house.home?.admin && !address.textContent) attempt(showAddress());
    const speakers = house.home?.speakers ?? [];
    const nearby = house.home?.nearby ?? [];
    const signature = JSON.stringify([speakers, nearby, house.rooms.map(({ name }) => name)]);
    if (signature === shown) return;
    shown = signature;
    const unconnected = nearby.filter(({ speaker }) => speaker === null);
    const lists = {
      "waiting-speakers": speakers.filter(isWaiting).map(row),
      speakers: [
        ...speakers.filter((each) => !isWaiting(each)).map(row),
        ...unconnected.map((each) => nearbyRow(house, each)),
      ],
    };
    for (const [id, rows] of Object.entries(lists)) {
      const list = element(id, HTMLElement);
      betweenPresses(list, () => keepingFocus(list, () => list.replaceChildren(...rows)));
    }
  });
}

/** @param {Speaker} speaker */
function isWaiting({ room, needsPairing }) {
  return !room || needsPairing;
}

import { t } from "../../core/language.js";
import { create } from "../dom.js";
import { keepingFocus } from "../focus.js";
import { betweenPresses } from "../press.js";
import { avatar, rowElement } from "../row.js";
import { askName, showChoices, showPanel } from "../sheet.js";
import { describeChannel, pairingChoice } from "./pairing.js";

/** @import { House } from "../../net/house.js" */
/** @import { HomeRoom, Intent, Member } from "../../wire/messages.js" */
/** @import { Choice, Choices } from "../sheet.js" */

/**
 * The sheet that lists the devices in a room.
 * @param {House} house
 * @param {HomeRoom} opened
 */
export function showDevices(house, opened) {
  const list = create("ul", {});
  const empty = create("p", { className: "hint" }, [t("No device is in this room.")]);
  const { sheet, attempt } = showPanel(t("Devices in {name}", { name: opened.name }), [
    list,
    empty,
  ]);
  function show() {
    const room = house.room(opened.id) ?? opened;
    const rows = (room.members ?? []).map((device) =>
      rowElement({
        leading: avatar(device.name),
        title: device.name,
        details: [
          device.speaker && t("Speaker"),
          device.display && t("TV display"),
          describeChannel(device),
        ],
        onclick:
          device.remoteControl &&
          (() => showChoices(device.name, deviceChoices(house, device, room, attempt))),
      }),
    );
    betweenPresses(list, () => keepingFocus(list, () => list.replaceChildren(...rows)));
    empty.hidden = rows.length > 0;
  }
  sheet.addEventListener("close", house.watch(show));
}

/**
 * @param {House} house
 * @param {Member} device
 * @param {HomeRoom | undefined} room The one that the device is in now.
 * @param {(work: Promise<unknown>) => unknown} attempt Shows a failure.
 * @returns {Choices}
 */
export function deviceChoices(house, device, room, attempt) {
  const send = (/** @type {Intent} */ intent) => room && attempt(house.send(room, intent));
  const isManaged = device.speaker && house.home?.admin === true;
  const rename = (/** @type {string} */ name) => attempt(changeSpeaker(house, device, { name }));
  return [
    isManaged && { label: t("Choose its room"), run: () => chooseRoom(house, device, attempt) },
    room && {
      label: t("Identify"),
      run: () => send({ type: "signal", sound: "identify", member: device.id }),
    },
    room && pairingChoice(device, room.members ?? [], send),
    isManaged && { label: t("Rename"), run: () => askName(t("Rename"), device.name, rename) },
  ];
}

/**
 * @param {House} house
 * @param {Member} speaker
 * @param {(work: Promise<unknown>) => unknown} attempt Shows a failure.
 */
export function chooseRoom(house, speaker, attempt) {
  /** @type {(label: string, room: string | null) => Choice} */
  const choice = (label, room) => ({
    label,
    run: () => attempt(changeSpeaker(house, speaker, { room })),
  });
  showChoices(t("Room of {name}", { name: speaker.name }), [
    ...house.rooms.map(({ id, name }) => choice(name, id)),
    choice(t("No room"), null),
  ]);
}

/**
 * @param {House} house
 * @param {Member} speaker
 * @param {{ room?: string | null, name?: string }} change
 */
function changeSpeaker({ api }, { id }, change) {
  return api.call("POST", `api/speakers/${id}`, { body: JSON.stringify(change) });
}

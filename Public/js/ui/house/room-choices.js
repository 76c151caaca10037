import { hasRoomNamed } from "../../core/groups.js";
import { t } from "../../core/language.js";
import { askName, showChoices } from "../sheet.js";
import { showAlarms } from "./alarms.js";
import { showDevices } from "./devices.js";
import { showGroupSheet } from "./group-sheet.js";
import { showRoomLinks } from "./links.js";
import { showSleepChoices } from "./sleep.js";

/** @import { House } from "../../net/house.js" */
/** @import { HomeRoom, Intent } from "../../wire/messages.js" */
/** @import { Choice, Choices } from "../sheet.js" */

/**
 * What is done with a room from day to day, as far as this browser may.
 * @param {House} house
 * @param {HomeRoom} room
 * @returns {Record<string, Choice | false>}
 */
export function dailyChoices(house, room) {
  const send = (/** @type {Intent} */ intent) => house.send(room, intent).catch(house.reportError);
  const others = house.rooms.filter(({ id, mayGroup }) => mayGroup && id !== room.id);
  const hasOthers = room.mayGroup && others.length > 0;
  const targets = others.map(({ id, name }) => ({
    label: name,
    run: () => send({ type: "moveMusic", to: id }),
  }));
  return {
    group: hasOthers && {
      label: t("Play in other rooms"),
      icon: "speakers",
      run: () => showGroupSheet(house, room),
    },
    move: hasOthers &&
      !room.leader &&
      room.track !== null && {
        label: t("Move the music to another room"),
        icon: "move",
        run: () => showChoices(t("Move the music to"), targets),
      },
    sleep: (room.mayControl || room.role !== "listener") && {
      label: t("Sleep timer"),
      icon: "moon",
      run: () => showSleepChoices(room, send),
    },
    alarms: room.maySetAlarms && {
      label: t("Alarms"),
      icon: "alarm",
      run: () => showAlarms(house, room),
    },
  };
}

/**
 * What the home page offers besides.
 * @param {House} house
 * @param {HomeRoom} room
 * @returns {Choices}
 */
export function setupChoices(house, room) {
  const { id, name } = room;
  const isAdmin = house.home?.admin === true;
  const isHost = room.role === "host" || room.role === "admin";
  const rename = (/** @type {string} */ name) =>
    house.send(room, { type: "setOptions", name }).catch(house.reportError);
  /** @type {(title: string, label: string, warning: string, work: () => Promise<unknown>) => void} */
  const confirm = (title, label, warning, work) =>
    showChoices(
      title,
      [{ label, isDestructive: true, run: () => work().catch(house.reportError) }],
      warning,
    );
  return [
    room.members !== null && {
      label: t("Devices"),
      icon: "speaker",
      run: () => showDevices(house, room),
    },
    { label: t("Invite"), icon: "invite", run: () => showRoomLinks(house, room) },
    isHost && {
      label: t("Rename"),
      icon: "edit",
      run: () => askRoomName(house, t("Rename"), room, rename),
    },
    !room.byKey && {
      label: t("Forget this room"),
      icon: "close",
      run: () =>
        confirm(
          t("Forget “{name}”?", { name }),
          t("Forget"),
          t("You will need its link to come back."),
          () => house.forget(room),
        ),
    },
    isAdmin &&
      !room.first && {
        label: t("Delete"),
        icon: "clear",
        isDestructive: true,
        run: () =>
          confirm(
            t("Delete “{name}”?", { name }),
            t("Delete"),
            t("Everyone in it is sent out, and its uploads are deleted."),
            () => house.api.call("DELETE", `api/rooms/${id}`),
          ),
      },
  ];
}

/**
 * @param {House} house
 * @param {string} title
 * @param {HomeRoom | null} room Null for a new one.
 * @param {(name: string) => unknown} onName
 */
export function askRoomName(house, title, room, onName) {
  askName(title, room?.name ?? "", onName, (name) => {
    const others = house.rooms.filter(({ id }) => id !== room?.id);
    return hasRoomNamed(others, name) ? t("Another room has that name.") : "";
  });
}

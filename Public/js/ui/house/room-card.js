import { formatDate, joinFacts } from "../../core/format.js";
import { currentLocale, t } from "../../core/language.js";
import { coverElement } from "../cover.js";
import { create, iconButton, setAttribute, setText } from "../dom.js";
import { setIcon } from "../icons.js";
import { showChoices } from "../sheet.js";
import { showGroupSheet } from "./group-sheet.js";
import { dailyChoices, setupChoices } from "./room-choices.js";
import { describeSleep } from "./sleep.js";
import { groupVolumeSlider, roomVolumeSlider } from "./volume-slider.js";

/** @import { House } from "../../net/house.js" */
/** @import { HomeRoom } from "../../wire/messages.js" */

const COVER_PIXELS = 256;
const DEVICES_NAMED = 4;

/**
 * The home page's card for a room, or for a group with its leader first. Its parts are made once and
 * then updated, so that a finger on a slider is not disturbed.
 * @param {House} house
 * @param {HomeRoom[]} group
 */
export function roomCard(house, group) {
  let [leader] = group;
  const attempt = (/** @type {Promise<unknown>} */ work) => work.catch(house.reportError);
  const art = create("span", {});
  const heading = create("h2", { dir: "auto" });
  const title = create("span", { dir: "auto" });
  const byline = create("span", { className: "hint", dir: "auto" });
  const face = create("a", { className: "face" }, [
    art,
    create("span", { className: "words" }, [heading, title, byline]),
  ]);
  const toggle = iconButton("play", t("Play"), () =>
    attempt(house.send(leader, { type: leader.playing ? "pause" : "play" })),
  );
  toggle.classList.add("primary");
  const library = create("a", { className: "plain" }, [t("Music")]);
  setIcon(library, "library");
  const grouping = create("button", { type: "button", className: "plain" }, [t("Rooms")]);
  setIcon(grouping, "speakers");
  grouping.onclick = () => showGroupSheet(house, leader);
  const groupVolume = groupVolumeSlider(house, () => leader, attempt);
  const total = create("label", { className: "field total" }, [
    create("span", {}, [t("All")]),
    groupVolume.input,
  ]);
  const rows = group.map((room) => roomRow(house, room, group.length > 1, attempt));
  const actions = create("div", { className: "buttons" }, [library, grouping]);
  const element = create("li", { className: "card room" }, [
    create("div", { className: "bar" }, [face, toggle]),
    total,
    ...rows.map((row) => row.element),
    actions,
  ]);
  let shownCover = "";

  /** @param {HomeRoom[]} rooms The same rooms, as they are now. */
  function show(rooms) {
    [leader] = rooms;
    const { name, track, playing } = leader;
    const cover = JSON.stringify([track?.cover, track?.album ?? track?.title ?? name]);
    if (cover !== shownCover)
      art.replaceChildren(coverElement(house.api, track ?? { title: name }, COVER_PIXELS));
    shownCover = cover;
    setText(heading, rooms.length > 1 ? `${name} + ${rooms.length - 1}` : name);
    setText(title, track?.title ?? (playing ? t("Playing") : t("Nothing is playing")));
    setText(byline, joinFacts([track && !playing && t("Paused"), track?.artists.join(", ")]));
    setAttribute(face, "href", house.addressOf(leader));
    setAttribute(element, "data-playing", playing);
    toggle.hidden = !leader.mayControl || (!track && !playing);
    toggle.title = playing ? t("Pause") : t("Play");
    toggle.ariaLabel = `${toggle.title}: ${name}`;
    setIcon(toggle, playing ? "pause" : "play");
    setAttribute(library, "href", house.addressOf(leader, { library: "" }));
    library.hidden = !leader.mayControl;
    library.ariaLabel = `${t("Music")}: ${name}`;
    grouping.hidden = !dailyChoices(house, leader).group;
    grouping.ariaLabel = `${t("Rooms")}: ${name}`;
    actions.hidden = library.hidden && grouping.hidden;
    total.hidden = rooms.length < 2 || !leader.mayGroup;
    groupVolume.show(rooms);
    for (const [index, row] of rows.entries()) row.show(rooms[index]);
  }
  return { element, show };
}

/**
 * One room's volume, menu, timers and devices.
 * @param {House} house
 * @param {HomeRoom} first
 * @param {boolean} isInGroup
 * @param {(work: Promise<unknown>) => Promise<unknown>} attempt
 */
function roomRow(house, first, isInGroup, attempt) {
  let room = first;
  const label = create("bdi", {});
  const lead = create("span", {}, isInGroup ? [label] : []);
  if (!isInGroup) setIcon(lead, "volume");
  const volume = roomVolumeSlider(house, room, attempt);
  const more = iconButton("more", t("More"), () =>
    showChoices(room.name, [
      ...Object.values(dailyChoices(house, room)),
      ...setupChoices(house, room),
    ]),
  );
  const notes = create("p", { className: "hint", dir: "auto" });
  const element = create("div", {}, [
    create("div", { className: "field" }, [lead, volume.input, more]),
    notes,
  ]);

  /** @param {HomeRoom} latest */
  function show(latest) {
    room = latest;
    const { name, leader, nextAlarm, expires } = room;
    setText(label, name);
    volume.show(room);
    volume.input.disabled = room.role === "listener";
    more.ariaLabel = `${t("More")}: ${name}`;
    const facts = [
      !isInGroup && leader && t("Plays along with {name}", leader),
      describeSleep(room.sleep),
      nextAlarm && t("Alarm: {time}", { time: formatAlarm(nextAlarm) }),
      room.locked && t("Locked"),
      expires && t("Open until {date}", { date: formatDate(expires) }),
      describeDevices(room),
    ];
    setText(notes, joinFacts(facts));
  }
  return { element, show };
}

/** @param {number} date Seconds since 1970, within the next week. */
function formatAlarm(date) {
  const parts = /** @type {const} */ ({ weekday: "short", hour: "numeric", minute: "2-digit" });
  return new Date(1000 * date).toLocaleString(currentLocale(), parts);
}

/** @param {HomeRoom} room */
function describeDevices({ members, memberCount }) {
  if (!members) return "";
  const speakersFirst = [...members].sort(
    (one, other) => Number(other.speaker) - Number(one.speaker),
  );
  const names = speakersFirst.slice(0, DEVICES_NAMED).map(({ name }) => name);
  const rest = memberCount - names.length;
  return names.join(", ") + (rest > 0 ? ` + ${rest}` : "") || t("No devices");
}

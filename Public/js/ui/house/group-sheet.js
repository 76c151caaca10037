import { stepsToEverywhere, stepsToLeave } from "../../core/groups.js";
import { t } from "../../core/language.js";
import { create, setText } from "../dom.js";
import { showPanel } from "../sheet.js";
import { groupVolumeSlider, roomVolumeSlider } from "./volume-slider.js";

/** @import { Step } from "../../core/groups.js" */
/** @import { House } from "../../net/house.js" */
/** @import { HomeRoom } from "../../wire/messages.js" */

/**
 * Sends each step, even if one is refused. Rejects with the first refusal, and its room's name.
 * @param {House} house
 * @param {Step[]} steps
 */
export async function runSteps(house, steps) {
  /** @type {Error[]} */
  const errors = [];
  for (const [room, intent] of steps) {
    await house
      .send(room, intent)
      .catch((error) => errors.push(new Error(`${room.name}: ${error.message}`)));
  }
  if (errors.length > 0) throw errors[0];
}

/**
 * The sheet on which rooms are ticked to play together.
 * @param {House} house
 * @param {HomeRoom} opened The room whose music they play.
 */
export function showGroupSheet(house, opened) {
  let leaderId = opened.leader?.id ?? opened.id;
  let busyCount = 0;
  const leader = () => house.room(leaderId) ?? opened;
  const isInGroup = (/** @type {HomeRoom} */ room) => (room.leader?.id ?? room.id) === leaderId;
  const everywhere = create("button", { type: "button", className: "primary" }, [t("Everywhere")]);
  const list = create("ul", { className: "rows" });
  const total = create("label", { className: "field" }, [create("span", {}, [t("All")])]);
  const { sheet, attempt } = showPanel(t("Play in these rooms"), [everywhere, total, list]);
  const groupVolume = groupVolumeSlider(
    house,
    () => house.rooms.find(isInGroup) ?? opened,
    attempt,
  );
  total.append(groupVolume.input);
  /** @type {Map<string, ReturnType<typeof makeRow>>} */
  const rows = new Map();

  /** @param {Step[]} steps */
  async function run(steps) {
    busyCount += 1;
    const isDone = await attempt(runSteps(house, steps));
    busyCount -= 1;
    for (const [, intent] of steps) if (isDone && intent.type === "moveMusic") leaderId = intent.to;
    if (!isDone) show();
  }

  /** @param {HomeRoom} room */
  function makeRow(room) {
    const name = create("bdi", {});
    const status = create("span", { className: "hint", dir: "auto" });
    const tick = create("input", { type: "checkbox" });
    const volume = roomVolumeSlider(house, room, attempt);
    tick.onchange = () => {
      const current = house.room(room.id) ?? room;
      /** @type {Step[]} */
      const joining = [[current, { type: "group", with: leaderId }]];
      run(tick.checked ? joining : stepsToLeave(house.rooms, current));
    };
    const words = create("span", { className: "words" }, [name, status]);
    const item = create("li", {}, [
      create("label", { className: "switch" }, [words, tick]),
      volume.input,
    ]);
    return { item, name, status, tick, volume };
  }

  function show() {
    const rooms = house.rooms.filter(({ mayGroup }) => mayGroup);
    // Someone else may have joined this group to another.
    if (busyCount === 0) leaderId = house.room(leaderId)?.leader?.id ?? leaderId;
    const grouped = rooms.filter(isInGroup);
    for (const room of rooms) {
      const row = rows.get(room.id) ?? makeRow(room);
      rows.set(room.id, row);
      const isTicked = isInGroup(room);
      setText(row.name, room.name);
      setText(row.status, (!isTicked && room.playing && room.track?.title) || "");
      if (busyCount === 0) row.tick.checked = isTicked;
      row.tick.disabled = room.id === leaderId && room.followers.length === 0;
      row.volume.input.hidden = !isTicked;
      row.volume.show(room);
    }
    const items = rooms.flatMap(({ id }) => rows.get(id)?.item ?? []);
    const isSame =
      items.length === list.children.length &&
      items.every((item, index) => item === list.children[index]);
    if (!isSame) list.replaceChildren(...items);
    total.hidden = grouped.length < 2;
    if (grouped.length > 0) groupVolume.show(grouped);
    setText(
      everywhere,
      isEverywhere() ? t("Only {name}", { name: leader().name }) : t("Everywhere"),
    );
  }

  const isEverywhere = () => stepsToEverywhere(house.rooms, leader()).length === 0;
  everywhere.onclick = () => {
    const followers = house.rooms.filter((room) => room.mayGroup && room.leader?.id === leaderId);
    const alone = followers.flatMap((room) => stepsToLeave(house.rooms, room));
    run(isEverywhere() ? alone : stepsToEverywhere(house.rooms, leader()));
  };
  sheet.addEventListener("close", house.watch(show));
}

import { stepsToEverywhere } from "../../core/groups.js";
import { t } from "../../core/language.js";
import { House } from "../../net/house.js";
import { coverElement } from "../cover.js";
import { create } from "../dom.js";
import { keepingFocus } from "../focus.js";
import { setIcon } from "../icons.js";
import { betweenPresses } from "../press.js";
import { rowElement } from "../row.js";
import { choiceButton, showPanel } from "../sheet.js";
import { runSteps } from "./group-sheet.js";
import { dailyChoices } from "./room-choices.js";

/** @import { TuttiClient } from "../../client.js" */
/** @import { HomeRoom } from "../../wire/messages.js" */

const COVER_PIXELS = 96;

/** @type {House | undefined} */
let shared;

/** @param {TuttiClient} client */
export function houseOf({ api, store, reportError }) {
  shared ??= new House(new URL(api.url("")), store, reportError);
  return shared;
}

/**
 * A room page's sheet with the other rooms, and what can be done with this one.
 * @param {TuttiClient} client
 */
export function showSwitcher(client) {
  const house = houseOf(client);
  const list = create("ul", { className: "switcher" });
  const menu = create("div", { className: "rows" });
  const home = create("a", { className: "menu-item", href: house.api.url("") }, [t("All rooms")]);
  setIcon(home, "home");
  const { sheet } = showPanel(t("Rooms"), [list, menu, home], t("Close"));

  /** @param {HomeRoom} room */
  function row(room) {
    const { name, track, playing, leader } = room;
    const isHere = room.id === client.welcome?.room.id;
    const item = rowElement({
      leading: coverElement(house.api, track ?? { title: name }, COVER_PIXELS),
      title: name,
      details: [
        leader && t("Plays along with {name}", leader),
        playing ? track?.title : t("Paused"),
      ],
      onclick: () => (isHere ? sheet.close() : location.assign(house.addressOf(room))),
    });
    item.ariaCurrent = isHere ? "page" : null;
    return item;
  }

  function show() {
    const here = house.room(client.welcome?.room.id);
    const choices = here ? Object.values(dailyChoices(house, here)) : [];
    const buttons = choices.flatMap((choice) =>
      choice ? choiceButton(choice, () => sheet.close()) : [],
    );
    betweenPresses(sheet, () =>
      keepingFocus(sheet, () => {
        list.replaceChildren(...house.rooms.map(row));
        menu.replaceChildren(...buttons);
      }),
    );
  }
  sheet.addEventListener("close", house.watch(show));
}

/**
 * Makes every room that this browser may group play along with the client's.
 * @param {TuttiClient} client
 */
export async function groupEverywhere(client) {
  const house = houseOf(client);
  /** @type {{ rooms: HomeRoom[] }} */
  const { rooms } = await (house.key ? house.api : client.api).call("GET", "api/home");
  const here = rooms.find(({ id }) => id === client.welcome?.room.id);
  // The route calls any secret a key.
  const listed = rooms.map((room) => ({ ...room, byKey: house.key !== null }));
  if (here) await runSteps(house, stepsToEverywhere(listed, here));
}

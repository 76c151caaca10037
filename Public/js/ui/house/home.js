import { groupsOf } from "../../core/groups.js";
import { t } from "../../core/language.js";
import { House } from "../../net/house.js";
import { element, setText, showFor } from "../dom.js";
import { drawIcons } from "../icons.js";
import { mountHousehold } from "./household.js";
import { mountJoinForms } from "./join-forms.js";
import { roomCard } from "./room-card.js";
import { askRoomName } from "./room-choices.js";
import { mountSignIn } from "./sign-in.js";
import { mountSpeakerList } from "./speaker-list.js";

const PROBLEM_MS = 8000;
/** A reconnection that takes less than this is not worth a warning. */
const OFFLINE_MS = 2000;

/**
 * The home page.
 * @param {URL} server
 * @param {import("../../net/device-store.js").DeviceStore} store
 */
export async function mountHome(server, store) {
  const house = new House(server, store, showProblem);
  drawIcons();
  mountJoinForms(server);
  await mountSignIn(house);
  mountRoomList(house);
  mountSpeakerList(house);
  mountHousehold(house);
  mountOfflineWarning(house);
  const create = (/** @type {string} */ name) =>
    house.api.call("POST", "api/rooms", { body: JSON.stringify({ name }) }).catch(showProblem);
  element("new-room", HTMLButtonElement).onclick = () =>
    askRoomName(house, t("New room"), null, create);
}

let problemTimer = 0;

/** @param {unknown} error */
function showProblem(error) {
  const problem = element("problem", HTMLElement);
  setText(problem, /** @type {Error} */ (error).message);
  clearTimeout(problemTimer);
  problemTimer = setTimeout(() => setText(problem, ""), PROBLEM_MS);
}

/** @param {House} house */
function mountRoomList(house) {
  const page = element("home", HTMLElement);
  const list = element("rooms", HTMLElement);
  /** @type {Map<string, ReturnType<typeof roomCard>>} */
  let cards = new Map();
  house.watch(() => {
    const { rooms, home } = house;
    const earlier = cards;
    cards = new Map();
    for (const group of groupsOf(rooms)) {
      const key = group.map(({ id, byKey }) => `${id} ${byKey}`).join();
      const card = earlier.get(key) ?? roomCard(house, group);
      cards.set(key, card);
      card.show(group);
    }
    for (const [key, card] of earlier) if (!cards.has(key)) card.element.remove();
    // A card that stays in its place keeps the focus and any drag.
    for (const [index, { element: card }] of [...cards.values()].entries()) {
      if (list.children[index] !== card) list.insertBefore(card, list.children[index] ?? null);
    }
    const count = (home?.total ?? 0) - rooms.length;
    setText(
      element("more-rooms", HTMLElement),
      count > 0 ? t("{count} more room|{count} more rooms", { count }) : "",
    );
    showFor(page, { admin: home?.admin === true, signedIn: house.key !== null });
    page.classList.toggle("has-rooms", rooms.length > 0);
    page.classList.add("loaded");
  });
}

/** @param {House} house */
function mountOfflineWarning(house) {
  const warning = element("offline", HTMLElement);
  const isOffline = () => house.connection !== null && house.connection.status !== "connected";
  house.addEventListener("status", () => {
    if (!isOffline()) warning.hidden = true;
    setTimeout(() => {
      warning.hidden = !isOffline();
    }, OFFLINE_MS);
  });
  addEventListener("online", () => house.connection?.retryNow());
}

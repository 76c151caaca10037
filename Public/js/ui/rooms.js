import { joinFacts } from "../core/format.js";
import { t } from "../core/language.js";
import { keepKey } from "../net/address-bar.js";
import { element, setText } from "./dom.js";
import { describeSleep, showSleepChoices } from "./house/sleep.js";
import { watch } from "./watch.js";

/** Most guests never need this part of the page, so it is loaded when it is wanted. */
export function loadSwitcher() {
  return import("./house/switcher.js");
}

/**
 * The room page's way to the other rooms, and its lines about its group and its sleep timer.
 * @param {import("../client.js").TuttiClient} client
 */
export function mountRooms(client) {
  const openSwitcher = () =>
    loadSwitcher().then(({ showSwitcher }) => showSwitcher(client), client.reportError);
  const leave = element("leave-group", HTMLButtonElement);
  const sleep = element("change-sleep", HTMLButtonElement);
  element("open-rooms", HTMLButtonElement).onclick = openSwitcher;
  leave.onclick = () => client.send({ type: "group", with: null });
  sleep.onclick = () =>
    client.state && showSleepChoices(client.state, (intent) => client.send(intent));

  watch(client, ["room", "rights"], () => {
    const { state, rights } = client;
    const count = state?.followers.length;
    const note = joinFacts([
      state?.leader && t("Plays along with {name}", state.leader),
      count && t("Also in {count} other room|Also in {count} other rooms", { count }),
      describeSleep(state?.sleep ?? null),
    ]);
    setText(element("room-note", HTMLElement), note);
    element("room-bar", HTMLElement).hidden = !note;
    leave.hidden = !state?.leader || !rights.canGroup;
    sleep.hidden = !state?.sleep || !rights.canEnqueue;
  });

  // Whoever opens the admin's link is signed in on the home page too. A TV is anyone's to use.
  const stop = client.subscribe(["me"], signIn);
  function signIn() {
    const { me, key, store } = client;
    if (!me) return;
    stop();
    const isTv = new URLSearchParams(location.search).has("tv");
    if (isTv || !key || (me.link !== "admin" && !me.household)) return;
    // Left in the tab's history, the key would let Back undo a sign-out.
    if (key === store.get("homeKey")) return keepKey("");
    loadSwitcher()
      .then(({ houseOf }) => houseOf(client).signIn(key))
      .then(() => keepKey(""))
      .catch(() => {});
  }
  signIn();
}

import { t } from "../core/language.js";
import { isQuizRunning } from "../core/quiz.js";
import { clamp } from "../core/statistics.js";
import { create, element } from "./dom.js";
import { showView } from "./navigation.js";
import { openSheet } from "./sheet.js";
import { undoLatest } from "./undo.js";

const VOLUME_STEP = 0.05;

/**
 * The keys that work anywhere on the page, and the sheet that lists them.
 * @param {import("../client.js").TuttiClient} client
 */
export function mountShortcuts(client) {
  const sheet = element("help", HTMLDialogElement);
  const enabled = element("use-shortcuts", HTMLInputElement);
  const press = (/** @type {string} */ id) => () => element(id, HTMLButtonElement).click();
  const ifInControl = (/** @type {() => unknown} */ run) => () => {
    if (client.canControl) run();
    else if (isQuizRunning(client.state?.quiz)) client.notify(t("A quiz is on."));
    else client.notify(t("Someone else controls the music."));
  };
  const toggleQuiz = press("quiz-pause");
  const toggleMusic = ifInControl(press("toggle"));
  const toggle = () => {
    if (isQuizRunning(client.state?.quiz) && client.rights.host) toggleQuiz();
    else toggleMusic();
  };
  const digits = [..."123456"];
  const answers = digits.map(
    (_, index) => () =>
      element("quiz", HTMLElement)
        .querySelectorAll(".quiz-choices button")
        [index]?.dispatchEvent(new Event("click")),
  );
  const seek = (/** @type {number} */ by) => ifInControl(() => client.send({ type: "seek", by }));
  const changeVolume = (/** @type {number} */ by) => () =>
    client.setVolume(clamp(client.volume + by, 0, 1));
  const focusIn = (/** @type {string} */ view, /** @type {string} */ id) => () => {
    if (element(view, HTMLElement).hidden) return;
    if (element(view, HTMLElement).clientHeight === 0) showView(view);
    element(id, HTMLElement).focus();
  };
  function focusQueue() {
    if (element("queue", HTMLElement).clientHeight === 0) showView("queue");
    const tab = /** @type {HTMLElement} */ (document.querySelector("#queue-tabs button"));
    tab.click();
    const row = document.querySelector('#upcoming [tabindex="0"]');
    (row instanceof HTMLElement ? row : tab).focus();
  }
  /** @type {[keys: string[], meaning: string, ...actions: (() => unknown)[]][]} */
  const table = [
    [[" "], t("Play or pause"), toggle],
    [["ArrowLeft", "ArrowRight"], t("Back or forward 5 s"), seek(-5), seek(5)],
    [
      ["p", "n"],
      t("Previous or next track"),
      ifInControl(press("previous")),
      ifInControl(press("next")),
    ],
    [["s"], t("Scrub precisely"), ifInControl(press("open-scrubber"))],
    [["-", "+"], t("Quieter or louder"), changeVolume(-VOLUME_STEP), changeVolume(VOLUME_STEP)],
    [["m"], t("Mute this device"), press("mute")],
    [["/"], t("Search the library"), focusIn("library", "search")],
    [["q"], t("Go to the queue"), focusQueue],
    [["z"], t("Undo your last edit"), () => undoLatest(client)],
    [["c"], t("Chat"), focusIn("chat", "chat-text")],
    [["i"], t("Invite"), press("open-invite")],
    [["t"], t("TV display"), press("open-tv")],
    [["g"], t("Start a quiz"), () => client.rights.host && press("open-quiz")()],
    [digits, t("Answer in a quiz"), ...answers],
    [["?"], t("These shortcuts"), () => openSheet(sheet)],
  ];
  /** @type {Record<string, string>} */
  const names = { " ": t("Space"), ArrowLeft: "←", ArrowRight: "→" };
  element("shortcuts", HTMLElement).append(
    ...table.flatMap(([keys, meaning]) => [
      create(
        "dt",
        {},
        (keys === digits ? ["1–6"] : keys).map((key) =>
          create("kbd", {}, [names[key] ?? key.toUpperCase()]),
        ),
      ),
      create("dd", {}, [meaning]),
    ]),
  );
  element("open-help", HTMLButtonElement).onclick = () => openSheet(sheet);
  enabled.checked = client.store.get("shortcuts") !== "false";
  enabled.onchange = () => client.store.set("shortcuts", String(enabled.checked));

  addEventListener("keydown", (event) => {
    const target = /** @type {Element} */ (event.target);
    const key = keyOf(event);
    const isCommand = event.ctrlKey || event.metaKey;
    const isUndo = isCommand && key === "z" && !event.shiftKey;
    const isTaken =
      event.defaultPrevented ||
      (isCommand && !isUndo) ||
      event.altKey ||
      document.querySelector("dialog[open]") ||
      target.closest('select, input:not([type="range"], [type="checkbox"])') ||
      (key === " " && target.closest('button, summary, [type="checkbox"]')) ||
      (key?.startsWith("Arrow") && target.closest("input"));
    if (isTaken || !(enabled.checked || isUndo) || document.body.dataset.phase !== "inside") return;
    for (const [keys, , ...actions] of table) {
      if (!keys.includes(key)) continue;
      event.preventDefault();
      // Only the keys that move something by a step repeat.
      if (!event.repeat || /Arrow|[-+]/.test(key)) actions[keys.indexOf(key)]();
    }
  });
}

/**
 * The key as the table of shortcuts names it. "=" stands for "+", so that Shift is not needed.
 * @param {KeyboardEvent} event
 */
function keyOf({ key }) {
  if (key === "=") return "+";
  return key?.length === 1 ? key.toLowerCase() : key;
}

import { hasWebAudio } from "../audio/context.js";
import { hasMicrophone } from "../audio/microphone.js";
import { listOf, t } from "../core/language.js";
import { handoverLink } from "../net/handover.js";
import { RoomTuner } from "../room-tuner.js";
import { element, setText } from "./dom.js";
import { showView } from "./navigation.js";
import { avatar, rowElement } from "./row.js";
import { openSheet } from "./sheet.js";
import { watch } from "./watch.js";

/** @import { TuttiClient } from "../client.js" */
/** @import { RowProblem, TuningRow } from "../room-tuner.js" */

const INSTRUCTIONS = t("Put this device down where people listen, and keep it still.");
/** @type {Record<RowProblem, string>} */
const PROBLEMS = {
  unheard: t("Not heard. Is its sound on?"),
  faint: t("Too faint. Turn it up, or move closer."),
  unsteady: t("Its timing wavered. Try again."),
  alone: t("Heard, but no other device was."),
  outOfRange: t("More than a second out."),
  optedOut: t("It does not let DJs adjust it."),
  left: t("It left the room."),
  changed: t("Someone changed its delay meanwhile."),
  refused: t("Its delay could not be stored."),
};

/**
 * The sheet in which a DJ's microphone sets every device's delay.
 * @param {TuttiClient} client
 */
export function mountRoomTuning(client) {
  const sheet = element("room-tuning", HTMLDialogElement);
  const list = element("tune-devices", HTMLElement);
  const progress = element("tune-progress", HTMLProgressElement);
  const start = element("tune-start", HTMLButtonElement);
  const secure = element("tune-secure", HTMLButtonElement);
  const undoButtons = ["tune-undo", "undo-tuning"].map((id) => element(id, HTMLButtonElement));
  const say = (/** @type {string} */ text) => setText(element("tune-status", HTMLElement), text);
  /** @type {RoomTuner | null} */
  let running = null;
  /**
   * The last tuning that changed something.
   * @type {RoomTuner | null}
   */
  let undoable = null;

  element("tune", HTMLButtonElement).onclick = () => {
    open();
    if (hasMicrophone()) tune();
  };
  start.onclick = tune;
  for (const button of undoButtons) button.onclick = undo;
  sheet.onclose = () => running?.stop();
  secure.onclick = () => {
    client.delays.pin();
    const link = handoverLink(client.store, client.welcome?.securePort ?? 0, client.key);
    link.searchParams.set("tune", "");
    location.assign(link);
  };
  watch(client, ["rights"], openAfterHandover);

  function openAfterHandover() {
    const address = new URL(location.href);
    if (!client.rights.dj || !address.searchParams.has("tune")) return;
    address.searchParams.delete("tune");
    history.replaceState(history.state, "", address);
    showView("settings");
    open();
  }

  function open() {
    if (!running) {
      say(hasMicrophone() ? INSTRUCTIONS : whyNoMicrophone(client));
      list.replaceChildren();
      setText(start, t("Start"));
    }
    showButtons();
    openSheet(sheet);
  }

  async function tune() {
    if (running) return;
    if (client.isListening) client.allowSound();
    const tuner = new RoomTuner(client, () => {
      progress.value = tuner.progress;
      list.replaceChildren(...tuner.rows.map((row) => rowFor(row, client)));
    });
    running = tuner;
    say(`${t("Listening.")} ${INSTRUCTIONS}`);
    showButtons();
    try {
      await tuner.run();
      say(summarise(tuner.rows, client));
    } catch (error) {
      list.replaceChildren();
      say(`${/** @type {Error} */ (error).message} ${t("Nothing was changed.")}`);
    }
    running = null;
    if (tuner.changed.length > 0) undoable = tuner;
    setText(start, t("Tune again"));
    showButtons();
  }

  async function undo() {
    const tuner = undoable;
    undoable = null;
    showButtons();
    const names = listOf(((await tuner?.undo()) ?? []).map(({ name }) => name));
    const sentence = names
      ? t("The delays are as they were, but for those that left or were changed since: {names}.", {
          names,
        })
      : t("The delays are as they were.");
    list.replaceChildren();
    if (sheet.open) say(sentence);
    else client.notify(sentence);
  }

  function showButtons() {
    progress.hidden = !running;
    start.hidden = running !== null || !hasMicrophone();
    secure.hidden = isSecureContext || !hasWebAudio() || !client.welcome?.securePort;
    for (const button of undoButtons) button.hidden = running !== null || !undoable;
    setText(element("tune-close", HTMLElement), running ? t("Stop") : t("Close"));
  }
}

/** @param {TuttiClient} client */
function whyNoMicrophone(client) {
  if (isSecureContext || !hasWebAudio())
    return t("This browser offers no microphone. Tune the room from another device.");
  return client.welcome?.securePort
    ? t(
        "Browsers offer the microphone only over https. Continue there, and go past the warning about the certificate if one comes. Guests stay as they are.",
      )
    : t(
        "Browsers offer the microphone only over https. Ask the host to start Tutti with --tls-self-signed, or tune the room from the server's own computer, at localhost.",
      );
}

/**
 * @param {TuningRow} row
 * @param {TuttiClient} client
 */
function rowFor(row, client) {
  const { member, result } = row;
  const created = rowElement({
    leading: avatar(member.name),
    title: member.name,
    details: [member.id === client.me?.id && t("This device"), describe(row)],
  });
  if (result) created.dataset.tone = "problem" in result ? "bad" : "good";
  return created;
}

/** @param {TuningRow} row */
function describe({ member, result, arrivals, chirps }) {
  if (!result)
    return chirps === 0
      ? t("Waiting")
      : t("Heard {count} of {total}", { count: arrivals.length, total: chirps });
  if ("problem" in result) return PROBLEMS[result.problem];
  if (result.isReference) return t("The others are matched to it");
  const [now, before] = [result, member].map(({ delay }) => Math.round(1e4 * delay) / 10);
  return t("Delay {now} ms, was {before} ms", { now, before });
}

/**
 * @param {TuningRow[]} rows
 * @param {TuttiClient} client
 */
function summarise(rows, { members }) {
  const failed = rows.filter(({ result }) => result && "problem" in result);
  const names = listOf(failed.map(({ member }) => member.name));
  const tuned = rows.length - failed.length;
  const isCrowd = (members?.count ?? 0) > (members?.members.length ?? 0);
  if (tuned === 0) return t("No two devices were heard clearly. Nothing was changed.");
  const total = rows.length;
  const outcome =
    failed.length === 0
      ? t("All {total} devices are in step.", { total })
      : t("{tuned} of {total} devices are in step. Left as they were: {names}.", {
          tuned,
          total,
          names,
        });
  return isCrowd
    ? `${outcome} ${t("A tuning takes {total} devices at most.", { total })}`
    : outcome;
}

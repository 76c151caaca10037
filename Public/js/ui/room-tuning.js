import { hasWebAudio } from "../audio/context.js";
import { hasMicrophone } from "../audio/microphone.js";
import { handoverLink } from "../net/handover.js";
import { RoomTuner } from "../room-tuner.js";
import { element, setText } from "./dom.js";
import { showView } from "./navigation.js";
import { avatar, rowElement } from "./row.js";
import { openSheet } from "./sheet.js";
import { watch } from "./watch.js";

/** @import { TuttiClient } from "../client.js" */
/** @import { RowProblem, TuningRow } from "../room-tuner.js" */

const INSTRUCTIONS = "Put this device down where people listen, and keep it still.";
/** @type {Record<RowProblem, string>} */
const PROBLEMS = {
  unheard: "Not heard. Is its sound on?",
  faint: "Too faint. Turn it up, or move closer.",
  unsteady: "Its timing wavered. Try again.",
  alone: "Heard, but no other device was.",
  outOfRange: "More than a second out.",
  optedOut: "It does not let DJs adjust it.",
  left: "It left the room.",
  changed: "Someone changed its delay meanwhile.",
  refused: "Its delay could not be stored.",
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
      setText(start, "Start");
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
    say(`Listening. ${INSTRUCTIONS}`);
    showButtons();
    try {
      await tuner.run();
      say(summarise(tuner.rows, client));
    } catch (error) {
      list.replaceChildren();
      say(`${/** @type {Error} */ (error).message} Nothing was changed.`);
    }
    running = null;
    if (tuner.changed.length > 0) undoable = tuner;
    setText(start, "Tune again");
    showButtons();
  }

  async function undo() {
    const tuner = undoable;
    undoable = null;
    showButtons();
    const names = ((await tuner?.undo()) ?? []).map(({ name }) => name).join(", ");
    const sentence = names
      ? `The delays are as they were, but for those that left or were changed since: ${names}.`
      : "The delays are as they were.";
    list.replaceChildren();
    if (sheet.open) say(sentence);
    else client.notify(sentence);
  }

  function showButtons() {
    progress.hidden = !running;
    start.hidden = running !== null || !hasMicrophone();
    secure.hidden = isSecureContext || !hasWebAudio() || !client.welcome?.securePort;
    for (const button of undoButtons) button.hidden = running !== null || !undoable;
    setText(element("tune-close", HTMLElement), running ? "Stop" : "Close");
  }
}

/** @param {TuttiClient} client */
function whyNoMicrophone(client) {
  if (isSecureContext || !hasWebAudio())
    return "This browser offers no microphone. Tune the room from another device.";
  const reason = "Browsers offer the microphone only over https.";
  return client.welcome?.securePort
    ? `${reason} Continue there, and go past the warning about the certificate if one comes. Guests stay as they are.`
    : `${reason} Ask the host to start Tutti with --tls-self-signed, or tune the room from the server's own computer, at localhost.`;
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
    details: [member.id === client.me?.id && "This device", describe(row)],
  });
  if (result) created.dataset.tone = "problem" in result ? "bad" : "good";
  return created;
}

/** @param {TuningRow} row */
function describe({ member, result, arrivals, chirps }) {
  if (!result) return chirps === 0 ? "Waiting" : `Heard ${arrivals.length} of ${chirps}`;
  if ("problem" in result) return PROBLEMS[result.problem];
  if (result.isReference) return "The others are matched to it";
  const milliseconds = (/** @type {number} */ delay) => `${Math.round(1e4 * delay) / 10} ms`;
  return `Delay ${milliseconds(result.delay)}, was ${milliseconds(member.delay)}`;
}

/**
 * @param {TuningRow[]} rows
 * @param {TuttiClient} client
 */
function summarise(rows, { members }) {
  const failed = rows.filter(({ result }) => result && "problem" in result);
  const names = failed.map(({ member }) => member.name).join(", ");
  const tuned = rows.length - failed.length;
  const isCrowd = (members?.count ?? 0) > (members?.members.length ?? 0);
  const crowd = isCrowd ? ` A tuning takes ${rows.length} devices at most.` : "";
  if (tuned === 0) return "No two devices were heard clearly. Nothing was changed.";
  if (failed.length === 0) return `All ${tuned} devices are in step.${crowd}`;
  return `${tuned} of ${rows.length} devices are in step. Left as they were: ${names}.${crowd}`;
}

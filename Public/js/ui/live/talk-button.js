import { hasMicrophone } from "../../audio/microphone.js";
import { talk } from "../../audio/talk.js";
import { t } from "../../core/language.js";
import { element, setAttribute, setText } from "../dom.js";
import { watch } from "../watch.js";
import { describeCaptureError, NEEDS_HTTPS } from "./capture-errors.js";

/** A shorter press was meant as a tap. */
const MIN_HOLD_MS = 300;

/**
 * The button that a DJ holds to talk over the music, and the line that says who is talking.
 * @param {import("../../client.js").TuttiClient} client
 */
export function mountTalkButton(client) {
  const button = element("talk", HTMLButtonElement);
  const line = element("talking", HTMLElement);
  /** @type {number | null} */
  let pressedAt = null;
  let isBusy = false;

  async function press() {
    if (!hasMicrophone()) return client.notify(NEEDS_HTTPS);
    pressedAt ??= performance.now();
    setAttribute(button, "aria-pressed", true);
    if (isBusy) return;
    isBusy = true;
    await talk(client, () => pressedAt !== null).catch((error) =>
      client.notify(describeCaptureError(error)),
    );
    isBusy = false;
    setAttribute(button, "aria-pressed", false);
  }

  function release() {
    if (pressedAt === null) return;
    if (performance.now() - pressedAt < MIN_HOLD_MS)
      client.notify(t("Hold the button while you talk."));
    pressedAt = null;
    setAttribute(button, "aria-pressed", false);
  }

  button.onpointerdown = (event) => {
    if (event.button !== 0) return;
    button.setPointerCapture(event.pointerId);
    press();
  };
  button.onkeydown = (event) => {
    if (event.key !== " " && event.key !== "Enter") return;
    event.preventDefault();
    if (!event.repeat) press();
  };
  for (const type of ["pointerup", "pointercancel", "keyup", "blur"])
    button.addEventListener(type, release);
  button.oncontextmenu = (event) => event.preventDefault();

  watch(client, ["voice", "clock"], () => {
    const voice = client.state?.voice;
    if (!voice || (voice.end ?? Infinity) < client.serverTime + 1) setText(line, "");
    else if (voice.announcement) setText(line, t("An announcement is playing"));
    else
      setText(
        line,
        voice.by.id === client.me?.id
          ? t("You are on air")
          : t("{name} is talking", { name: voice.by.name }),
      );
  });
}

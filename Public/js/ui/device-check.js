import { t } from "../core/language.js";
import { checkDevice } from "../device-check.js";
import { copyFrom } from "./clipboard.js";
import { element, setText } from "./dom.js";
import { openSheet } from "./sheet.js";

/**
 * The sheet that tests this browser, and gives a text for a bug report.
 * @param {import("../client.js").TuttiClient} client
 */
export function mountDeviceCheck(client) {
  const report = element("check-report", HTMLTextAreaElement);
  const copy = element("copy-report", HTMLButtonElement);
  const say = (/** @type {string} */ text) => setText(element("check-status", HTMLElement), text);
  let isChecking = false;

  for (const id of ["open-device-check", "check-from-help"])
    element(id, HTMLButtonElement).onclick = check;
  copy.onclick = async () =>
    say((await copyFrom(report)) ? t("Copied.") : t("Copy the selected text by hand."));

  async function check() {
    openSheet(element("device-check", HTMLDialogElement));
    if (isChecking) return;
    isChecking = true;
    report.value = "";
    copy.disabled = true;
    say(t("Testing this browser's clocks and decoders…"));
    const version = element("page-version", HTMLMetaElement).content;
    const { verdict, text } = await checkDevice(client, version);
    report.value = text;
    copy.disabled = false;
    say(
      `${verdict} ${t("You can paste this text into a bug report: it holds no key, name or address.")}`,
    );
    isChecking = false;
  }
}

import { formatDate } from "../core/format.js";
import { t } from "../core/language.js";
import { Throttle } from "../net/throttle.js";
import { element, fillSlider, setText } from "./dom.js";
import { showChoices } from "./sheet.js";
import { watch } from "./watch.js";

/** @import { TuttiClient } from "../client.js" */

/** The server takes 10 changes a second. */
const CHANGE_MS = 150;
/**
 * The menus whose values are numbers.
 * @type {Record<string, string>}
 */
const MENU_UNITS = { speed: "×", liveDelay: " s" };

/**
 * The room's settings: each control with `data-option` is the option of that name.
 * @param {TuttiClient} client
 */
export function mountOptions(client) {
  for (const control of document.querySelectorAll("[data-option]")) {
    if (control instanceof HTMLInputElement || control instanceof HTMLSelectElement)
      bind(client, control);
  }
  const remove = element("delete-room", HTMLButtonElement);
  watch(client, ["room", "me"], () => {
    const expires = client.state?.expires;
    setText(
      element("expiry", HTMLElement),
      expires
        ? t("This room and its uploads are kept until {date}.", { date: formatDate(expires) })
        : "",
    );
    remove.hidden = !expires || client.me?.link !== "host";
  });
  const run = () => client.api.call("DELETE", client.roomPath).catch(client.reportError);
  remove.onclick = () =>
    showChoices(
      t("Delete this room?"),
      [{ label: t("Delete"), isDestructive: true, run }],
      t("Its uploads go with it."),
    );
}

/**
 * @param {TuttiClient} client
 * @param {HTMLInputElement | HTMLSelectElement} control
 */
function bind(client, control) {
  const name = control.dataset.option ?? "";
  const input = control instanceof HTMLInputElement ? control : null;
  const changes = new Throttle(CHANGE_MS, (value) =>
    client.send({ type: "setOptions", [name]: value }),
  );
  let isHeld = false;

  function chosenValue() {
    if (input?.type === "checkbox") return input.checked;
    if (input?.type === "range") return input.valueAsNumber;
    return name in MENU_UNITS ? Number(control.value) : control.value;
  }

  async function send() {
    await changes.push(chosenValue());
    show();
  }

  function show() {
    if (!client.state || changes.isBusy || isHeld) return;
    /** @type {Record<string, unknown>} */
    const values = { ...client.state.options, name: client.state.name };
    // A script can set a number that the menu does not offer.
    if (
      control instanceof HTMLSelectElement &&
      ![...control.options].some(({ value }) => value === String(values[name]))
    )
      control.add(new Option(`${values[name]}${MENU_UNITS[name]}`, String(values[name])));
    if (input?.type === "checkbox") input.checked = values[name] === true;
    else if (input?.type !== "text" || document.activeElement !== input)
      control.value = String(values[name]);
    describe();
  }

  function describe() {
    if (input?.type !== "range") return;
    const value = input.valueAsNumber;
    if (name === "volume" || name === "maxVolume")
      input.ariaValueText = `${Math.round(100 * value)} %`;
    else input.ariaValueText = value ? t("{seconds} s", { seconds: value }) : t("Off");
    fillSlider(input);
    for (const output of input.parentElement?.querySelectorAll("output") ?? [])
      setText(output, input.ariaValueText);
  }

  control.onchange = () => {
    isHeld = false;
    send();
  };
  if (input?.type === "range") {
    // A slider that is let go where it began fires no change.
    const release = () => {
      if (isHeld) input.dispatchEvent(new Event("change"));
    };
    for (const type of ["pointerup", "pointercancel", "blur"])
      input.addEventListener(type, () => setTimeout(release));
    input.oninput = () => {
      isHeld = true;
      const limit = name === "volume" ? client.state?.options.maxVolume : undefined;
      input.valueAsNumber = Math.min(input.valueAsNumber, limit ?? Infinity);
      describe();
      // Each change of crossfade makes the server render again, so only the volume is sent during a
      // drag.
      if (name === "volume") send();
    };
  }
  // A text field is left alone while it has the focus, so it may have missed a change.
  if (input?.type === "text") input.onblur = show;
  watch(client, ["room"], show);
}

import { t } from "../../core/language.js";
import { button, create } from "../dom.js";
import { avatar, rowElement } from "../row.js";
import { showChoices, showPanel } from "../sheet.js";

/** @import { House } from "../../net/house.js" */
/** @import { NearbySpeaker, Speaker } from "../../wire/messages.js" */
/** @import { Choices } from "../sheet.js" */

/**
 * The row of a speaker that announces itself on the network, and is not connected.
 * @param {House} house
 * @param {NearbySpeaker} nearby
 */
export function nearbyRow(house, nearby) {
  const { label, chosen, address } = nearby;
  const choices = [
    { label: t("Try again"), run: () => dial(house, nearby, true) },
    disconnectChoice(house, nearby),
  ];
  const face = {
    leading: avatar(label),
    title: label,
    status: chosen && t("Not connected"),
    details: [address && t("Found at {address}", { address })],
    onclick: chosen && (() => showChoices(label, choices)),
  };
  const connect = button(t("Connect"), t("Connect to {name}", { name: label }), () =>
    dial(house, nearby, true),
  );
  return rowElement(face, [!chosen && connect]);
}

/**
 * What can be done with a Sendspin speaker, besides what can be done with any.
 * @param {House} house
 * @param {Speaker} speaker
 * @returns {Choices}
 */
export function sendspinChoices(house, speaker) {
  const nearby = house.home?.nearby?.find((each) => each.speaker === speaker.id);
  return [
    speaker.kind === "sendspin" && {
      label: t("Enter its token"),
      run: () => askPairingToken(house, speaker),
    },
    nearby && disconnectChoice(house, nearby),
  ];
}

/**
 * @param {House} house
 * @param {Speaker} speaker
 */
export function askPairingToken({ api }, { id, name }) {
  const hint = t("The pairing token starts with SP: and is on the speaker or in its app.");
  const input = create("input", {
    type: "text",
    ariaLabel: t("Pairing token"),
    placeholder: "SP:0…",
    required: true,
    autocomplete: "off",
    spellcheck: false,
  });
  const save = create("button", { className: "primary", type: "submit" }, [t("Save")]);
  const form = create("form", { className: "rows" }, [input, save]);
  const note = create("p", { className: "hint" }, [hint]);
  const { sheet, attempt } = showPanel(name, [note, form], t("Cancel"));
  form.onsubmit = async (event) => {
    event.preventDefault();
    const body = JSON.stringify({ token: input.value });
    const isPaired = await attempt(api.call("POST", `api/speakers/${id}/pairing`, { body }));
    if (isPaired) sheet.close();
  };
}

/**
 * @param {House} house
 * @param {NearbySpeaker} nearby
 */
function disconnectChoice(house, nearby) {
  return { label: t("Disconnect"), run: () => dial(house, nearby, false) };
}

/**
 * @param {House} house
 * @param {NearbySpeaker} nearby
 * @param {boolean} connect
 */
function dial({ api, reportError }, { name }, connect) {
  const body = JSON.stringify({ name, connect });
  return api.call("POST", "api/nearby-speakers", { body }).catch(reportError);
}

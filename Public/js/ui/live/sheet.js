import { canCapture } from "../../audio/broadcast.js";
import { t } from "../../core/language.js";
import { copyFrom } from "../clipboard.js";
import { element } from "../dom.js";
import { openSheet } from "../sheet.js";
import { tabs } from "../tabs.js";
import { watch } from "../watch.js";
import { mountBrowserSource } from "./browser-source.js";

/**
 * @typedef {object} SourceSettings
 * @property {string} mount
 * @property {string} user
 * @property {string | null} password
 * @property {number | null} sourcePort
 * @property {string[]} inputs
 */

/**
 * "Go live": this browser, DJ software, and the server's inputs.
 * @param {import("../../client.js").TuttiClient} client
 */
export function mountLiveSheet(client) {
  const sheet = element("go-live", HTMLDialogElement);
  const inputs = element("server-input", HTMLSelectElement);
  const playNow = element("play-input", HTMLButtonElement);
  const prepareBrowserSource = mountBrowserSource(client);
  const selectTab = tabs(element("live-tabs", HTMLElement), (name) => {
    for (const page of sheet.querySelectorAll("[data-page]"))
      page.toggleAttribute("hidden", page.getAttribute("data-page") !== name);
  });

  /** @param {SourceSettings} settings */
  function showSettings({ mount, user, password, sourcePort, inputs: names }) {
    const isSecure = location.protocol === "https:";
    const port = sourcePort ?? (location.port || (isSecure ? 443 : 80));
    const values = { host: location.hostname, port, mount, user, password: password ?? "" };
    for (const [name, value] of Object.entries(values))
      element(`source-${name}`, HTMLInputElement).value = String(value);
    element("source-tls", HTMLElement).hidden = !isSecure || sourcePort !== null;
    element("no-inputs", HTMLElement).hidden = names.length > 0;
    inputs.replaceChildren(new Option(t("None"), ""), ...names.map((name) => new Option(name)));
    showInput();
  }

  function showInput() {
    if (document.activeElement !== inputs) inputs.value = client.state?.input ?? "";
    playNow.hidden = !client.state?.input || client.state.live?.holdsRoom === true;
  }

  function playInput() {
    client.send({ type: "playInput", input: inputs.value || null }).then(showInput);
  }

  element("open-live", HTMLButtonElement).onclick = () => {
    prepareBrowserSource();
    openSheet(sheet);
    client.api.call("GET", `${client.roomPath}/live`).then(showSettings, client.reportError);
  };
  inputs.onchange = playInput;
  playNow.onclick = playInput;
  for (const field of element("source-settings", HTMLElement).querySelectorAll("input"))
    field.onfocus = () => field.select();
  const copy = element("copy-password", HTMLButtonElement);
  copy.onclick = async () => {
    const isCopied = await copyFrom(element("source-password", HTMLInputElement));
    if (isCopied) copy.textContent = t("Copied");
  };
  sheet.onclose = () => {
    copy.textContent = t("Copy");
  };
  selectTab(canCapture() ? "browser" : "software");
  watch(client, ["room", "playback"], showInput);
}

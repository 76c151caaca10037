import { t } from "../../core/language.js";
import { create, setText } from "../dom.js";
import { showChoices } from "../sheet.js";
import { noteLibraryChange } from "./changes.js";

/** @import { TuttiClient } from "../../client.js" */

/**
 * A form that adds a podcast or a station by its address. It starts hidden.
 * @param {{ label: string, placeholder: string, waitText: string }} texts
 * @param {(url: string) => Promise<string>} add Gives what to say afterwards.
 */
export function addressForm({ label, placeholder, waitText }, add) {
  const address = create("input", {
    type: "text",
    inputMode: "url",
    autocomplete: "off",
    autocapitalize: "off",
    required: true,
    ariaLabel: label,
    placeholder,
  });
  const submit = create("button", { className: "primary", type: "submit" }, [t("Add")]);
  const status = create("p", { className: "hint", role: "status" });
  const form = create("form", { className: "rows address", hidden: true }, [
    create("div", { className: "field" }, [address, submit]),
    status,
  ]);
  let isBusy = false;

  /**
   * @param {string} text
   * @param {"idle" | "bad"} tone
   */
  function say(text, tone) {
    setText(status, text);
    status.dataset.tone = tone;
  }

  form.onsubmit = async (event) => {
    event.preventDefault();
    if (isBusy) return;
    isBusy = true;
    say(waitText, "idle");
    try {
      say(await add(address.value), "idle");
      address.value = "";
      noteLibraryChange();
    } catch (error) {
      say(/** @type {Error} */ (error).message, "bad");
    }
    isBusy = false;
  };
  return form;
}

/**
 * A hidden field for choosing files. Its `click` opens the browser's picker.
 * @param {(file: File) => Promise<unknown>} use
 */
export function filePicker(use) {
  const input = create("input", { type: "file", multiple: true, hidden: true });
  input.onchange = async () => {
    for (const file of input.files ?? []) await use(file);
    input.value = "";
  };
  return input;
}

/**
 * A menu item that asks, and then deletes what `path` names.
 * @param {TuttiClient} client
 * @param {string} path
 * @param {string} name
 * @param {() => void} [onDeleted]
 * @returns {import("../sheet.js").Choice}
 */
export function deleteChoice(client, path, name, onDeleted = noteLibraryChange) {
  const remove = () => client.api.call("DELETE", path).then(onDeleted, client.reportError);
  const run = () =>
    showChoices(t("Delete “{name}” for good?", { name }), [
      { label: t("Delete"), isDestructive: true, run: remove },
    ]);
  return { label: t("Delete"), icon: "clear", isDestructive: true, run };
}

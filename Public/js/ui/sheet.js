import { t } from "../core/language.js";
import { button, create } from "./dom.js";
import { setIcon } from "./icons.js";

/** @typedef {{ label: string, run: () => unknown, icon?: import("./icons.js").IconName, isDestructive?: boolean }} Choice */
/** @typedef {(Choice | false | null | undefined)[]} Choices Falsy ones are left out. */

const MAX_NAME_LENGTH = 60;

/**
 * Opens a sheet with a button for each choice. Choices with icons are laid out as a menu.
 * @param {string} title
 * @param {Choices} choices
 * @param {string} [explanation]
 */
export function showChoices(title, choices, explanation = "") {
  const buttons = choices.flatMap((choice) => {
    if (!choice) return [];
    const created = button(choice.label, choice.label, () => {
      sheet.close();
      choice.run();
    });
    if (choice.icon) {
      created.className = "menu-item";
      setIcon(created, choice.icon);
    }
    created.classList.toggle("risky", choice.isDestructive === true);
    return [created];
  });
  const sheet = showSheet(title, create("div", { className: "rows" }), [
    create("p", { className: "hint", textContent: explanation, dir: "auto" }),
    ...buttons,
  ]);
  sheet.onkeydown = (event) => {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const place = buttons.indexOf(/** @type {HTMLButtonElement} */ (event.target));
    buttons.at((place + step) % buttons.length)?.focus();
  };
}

/**
 * Opens a sheet that asks for a name.
 * @param {string} title
 * @param {string} suggestion
 * @param {(name: string) => unknown} onName
 */
export function askName(title, suggestion, onName) {
  const input = create("input", {
    type: "text",
    ariaLabel: t("Name"),
    value: suggestion.slice(0, MAX_NAME_LENGTH),
    maxLength: MAX_NAME_LENGTH,
    required: true,
    pattern: ".*\\S.*",
    title: t("A name needs more than spaces."),
    dir: "auto",
  });
  const form = create("form", { className: "rows" });
  const save = create("button", { className: "primary", type: "submit" }, [t("Save")]);
  const sheet = showSheet(title, form, [input, save]);
  form.onsubmit = (event) => {
    event.preventDefault();
    sheet.close();
    onName(input.value.trim());
  };
  input.select();
}

/**
 * @param {string} title
 * @param {HTMLElement} holder
 * @param {HTMLElement[]} contents
 */
function showSheet(title, holder, contents) {
  const sheet = create("dialog", { className: "sheet", ariaLabel: title }, [holder]);
  holder.append(
    create("h2", { textContent: title, dir: "auto" }),
    ...contents,
    create("button", { type: "button", textContent: t("Cancel"), onclick: () => sheet.close() }),
  );
  sheet.onclose = () => sheet.remove();
  document.body.append(sheet);
  openSheet(sheet);
  return sheet;
}

/**
 * Opens a modal sheet, which a tap on the backdrop closes.
 * @param {HTMLDialogElement} sheet
 */
export function openSheet(sheet) {
  // A handler that returned false would cancel every click on the sheet's links, forms and switches.
  sheet.onclick = (event) => {
    if (event.target === sheet) sheet.close();
  };
  if (!sheet.open) sheet.showModal();
}

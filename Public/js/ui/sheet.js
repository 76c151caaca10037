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
  const buttons = choices.flatMap((choice) =>
    choice ? choiceButton(choice, () => sheet.close()) : [],
  );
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
 * @param {Choice} choice
 * @param {() => void} close Closes the sheet that holds the button.
 */
export function choiceButton({ label, run, icon, isDestructive }, close) {
  const created = button(label, label, () => {
    close();
    run();
  });
  if (icon) {
    created.className = "menu-item";
    setIcon(created, icon);
  }
  created.classList.toggle("risky", isDestructive === true);
  return created;
}

/**
 * Opens a sheet that asks for a name.
 * @param {string} title
 * @param {string} suggestion
 * @param {(name: string) => unknown} onName
 * @param {(name: string) => string} [objection] Says what is wrong with a name, or gives "".
 */
export function askName(title, suggestion, onName, objection = () => "") {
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
  const problem = create("p", { className: "problem", role: "alert" });
  const sheet = showSheet(title, form, [input, problem, save]);
  input.oninput = () => {
    problem.textContent = objection(input.value);
    save.disabled = problem.textContent !== "";
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    sheet.close();
    onName(input.value.trim());
  };
  input.select();
}

/**
 * Opens a sheet whose controls act at once, with a line for their errors.
 * @param {string} title
 * @param {HTMLElement[]} contents
 * @param {string} [closeLabel]
 */
export function showPanel(title, contents, closeLabel = t("Done")) {
  const problem = create("p", { className: "problem", role: "alert" });
  const holder = create("div", { className: "rows" });
  const sheet = showSheet(title, holder, [...contents, problem], closeLabel);
  /**
   * Shows the error if `work` fails. Resolves with whether it succeeded.
   * @param {Promise<unknown>} work
   */
  async function attempt(work) {
    problem.textContent = "";
    try {
      await work;
      return true;
    } catch (error) {
      problem.textContent = /** @type {Error} */ (error).message;
      problem.scrollIntoView({ block: "nearest" });
      return false;
    }
  }
  return { sheet, attempt };
}

/**
 * @param {string} title
 * @param {HTMLElement} holder
 * @param {HTMLElement[]} contents
 * @param {string} [closeLabel]
 */
function showSheet(title, holder, contents, closeLabel = t("Cancel")) {
  const sheet = create("dialog", { className: "sheet", ariaLabel: title }, [holder]);
  holder.append(
    create("h2", { textContent: title, dir: "auto" }),
    ...contents,
    create("button", { type: "button", textContent: closeLabel, onclick: () => sheet.close() }),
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

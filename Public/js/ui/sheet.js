import { button, create } from "./dom.js";

/** @typedef {{ label: string, run: () => unknown, isDestructive?: boolean }} Choice */

/**
 * Opens a sheet with a button for each choice. Falsy choices are left out.
 * @param {string} title
 * @param {(Choice | false | null | undefined)[]} choices
 * @param {string} [explanation]
 */
export function showChoices(title, choices, explanation = "") {
  const buttons = choices.flatMap((choice) => {
    if (!choice) return [];
    const created = button(choice.label, choice.label, () => {
      sheet.close();
      choice.run();
    });
    created.classList.toggle("risky", choice.isDestructive === true);
    return [created];
  });
  const sheet = create(
    "dialog",
    { className: "sheet", ariaLabel: title, onclose: () => sheet.remove() },
    [
      create("div", { className: "rows" }, [
        create("h2", { textContent: title, dir: "auto" }),
        create("p", { className: "hint", textContent: explanation }),
        ...buttons,
        create("button", { type: "button", textContent: "Cancel", onclick: () => sheet.close() }),
      ]),
    ],
  );
  document.body.append(sheet);
  openSheet(sheet);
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

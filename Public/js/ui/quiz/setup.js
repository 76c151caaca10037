import { t } from "../../core/language.js";
import { create, element, setText } from "../dom.js";
import { openSheet } from "../sheet.js";

/** @import { TuttiClient } from "../../client.js" */

const MAX_LISTED = 500;
/** This many folders list their subfolders at once, the shallowest first. Others do when chosen. */
const FOLDERS_OPENED = 12;
const KINDS = { playlist: t("Playlists"), genre: t("Genres"), folder: t("Folders") };

/**
 * The sheet on which a host starts a quiz.
 * @param {TuttiClient} client
 */
export function mountQuizSetup(client) {
  const sheet = element("quiz-setup", HTMLDialogElement);
  const problem = element("quiz-problem", HTMLElement);
  const category = element("quiz-category", HTMLSelectElement);
  const guess = element("quiz-guess", HTMLSelectElement);
  const questions = element("quiz-questions", HTMLInputElement);
  const choices = element("quiz-choices", HTMLInputElement);
  const time = element("quiz-time", HTMLInputElement);
  const automatic = element("quiz-automatic", HTMLInputElement);
  /** @param {Error} error */
  const reportError = (error) => setText(problem, error.message);

  /**
   * The menu's options for one kind of category. Each value is a field of `startQuiz`, as JSON.
   * @param {string} kind
   * @param {Record<string, string>} [query]
   */
  async function optionsFor(kind, query) {
    const answer = await client.api.call("GET", `api/${kind}s`, {
      query: { limit: MAX_LISTED, ...query },
    });
    /** @type {{ id: string, name: string, count: number | null }[]} */
    const groups = answer[`${kind}s`];
    return groups.map(({ id, name, count }) => {
      const label = (kind === "folder" ? id : name) + (count === null ? "" : ` (${count})`);
      return new Option(label, JSON.stringify({ [kind]: id }));
    });
  }

  async function listCategories() {
    const hasLibrary = client.rights.canBrowse;
    const groups = await Promise.all(
      Object.entries(hasLibrary ? KINDS : {}).map(async ([kind, label]) =>
        create("optgroup", { label }, await optionsFor(kind)),
      ),
    );
    const kept = category.selectedOptions[0];
    category.replaceChildren(
      new Option(hasLibrary ? t("The whole library") : t("This room's uploads"), "{}"),
      ...groups.filter((group) => group.hasChildNodes()),
    );
    if (![...category.options].some(({ value }) => value === kept.value)) category.append(kept);
    category.value = kept.value;
    const folders = [...(groups.at(-1)?.querySelectorAll("option") ?? [])];
    for (let index = 0; index < Math.min(folders.length, FOLDERS_OPENED); index++)
      folders.push(...(await listSubfolders(folders[index])));
  }

  /** @param {HTMLOptionElement} option */
  async function listSubfolders(option) {
    const { folder } = JSON.parse(option.value);
    if (!folder || option.dataset.opened) return [];
    option.dataset.opened = "true";
    const inner = await optionsFor("folder", { folder });
    option.after(...inner);
    return inner;
  }

  category.onchange = () => listSubfolders(category.selectedOptions[0]).catch(reportError);
  element("open-quiz", HTMLButtonElement).onclick = () => {
    setText(problem, "");
    openSheet(sheet);
    listCategories().catch(reportError);
  };
  element("quiz-cancel", HTMLButtonElement).onclick = () => sheet.close();
  element("quiz-form", HTMLFormElement).onsubmit = (event) => {
    event.preventDefault();
    const intent = {
      type: "startQuiz",
      ...JSON.parse(category.value),
      questions: questions.valueAsNumber,
      choices: choices.valueAsNumber,
      time: time.valueAsNumber,
      guess: guess.value,
      autoAdvance: automatic.checked,
      teams: Number(element("quiz-teams", HTMLSelectElement).value),
      lobby: true,
    };
    client.api
      .call("POST", `${client.roomPath}/intents`, { body: JSON.stringify(intent) })
      .then(() => sheet.close(), reportError);
  };
}

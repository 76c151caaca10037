import { chooseLocale, LANGUAGES, languageOf, setLocale, t } from "../core/language.js";

const ATTRIBUTES = ["aria-label", "title", "placeholder"];

/**
 * Loads the language that was chosen on this device, or else the browser's, and translates the page's
 * markup. The page stays in English if that fails.
 * @param {import("../net/device-store.js").DeviceStore} store
 */
export async function loadLanguage(store) {
  const locale = chooseLocale(navigator.languages, store.get("language"));
  const tag = languageOf(locale);
  if (tag === "en") return setLocale(locale, {});
  const catalog = await fetch(new URL(`../../languages/${tag}.json`, import.meta.url))
    .then((response) => (response.ok ? response.json() : null))
    .catch(() => null);
  if (!catalog) return;
  setLocale(locale, catalog);
  document.documentElement.lang = tag;
  translateMarkup();
}

/**
 * Fills the menu that chooses the language. The page loads again after a change.
 * @param {HTMLSelectElement} menu
 * @param {import("../net/device-store.js").DeviceStore} store
 */
export function mountLanguageMenu(menu, store) {
  for (const [tag, name] of Object.entries(LANGUAGES))
    menu.add(Object.assign(new Option(name, tag), { lang: tag }));
  menu.value = store.get("language") ?? "";
  menu.onchange = () => {
    store.set("language", menu.value);
    location.reload();
  };
}

/** Call this before any of users' text is in the page. */
function translateMarkup() {
  const texts = document.createTreeWalker(document.documentElement, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const node = texts.currentNode;
    const text = node.nodeValue ?? "";
    node.nodeValue = text.replace(/\S(.*\S)?/s, (words) => t(words.replace(/\s+/g, " ")));
  }
  for (const name of ATTRIBUTES) {
    for (const each of document.querySelectorAll(`[${name}]`))
      each.setAttribute(name, t(each.getAttribute(name) ?? ""));
  }
}

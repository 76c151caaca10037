// The page's messages are written in English, and each English text is the key of its translations.

/** Each language by its own name. */
export const LANGUAGES = {
  en: "English",
  de: "Deutsch",
  es: "Español",
  fr: "Français",
  ja: "日本語",
  "zh-Hans": "简体中文",
  "zh-Hant": "繁體中文",
};

let locale = "en";
/** @type {Map<string, string>} */
let translations = new Map();

/**
 * The language in the terms of `LANGUAGES`, which may not have it.
 * @param {string} tag Such as "de-AT" or "zh-TW".
 */
export function languageOf(tag) {
  try {
    const { language, script } = new Intl.Locale(tag).maximize();
    return language === "zh" ? `zh-${script}` : language;
  } catch {
    // Browsers on Linux may give a POSIX name, such as "C" or "en-US@posix".
    return "";
  }
}

/**
 * The locale to use. One of the browser's is preferred, as its region says how dates are written.
 * @param {readonly string[]} wanted The browser's locales.
 * @param {string | null} chosen The language that the user chose, if any.
 */
export function chooseLocale(wanted, chosen) {
  const offered = chosen && Object.hasOwn(LANGUAGES, chosen) ? [chosen] : Object.keys(LANGUAGES);
  return wanted.find((tag) => offered.includes(languageOf(tag))) ?? offered[0];
}

/**
 * @param {string} tag
 * @param {Record<string, string>} catalog
 */
export function setLocale(tag, catalog) {
  locale = tag;
  translations = new Map(Object.entries(catalog));
}

export function currentLocale() {
  return locale;
}

/**
 * Translates a message, and fills in each `{name}`. A message of the form "one|other" has a singular
 * and a plural, of which `count` picks one.
 * @param {string} message
 * @param {Record<string, unknown>} [values]
 */
export function t(message, values = {}) {
  const [first, plural = first] = (translations.get(message) ?? message).split("|");
  const isOne =
    first === plural || new Intl.PluralRules(locale).select(Number(values.count)) === "one";
  return (isOne ? first : plural).replace(/\{(\w+)\}/g, (_, name) => {
    const value = values[name];
    return typeof value === "number" ? value.toLocaleString(locale) : String(value);
  });
}

/**
 * What the server has named by a code, such as an error or a badge. English is the server's own text.
 * @param {"error" | "notice" | "badge" | "sender"} kind
 * @param {string | undefined} code
 * @param {string} english
 * @param {Record<string, unknown>} [values]
 */
export function byCode(kind, code, english, values) {
  const key = `${kind}.${code}`;
  return translations.has(key) ? t(key, values) : english;
}

/**
 * Where one code has many causes, its translation quotes the server's sentence as `{detail}`.
 * @param {{ code?: string, message: string }} refusal
 */
export function errorText({ code, message }) {
  return byCode("error", code, message, { detail: message });
}

/** @param {import("../wire/messages.js").Author} author */
export function authorName({ kind, name }) {
  return byCode("sender", kind, name);
}

/** @param {string[]} names */
export function listOf(names) {
  return new Intl.ListFormat(locale).format(names);
}

import assert from "node:assert/strict";
import test from "node:test";
import { chooseLocale, errorText, LANGUAGES, setLocale, t } from "../../Public/js/core/language.js";
import { catalogs, pageMessages } from "./page-messages.js";

const messages = [...pageMessages()];
const blanksOf = (text) => [...new Set(text.match(/\{\w+\}/g))].sort();

test("every language but English has a catalog", () => {
  assert.deepEqual(["en", ...catalogs().map(([tag]) => tag)], Object.keys(LANGUAGES));
});

for (const [tag, catalog] of catalogs()) {
  test(`${tag} has no missing and no unused message`, () => {
    const missing = messages.filter((message) => !catalog[message]);
    const unused = Object.keys(catalog).filter((message) => !messages.includes(message));
    assert.deepEqual({ missing, unused }, { missing: [], unused: [] });
  });

  test(`${tag} has the same blanks as English`, () => {
    const byCode = { error: ["{detail}"], notice: ["{title}"], badge: [], sender: [] };
    for (const [message, translation] of Object.entries(catalog)) {
      const allowed = byCode[message.split(".")[0]];
      for (const form of translation.split("|")) {
        if (allowed)
          assert.ok(
            blanksOf(form).every((blank) => allowed.includes(blank)),
            message,
          );
        else assert.deepEqual(blanksOf(form), blanksOf(message), message);
      }
    }
  });
}

test("the browser's first known language is used, unless the user has chosen one", () => {
  const chosen = [
    [["nl", "de-AT", "en"], null],
    [["zh-TW"], null],
    [["zh"], ""],
    [["pt-BR", "C", "en-US@posix"], null],
    [["en-GB", "ja-JP"], "ja"],
    [["en-GB"], "zh-Hant"],
  ].map(([wanted, choice]) => chooseLocale(wanted, choice));
  assert.deepEqual(chosen, ["de-AT", "zh-TW", "zh", "en", "ja-JP", "zh-Hant"]);
});

test("plurals and numbers follow the language, and users' text stays as it is", () => {
  const tracks = (count) => t("{count} track|{count} tracks", { count });
  assert.deepEqual([0, 1, 1200].map(tracks), ["0 tracks", "1 track", "1,200 tracks"]);
  assert.equal(t("Go to {name}", { name: "A|{name}$&" }), "Go to A|{name}$&");
  setLocale("fr", Object.fromEntries(catalogs()).fr);
  assert.deepEqual([0, 2].map(tracks), ["0 titre", "2 titres"]);
  assert.equal(errorText({ code: "room_full", message: "Full." }), "Le salon est plein.");
  assert.equal(errorText({ code: "new_code", message: "New." }), "New.");
});

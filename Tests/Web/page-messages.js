// Finds every message that the pages can show, by reading their source.
import { readdirSync, readFileSync } from "node:fs";

const root = new URL("../../", import.meta.url);
const read = (path) => readFileSync(new URL(path, root), "utf8");
const found = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1]);

function filesIn(folder, extension) {
  return readdirSync(new URL(folder, root), { withFileTypes: true }).flatMap((entry) => {
    if (entry.isDirectory()) return filesIn(`${folder}${entry.name}/`, extension);
    return entry.name.endsWith(extension) ? [folder + entry.name] : [];
  });
}

function inScripts() {
  return filesIn("Public/js/", ".js").flatMap((path) => found(read(path), /\bt\(\s*"([^"]+)"/g));
}

function inMarkup() {
  return filesIn("Public/", ".html").flatMap((path) => {
    const html = read(path).replace(/<!--.*?-->|<noscript>.*?<\/noscript>/gs, "");
    const attributes = found(html, /\s(?:aria-label|title|placeholder)="([^"]*)"/g);
    return [...found(html, />([^<]+)</g), ...attributes]
      .map((text) => text.trim().replace(/\s+/g, " "))
      .filter((text) => /[a-z]{2}/i.test(text) && text !== "Tutti");
  });
}

/** The values on the wire of the first Swift enum in a file. */
function casesIn(path) {
  const body = read(path).match(/enum \w+: String.*?\n *(\}|\n)/s)[0];
  return [...body.matchAll(/case (\w+)(?: = "(.*)")?/g)].map((match) => match[2] ?? match[1]);
}

export function pageMessages() {
  const notices = ["track_skipped", ...casesIn("Sources/Core/Party/RequestBoard.swift")];
  return new Set([
    ...inMarkup(),
    ...inScripts(),
    ...casesIn("Sources/Core/Refusal.swift").map((code) => `error.${code}`),
    ...casesIn("Sources/Core/Quiz/Badge.swift").map((id) => `badge.${id}`),
    ...notices.map((code) => `notice.${code}`),
    "sender.key",
    "sender.library",
  ]);
}

export function catalogs() {
  return filesIn("Public/languages/", ".json").map((path) => [
    path.match(/([^/]+)\.json/)[1],
    JSON.parse(read(path)),
  ]);
}

const SVG = "http://www.w3.org/2000/svg";

/** SVG paths on a grid of 24. All are stroked, and those in `SOLID` are filled too. */
const PATHS = {
  add: "M12 5v14M5 12h14",
  alarm: "M12 6a7 7 0 1 0 0 14 7 7 0 0 0 0-14zM12 9.5V13l2.5 1.5M4 6.5L7 4M20 6.5L17 4",
  back: "M14 6l-6 6 6 6",
  chat: "M6 5h12a2 2 0 0 1 2 2v8a2 2 0 0 1-2 2h-7l-4 3v-3H6a2 2 0 0 1-2-2V7a2 2 0 0 1 2-2z",
  back15: "M5 5v4.5h4.5M5.3 9.2A8 8 0 1 1 4 13",
  forward30: "M19 5v4.5h-4.5M18.7 9.2A8 8 0 1 0 20 13",
  check: "M5 12.5l4.5 4.5L19 7.5",
  clear: "M5 7h14M10 4h4M7 7l1 13h8l1-13",
  close: "M6 6l12 12M18 6L6 18",
  disc: "M12 3.5a8.5 8.5 0 1 0 0 17 8.5 8.5 0 0 0 0-17zM12 10a2 2 0 1 0 0 4 2 2 0 0 0 0-4z",
  edit: "M5 19l1-4L16 5l3 3L9 18zM14 7l3 3",
  down: "M6 9.5l6 6 6-6",
  download: "M12 4v11M7.5 10.5L12 15l4.5-4.5M5 15v4h14v-4",
  folder: "M4 6.5h5.5l2 2.5H20v9.5H4z",
  grip: "M6 9.5h12M6 14.5h12",
  headphones: "M4.5 17v-5a7.5 7.5 0 0 1 15 0v5M4.5 14h3v5.5h-3zM16.5 14h3v5.5h-3z",
  heart: "M12 19.5C6 15.5 4 12.5 4 9.5a4.2 4.2 0 0 1 8-1.8 4.2 4.2 0 0 1 8 1.8c0 3-2 6-8 10z",
  home: "M4 11.5L12 4.5l8 7M6 10v9.5h4.5V15h3v4.5H18V10",
  info: "M12 3.5a8.5 8.5 0 1 0 0 17 8.5 8.5 0 0 0 0-17zM12 11v5M12 8v.1",
  invite: "M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h2v2M20 14v2M14 20h2M19 19h1v1h-1z",
  library: "M5 5v14M10 5v14M14.5 6l4.5 13",
  live: "M12 11a1 1 0 1 0 0 2 1 1 0 0 0 0-2zM8.5 8.5a5 5 0 0 0 0 7M15.5 8.5a5 5 0 0 1 0 7M5.6 5.6a9 9 0 0 0 0 12.8M18.4 5.6a9 9 0 0 1 0 12.8",
  lyrics: "M5 6h14M5 10.5h14M5 15h6M17 14v4.5M15.5 17a1.5 1.5 0 1 0 1.5 1.5M17 14l2.5 1",
  microphone: "M9 6.5a3 3 0 0 1 6 0V11a3 3 0 0 1-6 0zM6 11a6 6 0 0 0 12 0M12 17v3.5",
  moon: "M10 4.5a8 8 0 1 0 9.5 9.5A7 7 0 0 1 10 4.5z",
  more: "M12 5.4a.6.6 0 1 0 .01 0zM12 11.4a.6.6 0 1 0 .01 0zM12 17.4a.6.6 0 1 0 .01 0z",
  move: "M4 12h12M12 7.5l4.5 4.5-4.5 4.5M20 5v14",
  muted: "M4 10v4h3l5 4V6l-5 4zM16 9.5l5 5M21 9.5l-5 5",
  next: "M18 6v12M6 6v12l9-6z",
  pause: "M7.5 6h2v12h-2zM14.5 6h2v12h-2z",
  people:
    "M9 5a3 3 0 1 0 0 6 3 3 0 0 0 0-6zM3.5 19a5.5 5 0 0 1 11 0M15.5 5.4a3 3 0 0 1 0 5.2M17.5 14.5a5 5 0 0 1 3 4.5",
  person: "M12 5a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7zM5.5 20a6.5 5.5 0 0 1 13 0",
  playlist: "M4 7h12M4 12h12M4 17h7M18 14v6M15 17h6",
  playNext: "M12 7h8M4 13h16M4 18h16M4 4.5v5L8.5 7z",
  play: "M8.5 6v12l10-6z",
  previous: "M6 6v12M18 6v12l-9-6z",
  queue: "M4 7h12M4 12h12M4 17h7M15 15v5l4.5-2.5z",
  quiz: "M7.5 4.5h9V10a4.5 4.5 0 0 1-9 0zM7.5 6.5H4V8a3.5 3.5 0 0 0 3.8 3.5M16.5 6.5H20V8a3.5 3.5 0 0 1-3.8 3.5M12 14.5v5M8.5 19.5h7",
  repeat: "M5 12v-1a4 4 0 0 1 4-4h10l-3-3M19 12v1a4 4 0 0 1-4 4H5l3 3",
  repeatOne: "M4 12v-1a5 5 0 0 1 5-5h10l-3-3M20 12v1a5 5 0 0 1-5 5H5l3 3M11 10.5l1.5-1v5",
  save: "M7 4.5h10v15l-5-3.5-5 3.5z",
  scrub: "M12 4v16M8 10v4M16 10v4M4 9v6M20 9v6",
  select: "M4 7.5L5.5 9 8 6M4 16.5L5.5 18 8 15M12 7.5h8M12 16.5h8",
  send: "M12 19V5M6 11l6-6 6 6",
  settings:
    "M4 8h8M18 8h2M4 16h2M12 16h8M15 5.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5zM9 13.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5z",
  shuffle:
    "M4 7h2c6 0 5 10 11 10h3M4 17h2c6 0 5-10 11-10h3M17.5 4.5L20 7l-2.5 2.5M17.5 14.5L20 17l-2.5 2.5",
  speaker: "M7 3.5h10v17H7zM12 11.5a2.8 2.8 0 1 0 0 5.6 2.8 2.8 0 0 0 0-5.6zM12 7.4v.1",
  speakers:
    "M4 7h9v13.5H4zM8.5 13.2a2.2 2.2 0 1 0 0 4.4 2.2 2.2 0 0 0 0-4.4zM8.5 10.2v.1M11 4V3.5h9V17h-4",
  stop: "M7.5 7.5h9v9h-9z",
  tv: "M3.5 5.5h17v11h-17zM9 20h6",
  undo: "M9 5L5 9l4 4M5 9h9a5 5 0 0 1 0 10h-3",
  up: "M6 14.5l6-6 6 6",
  upload: "M12 15V4M7.5 8.5L12 4l4.5 4.5M5 15v4h14v-4",
  volume: "M4 10v4h3l5 4V6l-5 4zM16 9a4 4 0 0 1 0 6M18.5 6.5a8 8 0 0 1 0 11",
};
const SOLID = ["next", "pause", "play", "previous", "stop"];

/** @typedef {keyof typeof PATHS} IconName */

/**
 * @param {string} viewBox
 * @param {string} outline
 */
export function svgElement(viewBox, outline) {
  const svg = document.createElementNS(SVG, "svg");
  const path = document.createElementNS(SVG, "path");
  svg.setAttribute("viewBox", viewBox);
  svg.setAttribute("aria-hidden", "true");
  path.setAttribute("d", outline);
  svg.append(path);
  return svg;
}

/**
 * Puts an icon at the start of an element, in place of the one that it had.
 * @param {HTMLElement} holder
 * @param {IconName} name
 */
export function setIcon(holder, name) {
  const old = holder.querySelector(":scope > .icon");
  if (old && holder.dataset.icon === name) return;
  const icon = svgElement("0 0 24 24", PATHS[name]);
  icon.setAttribute("class", SOLID.includes(name) ? "icon solid" : "icon");
  old?.remove();
  holder.dataset.icon = name;
  holder.prepend(icon);
}

/** Draws the icons that the page's markup names. */
export function drawIcons() {
  for (const holder of document.querySelectorAll("[data-icon]")) {
    if (holder instanceof HTMLElement)
      setIcon(holder, /** @type {IconName} */ (holder.dataset.icon));
  }
}

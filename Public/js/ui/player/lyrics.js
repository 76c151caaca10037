import { t } from "../../core/language.js";
import { indexAt, nextStart } from "../../core/lyrics.js";
import { create, element, iconButton, setAttribute } from "../dom.js";

/** @import { TuttiClient } from "../../client.js" */
/** @import { Moment } from "../../core/timeline.js" */
/** @import { Lyrics } from "../../wire/messages.js" */

/** A frame is on the screen about this many seconds after it is drawn. */
export const SCREEN_DELAY = 0.016;
/** After the user has scrolled, the lines stop following the music for this long. */
const HANDS_OFF_MS = 4000;
/** The TV display sets a line of more characters in smaller type, as transcripts have them. */
const LONG_LINE = 70;

/**
 * The current track's lyrics: in place of its cover if the user wants that, and on the TV display. They
 * follow the room's clock, at which each device's sound is heard whatever its delay.
 * @param {TuttiClient} client
 * @param {import("../../net/track-details.js").TrackDetailsCache} trackDetails
 * @param {() => void} redraw
 */
export function mountLyrics(client, trackDetails, redraw) {
  const deck = element("deck", HTMLElement);
  const screen = element("tv", HTMLElement);
  const inPlayer = new LyricsView(
    create("section", { className: "lyrics", ariaLabel: t("Lyrics") }),
  );
  const onTv = new LyricsView(element("tv-lyrics", HTMLElement));
  let isWanted = client.store.get("lyrics") === "true";
  const toggle = iconButton("lyrics", t("Lyrics"), () => {
    isWanted = !isWanted;
    client.store.set("lyrics", String(isWanted));
    redraw();
  });
  /** @type {Lyrics | null} */
  let lyrics = null;
  let trackId = "";
  const seek = (/** @type {number} */ position) => client.send({ type: "seek", position });

  /** @param {Moment["track"]} track */
  async function load(track) {
    trackId = track?.id ?? "";
    lyrics = null;
    const loaded = track && !track.live ? await trackDetails.lyrics(track) : null;
    if (trackId !== track?.id || !loaded?.lines.length) return;
    lyrics = loaded;
    redraw();
  }

  return (/** @type {Moment} */ { track, position, playing }) => {
    if ((track?.id ?? "") !== trackId) load(track);
    const card = deck.querySelector('[data-place="0"]');
    if (card && !card.contains(toggle)) {
      card.querySelector(".caption > div")?.after(toggle);
      card.append(inPlayer.element);
    }
    const isShown = lyrics !== null && isWanted;
    toggle.toggleAttribute("hidden", lyrics === null);
    setAttribute(toggle, "aria-pressed", isWanted);
    inPlayer.element.toggleAttribute("hidden", !isShown);
    deck.classList.toggle("with-lyrics", isShown);
    if (screen.classList.contains("with-lyrics") !== (lyrics !== null)) {
      screen.classList.toggle("with-lyrics");
      screen.dispatchEvent(new Event("lyricschange"));
    }
    const now = position + (playing ? SCREEN_DELAY : 0);
    if (!lyrics) return Infinity;
    if (!screen.hidden) onTv.draw(lyrics, now, null, now / (track?.duration ?? Infinity));
    else if (isShown) inPlayer.draw(lyrics, now, client.canControl ? seek : null);
    return isShown ? nextStart(lyrics.lines, now) - now : Infinity;
  };
}

/** Lines that scroll, with the one that is being sung lit up. */
class LyricsView {
  element;
  /** @type {unknown[]} */
  #builtFrom = [];
  #line = -1;
  #word = -1;
  #lastTouched = -Infinity;

  /** @param {HTMLElement} holder */
  constructor(holder) {
    this.element = holder;
    for (const type of ["wheel", "touchmove", "keydown"]) {
      const note = () => {
        this.#lastTouched = performance.now();
      };
      holder.addEventListener(type, note, { passive: true });
    }
    new ResizeObserver(() => this.#centre("auto")).observe(holder);
  }

  /**
   * @param {Lyrics} lyrics
   * @param {number} position
   * @param {((position: number) => unknown) | null} seek Makes the timed lines buttons.
   * @param {number} [progress] Scrolls untimed lines, for a screen that nobody touches.
   */
  draw(lyrics, position, seek, progress) {
    const { element } = this;
    if (lyrics !== this.#builtFrom[0] || seek !== this.#builtFrom[1]) this.#build(lyrics, seek);
    if (!lyrics.timed && progress !== undefined)
      element.scrollTop = progress * element.scrollHeight - element.clientHeight / 2;
    const line = indexAt(lyrics.lines, position);
    const word = indexAt(lyrics.lines[line]?.words ?? [], position);
    if (line === this.#line && word === this.#word) return;
    const isNewLine = line !== this.#line;
    this.#line = line;
    this.#word = word;
    for (const [index, item] of [...(element.children[line]?.children ?? [])].entries())
      item.classList.toggle("unsung", index > word);
    if (!isNewLine) return;
    for (const old of element.querySelectorAll("[aria-current]"))
      old.removeAttribute("aria-current");
    // A translation has the same time as its line.
    for (
      let index = line;
      index >= 0 && lyrics.lines[index].start === lyrics.lines[line].start;
      index--
    )
      element.children[index].ariaCurrent = "true";
    if (performance.now() - this.#lastTouched > HANDS_OFF_MS) this.#centre("smooth");
  }

  /**
   * @param {Lyrics} lyrics
   * @param {((position: number) => unknown) | null} seek
   */
  #build(lyrics, seek) {
    this.#builtFrom = [lyrics, seek];
    this.#line = -1;
    const items = lyrics.lines.map(({ start, text, words }) => {
      const plain = text || (lyrics.timed ? "♪" : "\u00a0");
      const parts =
        words.length > 0 ? words.map((word) => create("span", {}, [word.text])) : [plain];
      return seek && start !== null
        ? create("button", { type: "button", dir: "auto", onclick: () => seek(start) }, parts)
        : create("p", { dir: "auto", className: text.length > LONG_LINE ? "lengthy" : "" }, parts);
    });
    const hasButtons = seek !== null && lyrics.timed;
    this.element.replaceChildren(...items);
    this.element.classList.toggle("timed", lyrics.timed);
    this.element.toggleAttribute("data-one-stop", hasButtons);
    this.element.tabIndex = hasButtons ? -1 : 0;
    this.element.scrollTop = 0;
  }

  /** @param {ScrollBehavior} behavior */
  #centre(behavior) {
    const item = this.element.children[this.#line];
    if (!(item instanceof HTMLElement)) return;
    const top = item.offsetTop - (this.element.clientHeight - item.offsetHeight) / 2;
    const isStill = matchMedia("(prefers-reduced-motion: reduce)").matches;
    this.element.scrollTo({ top, behavior: isStill ? "auto" : behavior });
  }
}

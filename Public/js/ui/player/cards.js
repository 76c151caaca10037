import { leadingRequest } from "../../core/up-next.js";
import { coverElement } from "../cover.js";
import { element, setAttribute, setText } from "../dom.js";
import { titleElement } from "../row.js";
import { tintFrom } from "../tint.js";
import { COVER_PIXELS, captionOf, cardElement } from "./card.js";

/** @import { TuttiClient } from "../../client.js" */
/** @import { Moment } from "../../core/timeline.js" */
/** @import { Entry } from "../../wire/messages.js" */

const PEEK_MS = 4000;

/** The current track's card between its neighbours', and the page dots. */
export class Cards {
  /** @type {Map<string, { card: HTMLElement, entry: Entry }>} */
  #cards = new Map();
  /** @type {(Entry | null)[]} */
  #entries = [];
  /** @type {unknown[]} */
  #drawnFrom = [];
  /** @type {HTMLElement | null} */
  #current = null;
  #peekTimer = 0;
  #deck = element("deck", HTMLElement);
  #dots = [...element("dots", HTMLElement).querySelectorAll("button")];
  #client;
  #trackDetails;

  /**
   * @param {TuttiClient} client
   * @param {import("../../net/track-details.js").TrackDetailsCache} trackDetails
   */
  constructor(client, trackDetails) {
    this.#client = client;
    this.#trackDetails = trackDetails;
    for (const [index, dot] of this.#dots.entries()) dot.onclick = () => this.#pressDot(index - 1);
  }

  /** @param {number} step -1 for the previous card, and 1 for the next. */
  has(step) {
    const isEndless = step > 0 && this.#client.state?.options.autoplay && this.#canStep(step);
    return Boolean(this.#entries[step + 1] || isEndless);
  }

  /** @param {number | null} pixels Null when the cards are let go. */
  drag(pixels) {
    this.#deck.classList.toggle("held", pixels !== null);
    this.#deck.style.setProperty("--drag", `${pixels ?? 0}px`);
  }

  /**
   * Moves the room to the previous or the next track, if this member may.
   * @param {number} step
   */
  async go(step) {
    if (!this.has(step) || !this.#canStep(step)) return;
    if (this.#entries[step + 1]) this.#slideTo(step);
    await this.#client.send({
      type: step > 0 ? "next" : "previous",
      from: this.#client.moment?.entry,
    });
    this.#slideTo(0);
  }

  /** @param {Moment} moment */
  draw({ entry, track }) {
    const { state } = this.#client;
    if (!state) return;
    const request = leadingRequest(this.#client.party, state);
    const inputs = [state, entry, request];
    if (inputs.every((input, index) => input === this.#drawnFrom[index])) return;
    this.#drawnFrom = inputs;
    // A request is no entry yet, so its card has an id that no entry has.
    const next = request
      ? { id: -request.id, track: request.track, addedBy: request.by }
      : state.neighbours.next;
    const stated = { id: state.entry ?? 0, track: state.track, addedBy: state.addedBy };
    // Without a connection, the timeline can run on past the last state.
    const row =
      entry === state.entry
        ? [state.neighbours.previous, stated, next]
        : [stated, { id: entry ?? 0, track, addedBy: null }, null];
    this.#entries = row.map((each, index) => (index !== 1 && each?.id === entry ? null : each));
    const old = this.#cards;
    this.#cards = new Map();
    // The current and the next entry get their old cards first, so that those cards slide and do
    // not jump.
    for (const place of [0, 1, -1]) this.#place(place, old);
    for (const [key, { card }] of old) if (!this.#cards.has(key)) card.remove();
    this.#dots[0].disabled = !this.has(-1);
    this.#dots[2].disabled = !this.has(1);
  }

  /**
   * @param {number} place
   * @param {Map<string, { card: HTMLElement, entry: Entry }>} old
   */
  #place(place, old) {
    const entry = this.#entries[place + 1];
    if (!entry) return;
    let key = JSON.stringify([entry.id, captionOf(this.#client, entry.track), entry.track?.cover]);
    if (this.#cards.has(key)) key += " again";
    let card = old.get(key)?.card;
    if (!card) {
      card = cardElement(
        this.#client,
        this.#trackDetails,
        () => this.#cards.get(key)?.entry ?? entry,
      );
      this.#deck.append(card);
    }
    this.#cards.set(key, { card, entry });
    card.style.setProperty("--place", String(place));
    card.dataset.place = String(place);
    card.inert = this.#deck.style.getPropertyValue("--shown") !== String(place);
    const [title, byline] = card.querySelectorAll(".caption :is(h1, p)");
    title.id = place === 0 ? "title" : "";
    byline.id = place === 0 ? "byline" : "";
    if (place !== 0 || card === this.#current) return;
    this.#current = card;
    this.#slideTo(0);
    this.#showElsewhere(entry, /** @type {HTMLElement} */ (card.querySelector(".cover")));
  }

  /**
   * Shows the current track in the page's tint, the mini player, the TV display and the tab's
   * title.
   * @param {Entry} entry
   * @param {HTMLElement} cover
   */
  #showElsewhere({ track }, cover) {
    const { title, byline } = captionOf(this.#client, track);
    tintFrom(cover);
    for (const prefix of ["mini", "tv"]) {
      element(`${prefix}-art`, HTMLElement).replaceChildren(
        coverElement(this.#client.api, track, COVER_PIXELS),
      );
      element(`${prefix}-title`, HTMLElement).replaceChildren(titleElement(title));
      setText(element(`${prefix}-byline`, HTMLElement), byline);
    }
    document.title = track ? `${title} · Tutti` : "Tutti";
  }

  /** @param {number} step */
  #canStep(step) {
    const { canControl, canArrange } = this.#client.rights;
    return step > 0 ? canControl : step < 0 && canArrange;
  }

  /**
   * Changes track, or only peeks at the card if this member may not.
   * @param {number} step
   */
  #pressDot(step) {
    if (this.#canStep(step)) return this.go(step);
    this.#slideTo(step);
    const endPeek = () => {
      const isReading = this.#deck.querySelector(`[data-place="${step}"][data-shows="about"]`);
      if (isReading) this.#peekTimer = setTimeout(endPeek, PEEK_MS);
      else this.#slideTo(0);
    };
    if (step !== 0) this.#peekTimer = setTimeout(endPeek, PEEK_MS);
  }

  /** @param {number} step */
  #slideTo(step) {
    clearTimeout(this.#peekTimer);
    this.#deck.style.setProperty("--shown", String(step));
    for (const [index, dot] of this.#dots.entries())
      setAttribute(dot, "aria-current", index - 1 === step);
    for (const { card } of this.#cards.values()) card.inert = card.dataset.place !== String(step);
  }
}

/** @import { Waveform } from "../core/waveform.js" */
/** @import { Lyrics, Track, TrackDetails } from "../wire/messages.js" */

const MAX_ANSWERS = 12;
const OVERVIEW_POINTS = 2000;

/**
 * Fetches and caches tracks' details, waveforms and lyrics. A failed fetch gives null, and is not cached.
 */
export class TrackDetailsCache {
  /** @type {Map<string, Promise<any>>} */
  #answers = new Map();
  #api;

  /** @param {import("./api.js").Api} api */
  constructor(api) {
    this.#api = api;
  }

  /**
   * @param {Track} track
   * @returns {Promise<TrackDetails | null>}
   */
  details(track) {
    // The waveform's address changes whenever the file does. An episode's file may bring chapters.
    return this.#cached(`details ${track.waveform} ${track.podcast && track.analysed}`, () =>
      this.#api.call("GET", `api/tracks/${track.id}`),
    );
  }

  /**
   * @param {Track} track
   * @returns {Promise<Waveform | null>}
   */
  async overview(track) {
    const load = () =>
      this.#api.call("GET", track.waveform, { query: { points: OVERVIEW_POINTS } });
    // A live item's waveform grows.
    if (track.live) return load().catch(() => null);
    return track.analysed ? this.#cached(track.waveform, load) : null;
  }

  /**
   * @param {Track} track
   * @returns {Promise<Lyrics | null>}
   */
  lyrics(track) {
    return this.#cached(`lyrics ${track.waveform}`, () =>
      this.#api.call("GET", `api/tracks/${track.id}/lyrics`),
    );
  }

  /**
   * @param {string} key
   * @param {() => Promise<unknown>} load
   */
  #cached(key, load) {
    const forget = () => {
      this.#answers.delete(key);
      return null;
    };
    const answer = this.#answers.get(key) ?? load().catch(forget);
    this.#answers.delete(key);
    this.#answers.set(key, answer);
    if (this.#answers.size > MAX_ANSWERS) this.#answers.delete([...this.#answers.keys()][0]);
    return answer;
  }
}

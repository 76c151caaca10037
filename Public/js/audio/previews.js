import { localTime } from "../net/local-time.js";

/** @import { Api } from "../net/api.js" */
/** @import { Speaker } from "./speaker.js" */

/** Plays stretches of tracks on this device alone. Of several that are asked for, the last plays. */
export class Previews {
  /**
   * The track that is being previewed, or loaded for it.
   * @type {string | null}
   */
  track = null;
  /** The room stays silent here between previews too. */
  isHeld = false;
  /** @type {{ stop(): void } | null} */
  #voice = null;
  #turn = 0;
  #speaker;
  #api;
  #onChange;

  /**
   * @param {Speaker} speaker
   * @param {Api} api
   * @param {() => void} onChange
   */
  constructor(speaker, api, onChange) {
    this.#speaker = speaker;
    this.#api = api;
    this.#onChange = onChange;
  }

  /** The room is not heard here at the moment. */
  get isHushing() {
    return this.isHeld || this.#voice !== null;
  }

  /**
   * Resolves when it has begun, or has been overtaken.
   * @param {string} track
   * @param {number} from
   * @param {number} length
   * @param {number} [patience] Seconds after which it is stale, and is dropped.
   */
  async play(track, from, length, patience = Infinity) {
    const turn = ++this.#turn;
    const asked = localTime();
    this.#update(track, this.#voice);
    try {
      const response = await this.#api.request("GET", `api/tracks/${track}/clip`, {
        query: { from: from.toFixed(3), length },
      });
      const audio = await this.#speaker.context.decodeAudioData(await response.arrayBuffer());
      if (turn !== this.#turn) return;
      if (localTime() - asked > patience) return this.#update(null, null);
      const voice = this.#speaker.playPrivately(audio, () => {
        if (voice === this.#voice) this.#update(turn === this.#turn ? null : this.track, null);
      });
      this.#update(track, voice);
    } catch (error) {
      if (turn !== this.#turn) return;
      this.#update(null, null);
      throw error;
    }
  }

  stop() {
    this.#turn += 1;
    this.#update(null, null);
  }

  /** @param {boolean} isHeld */
  hold(isHeld) {
    this.isHeld = isHeld;
    this.stop();
  }

  /**
   * @param {string | null} track
   * @param {{ stop(): void } | null} voice
   */
  #update(track, voice) {
    if (voice !== this.#voice) this.#voice?.stop();
    this.track = track;
    this.#voice = voice;
    this.#speaker.setHushed(this.isHushing);
    this.#onChange();
  }
}

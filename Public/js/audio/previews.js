import { localTime } from "../net/local-time.js";

/** @import { Api } from "../net/api.js" */
/** @import { AudioOutput } from "./audio-output.js" */

/**
 * Plays clips of tracks on this device alone. If several are requested, only the last one plays.
 */
export class Previews {
  /**
   * The track whose clip is playing or loading.
   * @type {string | null}
   */
  track = null;
  /** While true, the room stays muted on this device between clips too. */
  isHeld = false;
  /** @type {{ stop(): void } | null} */
  #voice = null;
  #latestRequest = 0;
  #output;
  #api;
  #onChange;

  /**
   * @param {AudioOutput} output
   * @param {Api} api
   * @param {() => void} onChange
   */
  constructor(output, api, onChange) {
    this.#output = output;
    this.#api = api;
    this.#onChange = onChange;
  }

  /** The room is muted on this device at the moment. */
  get isMutingRoom() {
    return this.isHeld || this.#voice !== null;
  }

  /**
   * Resolves when the clip has begun, or a later request has replaced it.
   * @param {string} track
   * @param {number} from
   * @param {number} length
   * @param {(wait: number) => boolean} [isStale] Whether to drop a clip that took `wait` seconds to load.
   */
  async play(track, from, length, isStale = () => false) {
    this.#latestRequest += 1;
    const request = this.#latestRequest;
    const requestedAt = localTime();
    this.#update(track, this.#voice);
    try {
      const response = await this.#api.request("GET", `api/tracks/${track}/clip`, {
        query: { from: from.toFixed(3), length },
      });
      const audio = await this.#output.context.decodeAudioData(await response.arrayBuffer());
      if (request !== this.#latestRequest) return;
      if (isStale(localTime() - requestedAt)) return this.#update(null, null);
      const voice = this.#output.playPreview(audio, () => {
        if (voice !== this.#voice) return;
        const isNextLoading = request !== this.#latestRequest;
        this.#update(isNextLoading ? this.track : null, null);
      });
      this.#update(track, voice);
    } catch (error) {
      if (request !== this.#latestRequest) return;
      this.#update(null, null);
      throw error;
    }
  }

  stop() {
    this.#latestRequest += 1;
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
    this.#output.setRoomMuted(this.isMutingRoom);
    this.#onChange();
  }
}

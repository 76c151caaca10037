/** Android shows lock-screen controls only for media longer than 5 s. */
const SILENCE_SECONDS = 10;
const SILENCE_RATE = 8000;

/**
 * Tells iOS what the page's sound is for. As "playback", the sound ignores the silent switch and
 * goes on when the screen locks.
 * @param {"playback" | "play-and-record"} type
 */
export function declareAudioSession(type) {
  const { audioSession } = /** @type {{ audioSession?: { type: string } }} */ (
    /** @type {unknown} */ (navigator)
  );
  if (audioSession) audioSession.type = type;
}

/**
 * @typedef {object} PhoneDelegate
 * @property {() => void} onInterrupted A call or another app has taken the sound.
 * @property {() => void} onInterruptionEnded
 */

/**
 * Keeps a phone playing. Phones treat a page as a music player only while a media element plays,
 * and Web Audio does not count. So a silent element loops beside the music. Where the browser
 * allows, the screen is also kept on.
 */
export class PhoneSession {
  /** @type {HTMLAudioElement | null} */
  #silence = null;
  /** @type {Promise<WakeLockSentinel | null> | null} */
  #wakeLock = null;
  #isActive = false;

  /** @param {PhoneDelegate} delegate */
  constructor(delegate) {
    declareAudioSession("playback");
    if (navigator.maxTouchPoints === 0) return;
    const silence = Object.assign(new Audio(URL.createObjectURL(silentWave())), { loop: true });
    this.#silence = silence;
    // Android's only sign of a call is that it pauses media elements, and plays them again after it.
    silence.onpause = () => {
      if (this.#isActive && silence.paused) delegate.onInterrupted();
    };
    silence.onplay = () => {
      if (!this.#isActive && !silence.paused) delegate.onInterruptionEnded();
    };
    // A wake lock lapses whenever the page is hidden.
    document.addEventListener("visibilitychange", () => this.#updateWakeLock());
  }

  /** @param {boolean} isActive The first call with true must come from a tap. */
  setActive(isActive) {
    this.#isActive = isActive;
    if (!this.#silence) return;
    if (isActive) {
      // The browser may refuse the silent element. The music plays even then.
      this.#silence.play().catch(() => {});
    } else if (!this.#silence.paused) {
      // The system resumes an element that it paused, unless the page has paused that element too.
      this.#silence.pause();
    }
    this.#updateWakeLock();
  }

  #updateWakeLock() {
    if (this.#isActive && !document.hidden) {
      this.#wakeLock ??= navigator.wakeLock?.request("screen").catch(() => null) ?? null;
    } else {
      this.#wakeLock?.then((lock) => lock?.release());
      this.#wakeLock = null;
    }
  }
}

function silentWave() {
  const samples = new Int16Array(SILENCE_SECONDS * SILENCE_RATE);
  // One channel of 16-bit PCM: two bytes a frame.
  const format = [
    Uint16Array.of(1, 1),
    Uint32Array.of(SILENCE_RATE, 2 * SILENCE_RATE),
    Uint16Array.of(2, 16),
  ];
  const size = (/** @type {number} */ bytes) => Uint32Array.of(bytes);
  const parts = ["RIFF", size(36 + samples.byteLength), "WAVEfmt ", size(16), ...format];
  return new Blob([...parts, "data", size(samples.byteLength), samples], { type: "audio/wav" });
}

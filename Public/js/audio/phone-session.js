/** Android shows lock-screen controls only for media longer than 5 s. */
const SILENCE_SECONDS = 10;
const SILENCE_RATE = 8000;

/**
 * Tells iOS what the page's sound is for. As "playback" it ignores the silent switch and goes on
 * when the screen locks.
 * @param {"playback" | "play-and-record"} type
 */
export function declareAudioSession(type) {
  const { audioSession } = /** @type {{ audioSession?: { type: string } }} */ (
    /** @type {unknown} */ (navigator)
  );
  if (audioSession) audioSession.type = type;
}

/**
 * Keeps a phone playing. Phones treat a page as a music player only while a media element plays,
 * which Web Audio is not, so one loops silence beside it. Where it can, it also keeps the screen on.
 */
export class PhoneSession {
  /** @type {HTMLAudioElement | null} */
  #silence = null;
  /** @type {Promise<WakeLockSentinel | null> | null} */
  #wakeLock = null;
  #isActive = false;

  constructor() {
    declareAudioSession("playback");
    if (navigator.maxTouchPoints === 0) return;
    this.#silence = Object.assign(new Audio(URL.createObjectURL(silentWave())), { loop: true });
    // A wake lock lapses whenever the page is hidden.
    document.addEventListener("visibilitychange", () => this.setActive(this.#isActive));
  }

  /** @param {boolean} isActive First call it with true from a tap. */
  setActive(isActive) {
    this.#isActive = isActive;
    if (!this.#silence) return;
    // Both may be refused, and the music plays without them.
    if (isActive) this.#silence.play().catch(() => {});
    else this.#silence.pause();
    if (isActive && !document.hidden) {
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

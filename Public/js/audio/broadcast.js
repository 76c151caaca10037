import { t } from "../core/language.js";
import { InputSocket } from "../net/input-socket.js";

/** Chromium and Safari record WebM, and Firefox Ogg. Older Safari has only AAC in MP4. */
const TYPES = ["audio/webm;codecs=opus", "audio/ogg;codecs=opus", "audio/mp4"];
const BITS_PER_SECOND = 192_000;
const CHUNK_MS = 100;
/** The filters that browsers apply for calls ruin music. */
const UNFILTERED = {
  echoCancellation: false,
  noiseSuppression: false,
  autoGainControl: false,
  channelCount: 2,
};

/** Browsers offer their inputs only to secure origins. */
export function canCapture() {
  return Boolean(navigator.mediaDevices) && typeof MediaRecorder === "function";
}

/** @param {string} deviceId Empty for the system's default. */
export function captureInput(deviceId) {
  const device = deviceId ? { deviceId: { exact: deviceId } } : {};
  return navigator.mediaDevices.getUserMedia({ audio: { ...UNFILTERED, ...device } });
}

/** Asks for another tab. The room's own sound is never captured, as it would feed back. */
export async function captureTab() {
  const options = {
    video: { displaySurface: "browser", frameRate: 1 },
    // The shared tab falls silent, so that this device hears it once, in step with the room.
    audio: { ...UNFILTERED, suppressLocalAudioPlayback: true, restrictOwnAudio: true },
    selfBrowserSurface: "exclude",
    systemAudio: "exclude",
  };
  const stream = await navigator.mediaDevices.getDisplayMedia(options);
  if (stream.getAudioTracks().length > 0) return stream;
  for (const track of stream.getTracks()) track.stop();
  throw new Error(t("That has no sound. In Chrome or Edge, choose a tab and share its audio too."));
}

/** Sends captured sound to the room as a live source. */
export class Broadcast {
  #stream;
  #recorder;
  #socket;
  #context = new AudioContext();
  #analyser = new AnalyserNode(this.#context, { fftSize: 4096 });
  #samples = new Float32Array(this.#analyser.fftSize);
  #onEnd;
  #hasEnded = false;

  /**
   * @param {import("../client.js").TuttiClient} client
   * @param {MediaStream} stream
   * @param {(problem: string | null) => void} onEnd
   */
  constructor(client, stream, onEnd) {
    this.#stream = stream;
    this.#onEnd = onEnd;
    const sound = new MediaStream(stream.getAudioTracks());
    this.#context.createMediaStreamSource(sound).connect(this.#analyser);
    this.#recorder = new MediaRecorder(sound, {
      mimeType: TYPES.find((type) => MediaRecorder.isTypeSupported(type)),
      audioBitsPerSecond: BITS_PER_SECOND,
    });
    this.#socket = new InputSocket(client, "source", (problem) => this.#end(problem));
    this.#recorder.ondataavailable = (event) => this.#socket.send(event.data);
    // It also stops when the tab is closed or the input is unplugged.
    this.#recorder.onstop = () => this.#end(null);
    this.#socket.settled.then(() => {
      if (this.#socket.isOpen && stream.active) this.#recorder.start(CHUNK_MS);
      else this.#end(null);
    });
  }

  /** The latest peak, from 0 to 1. */
  get level() {
    this.#analyser.getFloatTimeDomainData(this.#samples);
    return this.#samples.reduce((peak, sample) => Math.max(peak, Math.abs(sample)), 0);
  }

  stop() {
    if (this.#recorder.state === "recording") this.#recorder.stop();
    else this.#end(null);
  }

  /** @param {string | null} problem */
  #end(problem) {
    if (this.#hasEnded) return;
    this.#hasEnded = true;
    for (const track of this.#stream.getTracks()) track.stop();
    this.#socket.close();
    this.#context.close();
    this.#onEnd(problem);
  }
}

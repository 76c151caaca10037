import { STREAM_RATE } from "../core/stream.js";

/** The playout resamples to these cheaply, and with nothing audible folded back. */
const USABLE_RATES = [44_100, STREAM_RATE];

/** Lockdown Mode on Apple's devices takes it away. */
export function hasWebAudio() {
  return typeof AudioContext === "function";
}

/**
 * It runs at the output's own rate where it can. At any other, Chromium puts a resampler behind the
 * page, which delays the sound by 0.5 ms unreported and makes its timestamps swing by 20 ms.
 */
export function openAudioContext() {
  // "playback" buys larger buffers: fewer dropouts and less battery. Latency is compensated anyway.
  const native = new AudioContext({ latencyHint: "playback" });
  if (USABLE_RATES.includes(native.sampleRate)) return native;
  native.close();
  return new AudioContext({ sampleRate: STREAM_RATE, latencyHint: "playback" });
}

/** The name of the system's output. Browsers give it only to a page that may use the microphone. */
export async function outputName() {
  const devices = (await navigator.mediaDevices?.enumerateDevices().catch(() => null)) ?? [];
  const [first, ...others] = devices.filter(({ kind }) => kind === "audiooutput");
  // Chromium lists an alias first, whose name may be only "Default".
  const device =
    first?.deviceId === "default" ? others.find(({ groupId }) => groupId === first.groupId) : first;
  return device?.label || null;
}

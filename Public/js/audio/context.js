import { STREAM_RATE } from "../core/stream.js";

/** The playout resamples to these rates cheaply, and without audible aliasing. */
const USABLE_RATES = [44_100, STREAM_RATE];

/** Lockdown Mode on Apple's devices removes Web Audio. */
export function hasWebAudio() {
  return typeof AudioContext === "function";
}

/**
 * Opens a context at the output's own sample rate, where that is usable. At any other rate Chromium
 * adds a resampler, which delays the sound by an unreported 0.5 ms and makes timestamps swing by 20
 * ms.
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

/** Only secure origins have one. */
export function hasMicrophone() {
  return (
    typeof navigator.mediaDevices?.getUserMedia === "function" &&
    typeof AudioWorkletNode === "function"
  );
}

/**
 * Records for as long as `during` takes.
 * @template T
 * @param {() => Promise<T>} during
 */
export async function record(during) {
  // Echo cancellation would remove this device's own chirp, and the others smear timing.
  const stream = await navigator.mediaDevices.getUserMedia({
    audio: { echoCancellation: false, noiseSuppression: false, autoGainControl: false },
  });
  const context = new AudioContext({ latencyHint: "playback" });
  try {
    await context.audioWorklet.addModule(new URL("microphone-worklet.js", import.meta.url));
    const tap = new AudioWorkletNode(context, "microphone", {
      channelCount: 1,
      channelCountMode: "explicit",
    });
    /** @type {Float32Array[]} */
    const blocks = [];
    tap.port.onmessage = (event) => blocks.push(event.data);
    // The tap puts out silence, but some browsers run only what reaches the destination.
    context.createMediaStreamSource(stream).connect(tap).connect(context.destination);
    const result = await during();
    const samples = new Float32Array(blocks.length * (blocks[0]?.length ?? 0));
    for (const [index, block] of blocks.entries()) samples.set(block, index * block.length);
    return { result, samples, sampleRate: context.sampleRate };
  } finally {
    for (const track of stream.getTracks()) track.stop();
    await context.close();
  }
}

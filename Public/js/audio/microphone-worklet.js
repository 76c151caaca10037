// Runs on the audio thread, whose globals TypeScript's DOM library does not have.
const scope = /** @type {{
  AudioWorkletProcessor: new () => { port: MessagePort },
  registerProcessor(name: string, processor: unknown): void,
}} */ (/** @type {unknown} */ (globalThis));

scope.registerProcessor(
  "microphone",
  class extends scope.AudioWorkletProcessor {
    /** @param {Float32Array[][]} inputs */
    process([[samples]]) {
      if (samples) this.port.postMessage(samples);
      return true;
    }
  },
);

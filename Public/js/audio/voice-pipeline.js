import { Pipeline } from "./pipeline.js";

/** The pipeline of talk-over. Each talk is an epoch of its own, which replaces nothing. */
export class VoicePipeline extends Pipeline {
  /**
   * @override
   * @param {import("../wire/messages.js").State} state
   */
  applyState({ voice }) {
    if (!voice) return;
    const splice = { epoch: voice.epoch, start: voice.start, seamless: true };
    this.receiver.applyState({ splice, timeline: [] });
  }
}

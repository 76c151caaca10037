import { localTime } from "../net/local-time.js";
import { AudioOutput } from "./audio-output.js";
import { OPUS_ROUTES } from "./decoders.js";
import { Pipeline } from "./pipeline.js";
import { Player } from "./player.js";
import { Recovery } from "./recovery.js";
import { SignalPlayer } from "./signal-player.js";
import { VoicePipeline } from "./voice-pipeline.js";

/** @import { OutputDelays } from "../core/output-delays.js" */
/** @import { PipelineDelegate } from "./pipeline.js" */
/** @import { PlayerDelegate } from "./player.js" */

/**
 * Builds a player on Web Audio, with one pipeline for the room's stream and one for talk-over.
 * @param {OutputDelays} delays
 * @param {PlayerDelegate & Omit<PipelineDelegate, "onAudioReady">} delegate
 * @returns {{ player: Player, pipeline: Pipeline, voice: Pipeline }}
 */
export function createPlayer(delays, { serverClock, onStateChange, onCodecsChange, onBacklog }) {
  const output = new AudioOutput();
  const pipeline = new Pipeline(
    { output, opusRoutes: OPUS_ROUTES, now: localTime },
    { onAudioReady: () => player.audioReady(), onCodecsChange, onBacklog },
  );
  const voiceOutput = { sampleRate: output.sampleRate, play: output.playVoice.bind(output) };
  const voice = new VoicePipeline(
    { output: voiceOutput, opusRoutes: OPUS_ROUTES, now: localTime },
    { onAudioReady: () => player.audioReady(), onCodecsChange, onBacklog },
  );
  /** @type {Player} */
  const player = new Player(
    {
      output,
      pipelines: [pipeline, voice],
      signals: new SignalPlayer(output),
      recovery: new Recovery(output.context),
      delays,
      now: localTime,
    },
    { serverClock, onStateChange },
  );
  return { player, pipeline, voice };
}

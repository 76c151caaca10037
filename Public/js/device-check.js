import { hasWebAudio, openAudioContext } from "./audio/context.js";
import { OPUS_ROUTES } from "./audio/decoders.js";
import { hasMicrophone } from "./audio/microphone.js";
import { ClockReader, DEFAULT_LATENCY } from "./core/clock-reader.js";
import { OutputClock } from "./core/output-clock.js";
import { localTime, sleep } from "./net/local-time.js";

/** @import { OpusRoute } from "./audio/decoders.js" */
/** @import { TuttiClient } from "./client.js" */

/**
 * Lines of the report, and a sentence for the user if something is amiss.
 * @typedef {{ facts: Record<string, unknown>, problem?: string }} Findings
 */

const CLOCK_SECONDS = 4;
const TICK = 0.01;
const DECODER_TIMEOUT = 2;

/**
 * Tests this browser's clocks and decoders. Call this from a tap. The text is made to be shared, so
 * nothing goes into it that names the room, the server, the user or their speakers.
 * @param {TuttiClient} client
 * @param {string} pageVersion
 */
export async function checkDevice(client, pageVersion) {
  const audioChecks = hasWebAudio()
    ? [await checkClock().catch(failure("Clock")), await checkDecoders().catch(failure("Decoders"))]
    : [{ facts: { "Web Audio": "missing" }, problem: "This browser has no Web Audio." }];
  /** @type {Findings[]} */
  const findings = [describeBrowser(pageVersion), ...audioChecks, describeSession(client)];
  const problems = findings.flatMap(({ problem }) => problem ?? []);
  const verdict = problems.join(" ") || "No fault was found.";
  const sections = findings.map(({ facts }) =>
    Object.entries(facts)
      .map(([name, value]) => `${name}: ${value ?? "none"}`)
      .join("\n"),
  );
  return { verdict, text: [`Tutti device check\n${verdict}`, ...sections].join("\n\n") };
}

/** @param {string} pageVersion */
function describeBrowser(pageVersion) {
  const facts = {
    Page: pageVersion,
    Browser: navigator.userAgent,
    "Secure origin": isSecureContext,
    "Touch points": navigator.maxTouchPoints,
    Microphone: hasMicrophone(),
    "Audio session": "audioSession" in navigator,
    "Wake lock": "wakeLock" in navigator,
  };
  return { facts };
}

/**
 * Opens a separate audio context, so that the check also works on a page whose sound is off.
 * @returns {Promise<Findings>}
 */
async function checkClock() {
  const context = openAudioContext();
  context.resume().catch(() => {});
  // Some browsers stop rendering when nothing is connected.
  const silence = new ConstantSourceNode(context, { offset: 0 });
  silence.connect(context.destination);
  silence.start();
  const reader = new ClockReader(context, localTime);
  const clock = new OutputClock(context.baseLatency);
  let ticks = 0;
  for (const end = localTime() + CLOCK_SECONDS; localTime() < end; ticks++) {
    await sleep(TICK);
    const reading = reader.read();
    if (reading) clock.add(reading.time, reading.heard, reading.rendered, reading.renderedAt);
  }
  // Firefox can hang if it is asked for a timestamp before the reader has learnt its latency.
  const mayAsk = context.baseLatency > 0 || reader.reportedLatency !== null;
  const timestamp = mayAsk ? context.getOutputTimestamp?.() : undefined;
  const isRunning = clock.isReady && !reader.isStalled;
  const facts = {
    State: context.state,
    "Sample rate": context.sampleRate,
    baseLatency: milliseconds(context.baseLatency),
    outputLatency: milliseconds(reader.reportedLatency),
    currentTime: context.currentTime.toFixed(4),
    contextTime: timestamp?.contextTime?.toPrecision(6),
    "Timestamp age": milliseconds(localTime() - (timestamp?.performanceTime ?? Number.NaN) / 1000),
    "Clock model": reader.model,
    "Latency allowed for": milliseconds(clock.latency + reader.addedLatency),
    Drift: `${Math.round(1e6 * (1 / clock.rate - 1))} ppm`,
    "Clock uncertainty": milliseconds(clock.uncertainty),
    "Timer interval": milliseconds(CLOCK_SECONDS / ticks),
  };
  context.close();
  if (!isRunning) return { facts, problem: "The audio clock does not run." };
  if (reader.model === "output" || reader.reportedLatency !== null) return { facts };
  const assumed = milliseconds(DEFAULT_LATENCY);
  return {
    facts,
    problem: `This browser does not report its latency, so ${assumed} is assumed. If it sounds late, tune the room.`,
  };
}

/** @returns {Promise<Findings>} */
async function checkDecoders() {
  const results = await Promise.all(OPUS_ROUTES.map(checkDecoder));
  const facts = Object.fromEntries(
    OPUS_ROUTES.map(({ name }, index) => [`Opus by ${name}`, results[index]]),
  );
  if (results.some((result) => result.startsWith("yes"))) return { facts };
  return { facts, problem: "This browser cannot decode Opus, so it takes 1.5 Mbit/s of PCM." };
}

/** @param {OpusRoute} route */
async function checkDecoder(route) {
  const answer = route.create({ onDecoded() {}, onFailure() {} }).then((decoder) => {
    if (!decoder) return "no";
    return "trimmedFrames" in decoder ? `yes, ${decoder.trimmedFrames} frames dropped` : "yes";
  });
  return Promise.race([answer, sleep(DECODER_TIMEOUT).then(() => "no answer")]);
}

/**
 * @param {TuttiClient} client
 * @returns {Findings}
 */
function describeSession({ connection, stats, player, pipeline, delays }) {
  const facts = {
    Socket: connection.status,
    Refusal: connection.refusal?.code,
    "Round trip": milliseconds(stats.roundTrip),
    Player: player?.output.context.state,
    Codec: stats.codec,
    Decoder: pipeline?.decoders.route,
    Buffer: `${stats.buffer.toFixed(1)} s`,
    Delay: milliseconds(delays.delay),
    "Estimated error": milliseconds(stats.error),
    Jumps: pipeline?.playout.jumps,
  };
  if (connection.status === "connected") return { facts };
  return { facts, problem: "The WebSocket is not connected." };
}

/** @param {string} part */
function failure(part) {
  return (/** @type {Error} */ error) => ({
    facts: { [part]: error.name },
    problem: `The test of the ${part.toLowerCase()} failed.`,
  });
}

/** @param {number | null | undefined} seconds */
function milliseconds(seconds) {
  return Number.isFinite(seconds) ? `${(1000 * Number(seconds)).toFixed(1)} ms` : null;
}

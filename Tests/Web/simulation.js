// One device on a bad network with bad clocks, running the real core faster than real time.
import { NO_DELAYS, OutputDelays } from "../../Public/js/core/output-delays.js";
import { Playout } from "../../Public/js/core/playout.js";
import { Receiver } from "../../Public/js/core/receiver.js";
import { ServerClock } from "../../Public/js/core/server-clock.js";
import { Synchroniser } from "../../Public/js/core/synchroniser.js";
import { ENGINES } from "./engines.js";

const RATE = 48_000;
const TICK = 0.01;
const SECOND_OF_AUDIO = [new Float32Array(RATE), new Float32Array(RATE)];
const UNUSED_SAMPLES = new Float32Array(480);

export function seededRandom(seed) {
  let state = seed * 7919 + 1;
  return () => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return (state + 0.5) / 2 ** 32;
  };
}

/** Seconds on a clock that is `ppm` fast and wanders by `wander` ppm over some ten minutes. */
function crystal(origin, ppm, wander, phase) {
  return (time) =>
    origin + time * (1 + ppm / 1e6) + (wander / 1e6) * 100 * Math.sin(time / 100 + phase);
}

export class Simulation {
  /** True time. */
  time = 0;
  /** True errors in seconds, every 100 ms. NaN is silence. */
  errors = [];
  /** The output's true latency, and by how much its report is wrong, at a true time. */
  latency = () => 0.09;
  misreport = () => 0;
  /** The page runs nothing before this time, and its timers fire no more often than this. */
  stalledUntil = 0;
  timerInterval = TICK;
  /** The chance, each second, of a stall of up to 1 s. */
  stallChance = 0.01;
  clock = new ServerClock();
  receiver = new Receiver();
  /** What the page has stored, and the last delay that it has sent to the server. */
  saved = null;
  serverDelay = null;
  #burstFrames;
  #readingNoise = 0;
  #voices = [];
  #inbox = [];
  #serverOrigin = 5;
  #sentUntil = null;
  #ticks = 0;
  #due = { timer: 0, probe: 0, audio: 0, schedule: 0 };

  constructor({
    seed,
    audioPpm,
    engine = ENGINES["Chromium behind a resampler"],
    saved = NO_DELAYS,
  }) {
    this.#burstFrames = engine.burstFrames;
    this.random = seededRandom(seed);
    const local = crystal(77, 30, 5, seed);
    // Rounded down to 1 ms, as Firefox and Safari do.
    this.localTime = (time) => Math.floor(1000 * local(time)) / 1000;
    this.audioTime = crystal(0, audioPpm, 20, 2 * seed);
    const simulation = this;
    const burst = engine.burstFrames / RATE;
    const card = {
      burst,
      noise: () => this.#readingNoise,
      time: () => this.time,
      localTimeAgo: (seconds) => this.localTime(this.time - seconds),
      rendered: () => this.#renderedFrames / RATE,
      sinceBurst: () => this.audioTime(this.time) - (this.#renderedFrames / RATE - burst),
      heard: () => this.#heardTime,
      latency: () => this.latency(this.time),
      misreport: () => this.misreport(this.time),
    };
    const output = {
      sampleRate: RATE,
      context: engine.create(card),
      get earliestFrame() {
        return simulation.#renderedFrames + 2048;
      },
      play: (start, { position, step, count }) => {
        const voice = { start, end: start + count, position, step };
        this.#voices.push(voice);
        return { stop: (frame) => Object.assign(voice, { end: Math.min(voice.end, frame) }) };
      },
    };
    // Only where each block reads from matters here, so the samples are not worked out.
    const locate = (_, position, step, count) =>
      Object.assign([UNUSED_SAMPLES, UNUSED_SAMPLES], { position, step, count });
    this.delays = new OutputDelays({
      load: () => this.saved ?? saved,
      save: (state) => Object.assign(this, { saved: structuredClone(state) }),
      send: (delay) => {
        this.serverDelay = delay;
        this.#deliver(this.time, () => this.delays.applyServerDelay(delay));
      },
    });
    this.playout = new Playout(this.receiver.stream, output, locate);
    this.sync = new Synchroniser(output, [this.playout], this.delays, () =>
      this.localTime(this.time),
    );
  }

  get jumps() {
    return this.playout.jumps;
  }

  restartServer() {
    this.#serverOrigin = 0.3 - this.time;
    this.#sentUntil = null;
    this.#inbox = [];
    this.clock = new ServerClock();
    this.receiver.reset();
    this.playout.realign();
  }

  /** Returns the errors of that stretch, in milliseconds. */
  run(seconds) {
    this.errors = [];
    for (const end = this.#ticks + Math.round(seconds / TICK); this.#ticks < end; this.#ticks++) {
      this.time = (this.#ticks + 0.3 * this.random()) * TICK;
      if (this.time >= this.#due.audio) this.#sendAudio();
      if (this.random() < this.stallChance * TICK)
        this.stalledUntil = Math.max(this.stalledUntil, this.time + this.random());
      if (this.time >= this.stalledUntil) this.#runPage();
      if (this.#ticks % 10 === 0) this.#listen();
    }
    return this.errors.map((error) => Math.abs(1000 * error));
  }

  get #renderedFrames() {
    return Math.ceil((this.audioTime(this.time) * RATE) / this.#burstFrames) * this.#burstFrames;
  }

  get #heardTime() {
    return this.audioTime(this.time) - this.latency(this.time);
  }

  /** 15 ms, some jitter, and one time in twenty a long tail. */
  #trip() {
    const tail = this.random() < 0.05 ? Math.min(0.02 / this.random(), 1.5) : 0;
    return 0.015 - 0.004 * Math.log(this.random()) + tail;
  }

  #deliver(sent, action) {
    // TCP keeps the order.
    this.#inbox.push({
      arrives: Math.max(sent + this.#trip(), this.#inbox.at(-1)?.arrives ?? 0),
      action,
    });
  }

  #sendAudio() {
    this.#due.audio = this.time + 0.25;
    const now = this.time + this.#serverOrigin;
    while ((this.#sentUntil ?? now) < now + 6.2) {
      const message = { epoch: 1, restarts: this.#sentUntil === null, skippedFrames: 0 };
      message.start = this.#sentUntil ?? Math.ceil(now * 50) / 50;
      this.#sentUntil = message.start + 1;
      this.#deliver(this.time, () => {
        this.receiver.applyState({
          splice: { epoch: 1, start: 0, seamless: false },
          timeline: [],
        });
        this.receiver.accept(message, SECOND_OF_AUDIO);
        this.sync.schedule(this.clock);
      });
    }
  }

  #runPage() {
    while (this.#inbox[0]?.arrives <= this.time) {
      const { arrives, action } = this.#inbox.shift();
      action(this.localTime(Math.max(arrives, this.stalledUntil)));
    }
    if (this.time < this.#due.timer) return;
    this.#due.timer =
      this.time + Math.max(this.timerInterval, this.sync.readingInterval) - TICK / 2;
    this.#readingNoise = 0.002 * (this.random() - 0.5);
    this.sync.readClock();
    if (this.time >= this.#due.schedule) {
      this.#due.schedule = this.time + 0.045;
      this.sync.schedule(this.clock);
    }
    if (this.time >= this.#due.probe) {
      this.#due.probe = this.time + this.clock.probeInterval;
      const [sent, reached] = [this.localTime(this.time), this.time + this.#trip()];
      const stamp = reached + this.#serverOrigin;
      this.#deliver(reached, (arrived) =>
        this.clock.add({ sent, received: stamp, replied: stamp }, arrived),
      );
    }
  }

  #listen() {
    const frame = this.#heardTime * RATE;
    this.#voices = this.#voices.filter(
      (voice) => voice.end > frame - RATE && voice.end > voice.start,
    );
    const voice = this.#voices.find(({ start, end }) => start <= frame && frame < end);
    const heard = voice ? (voice.position + (frame - voice.start) * voice.step) / RATE : Number.NaN;
    this.errors.push(heard - (this.time + this.#serverOrigin));
  }
}

import { hasWebAudio } from "./audio/context.js";
import { createPlayer } from "./audio/create-player.js";
import { Previews } from "./audio/previews.js";
import { byCode, errorText } from "./core/language.js";
import { streamOf } from "./core/lead.js";
import { OutputDelays } from "./core/output-delays.js";
import { Party } from "./core/party.js";
import { AnswerTimer } from "./core/quiz.js";
import { rightsOf } from "./core/rights.js";
import { STREAM_RATE } from "./core/stream.js";
import { momentAt } from "./core/timeline.js";
import { ChangeEvent, changedTopics, isSameJson } from "./core/topics.js";
import { Api } from "./net/api.js";
import { Connection } from "./net/connection.js";
import { DeviceStore } from "./net/device-store.js";
import { localTime, sleep } from "./net/local-time.js";
import { parseRoomLink, socketAddress } from "./net/room-link.js";
import { loadDelays, saveDelays } from "./net/saved-delays.js";
import { Throttle } from "./net/throttle.js";

/** @import { Pipeline } from "./audio/pipeline.js" */
/** @import { Player } from "./audio/player.js" */
/** @import { Topic } from "./core/topics.js" */
/** @import { AudioMessage } from "./wire/audio-message.js" */
/** @import { Intent, Member, Members, OwnScore, ServerMessage, State, Welcome } from "./wire/messages.js" */

/** This device reports its latency again when that has changed by this many seconds. */
const REPORT_STEP = 0.01;
const VOLUME_MS = 300;
/**
 * Finding an Opus decoder takes milliseconds. After this many seconds, the client starts with PCM.
 */
const DETECTION_TIMEOUT = 2;

/**
 * A member of one room, with no page attached. It fires three events:
 * - "change", when anything that a page could show has changed. `subscribe` narrows that to topics.
 * - "notice", with a sentence for the user in `detail`.
 * - "action", with who paused, sought or skipped in `detail`.
 */
export class TuttiClient extends EventTarget {
  /** @type {Welcome | null} */
  welcome = null;
  /**
   * This device, as a member of the room.
   * @type {Member | null}
   */
  me = null;
  /** @type {State | null} */
  state = null;
  /** @type {Members | null} */
  members = null;
  party = new Party();
  /**
   * This device's score in the room's quiz. Null until the device plays in it.
   * @type {OwnScore | null}
   */
  score = null;
  /** @type {Connection} */
  connection;
  store;
  /** The HTTP routes, as this device. */
  api;
  /**
   * The HTTP routes, with the link's key. Admin routes need this, as they refuse any device token.
   */
  keyApi;
  /** The room's route, such as "api/rooms/ID". */
  roomPath;
  /** The key from the link. */
  key;
  /** The delay of each of this device's outputs. */
  delays;
  /**
   * Null for a member without audio, and in a browser without Web Audio.
   * @type {Player | null}
   */
  player = null;
  /**
   * The room's stream, as `player` plays it.
   * @type {Pipeline | null}
   */
  pipeline = null;
  /** @type {Previews | null} */
  previews = null;
  /** @type {Pipeline | null} */
  #voice = null;
  /** @type {number | null} */
  #reportedLatency = null;
  #volume = 1;
  #volumeThrottle = new Throttle(VOLUME_MS, (/** @type {number} */ volume) =>
    this.send({ type: "configure", volume }),
  );
  #publishedRights = rightsOf(null, null);
  #isListening = true;
  /** A speaker's latest welcome was to another room, where its hello's resume point is wrong. */
  #hasChangedRooms = false;
  #watching = { spectator: false, display: false };
  #answerTimer = new AnswerTimer();
  #name;

  /**
   * @param {string | URL} link A room's link, with its key.
   * @param {{ audio?: boolean, name?: string, store?: DeviceStore, speaker?: string }} [options]
   *   `speaker` is the secret of a speaker, which plays whichever room the admin gives it. The link
   *   then needs no real room and no key.
   */
  constructor(link, { audio = true, name, store, speaker } = {}) {
    super();
    const { server, roomPath, socket, key } = parseRoomLink(link);
    this.roomPath = roomPath;
    this.api = new Api(server, () => this.welcome?.token ?? key);
    this.key = key;
    this.keyApi = new Api(server, () => key);
    this.#name = name;
    this.store = store ?? new DeviceStore(server);
    this.delays = new OutputDelays({
      load: () => loadDelays(this.store),
      save: (saved) => saveDelays(this.store, saved),
      send: (delay) => this.send({ type: "configure", delay }),
    });
    this.connection = new Connection(speaker ? socketAddress(server, "api/speaker") : socket, {
      hello: () => ({
        speaker,
        key: this.key,
        token: this.store.get("token"),
        reconnect: this.welcome !== null,
        name: this.#name ?? this.store.get("name"),
        ...this.#watching,
        settings: this.#rememberedSettings(),
        ...this.#audioRequest(),
      }),
      lead: () => this.stream.lead,
      onMessage: (message) => this.#receive(message),
      onAudio: (message) => this.#receiveAudio(message),
      onStall: () => this.pipeline?.linkStalled(),
      onStatus: () => this.#statusChanged(),
    });
    if (audio && hasWebAudio()) this.#setUpAudio();
  }

  get rights() {
    return rightsOf(this.me, this.state);
  }

  get canControl() {
    return this.rights.canControl;
  }

  get canUpload() {
    return this.rights.canUpload;
  }

  /** False for a remote control, which takes no audio. */
  get isListening() {
    return this.#isListening && this.player !== null;
  }

  /** The browser wants a tap before it plays sound. Call `allowSound` from one. */
  get needsTap() {
    return this.#isListening && this.player?.isStopped === true;
  }

  get volume() {
    return this.#volume;
  }

  /** Music is coming out of this device. */
  get isAudible() {
    const isReplacedBySignal = this.signal !== null && this.signal.sound !== "identify";
    return (
      this.player?.isSounding === true &&
      this.#isListening &&
      !this.isMuted &&
      !isReplacedBySignal &&
      !this.previews?.isMutingRoom &&
      this.moment?.playing === true
    );
  }

  get isMuted() {
    return this.#volume === 0 || this.state?.options.volume === 0;
  }

  get serverTime() {
    const { clock } = this.connection;
    return clock.isReady ? clock.serverTime(localTime()) : (this.state?.at ?? 0);
  }

  /** The track and position that are being heard, or null before the first state. */
  get moment() {
    return this.state && momentAt(this.state, this.serverTime);
  }

  /** The stream's lead, and whether its source is behind. */
  get stream() {
    return streamOf(this.state);
  }

  /** The room's test sound, while it lasts. */
  get signal() {
    const signal = this.state?.signal;
    return signal && this.serverTime < signal.first + signal.count * signal.period ? signal : null;
  }

  /** Times are in seconds. `error` leaves out latency that is hidden from the browser. */
  get stats() {
    const { clock } = this.connection;
    const { player, pipeline } = this;
    const isKnown = pipeline && player?.isSounding;
    return {
      roundTrip: clock.isReady ? clock.roundTrip : null,
      error: isKnown
        ? Math.hypot(clock.uncertainty, player.sync.outputClock.uncertainty, pipeline.playout.error)
        : null,
      buffer: Math.max((pipeline?.receiver.stream.end ?? 0) / STREAM_RATE - this.serverTime, 0),
      codec: pipeline?.codec ?? null,
    };
  }

  /**
   * Calls `listener` once for each change that touches any of `topics`.
   * @param {Topic[]} topics
   * @param {() => void} listener
   * @returns {() => void} Ends the subscription.
   */
  subscribe(topics, listener) {
    const filter = (/** @type {Event} */ event) => {
      if (event instanceof ChangeEvent && event.topics.some((topic) => topics.includes(topic)))
        listener();
    };
    this.addEventListener("change", filter);
    return () => this.removeEventListener("change", filter);
  }

  async connect() {
    const detection = this.pipeline?.decoders.detect().then(() => this.#requestAudio());
    this.#voice?.decoders.detect();
    await Promise.race([detection, sleep(DETECTION_TIMEOUT)]);
    if (this.connection.status !== "closed") this.connection.open();
  }

  async close() {
    this.connection.close();
    await this.player?.close();
  }

  async allowSound() {
    await this.player?.start();
  }

  /** @param {number} volume From 0 to 1, as a slider has it. Only this device changes. */
  setVolume(volume) {
    this.#applyVolume(volume);
    this.#volumeThrottle.push(volume);
    this.#publish(["sound"]);
  }

  /** @param {boolean} isListening */
  setListening(isListening) {
    if (isListening === this.#isListening) return;
    this.#isListening = isListening;
    this.player?.reset();
    if (this.state) this.player?.applyState(this.state);
    this.#requestAudio();
    this.#publish(["sound"]);
  }

  /**
   * @param {boolean} isSpectator A quiz does not wait for a spectator's answer.
   * @param {boolean} [isDisplay] A TV display is no person. It neither plays nor votes.
   */
  setSpectating(isSpectator, isDisplay = false) {
    const watching = { spectator: isSpectator, display: isDisplay };
    if (isSameJson(watching, this.#watching)) return;
    this.#watching = watching;
    this.connection.send({ type: "spectate", ...watching });
  }

  /** @param {number} choice An index into the quiz's choices. */
  answer(choice) {
    const quiz = this.state?.quiz;
    const after = quiz ? this.#answerTimer.elapsed(quiz, this.serverTime) : 0;
    return this.send({ type: "answer", choice, question: quiz?.question, after });
  }

  /** @param {string} name */
  rename(name) {
    this.#name = name;
    this.store.set("name", name);
    this.connection.send({ type: "rename", name });
  }

  /**
   * Resolves once the intent has been applied, superseded or refused.
   * @param {Intent} intent
   */
  send(intent) {
    return this.connection.submit(intent);
  }

  #setUpAudio() {
    const { player, pipeline, voice } = createPlayer(this.delays, {
      serverClock: () => this.connection.clock,
      onStateChange: () => this.#publish(["sound"]),
      onBacklog: () => this.connection.restart(),
      onCodecsChange: () => this.#requestAudio(),
    });
    this.player = player;
    this.pipeline = pipeline;
    this.#voice = voice;
    this.previews = new Previews(player.output, this.api, () => this.#publish(["sound"]));
  }

  #requestAudio() {
    this.connection.send({ type: "listen", ...this.#audioRequest() });
  }

  #audioRequest() {
    const point = this.pipeline?.receiver.resumePoint;
    return {
      codecs: this.#isListening ? (this.pipeline?.codecs ?? []) : [],
      resume: point ? { clock: this.connection.clockId, ...point } : null,
    };
  }

  #statusChanged() {
    const { status } = this.connection;
    if (status === "refused") this.player?.reset();
    // A decoder may have been found, or have failed, between the hello and the welcome.
    const wantedCodec = this.#audioRequest().codecs[0] ?? null;
    if (this.welcome?.codec !== wantedCodec || this.#hasChangedRooms) this.#requestAudio();
    // A welcome brings this member and its volume.
    this.#publish(status === "connected" ? ["connection", "me", "sound"] : ["connection"]);
  }

  /** @param {AudioMessage} message */
  #receiveAudio(message) {
    if (!this.#isListening) return;
    const { clock, isClockConfirmed } = this.connection;
    if (!message.isVoice) return this.pipeline?.receive(message, isClockConfirmed ? clock : null);
    // Hearing one's own voice a moment late makes it hard to speak.
    const isOwn = this.state?.voice?.by.id === this.me?.id && !this.state?.voice?.announcement;
    if (!isOwn) this.#voice?.receive(message, null);
  }

  /** @param {ServerMessage} message */
  #receive(message) {
    switch (message.type) {
      case "welcome":
        this.#applyWelcome(message);
        break;
      case "you":
        this.#applyMember(message.member);
        this.#publish(["me", "sound"]);
        break;
      case "state":
        this.#applyState(message);
        break;
      case "tally":
      case "queue":
      case "requests":
      case "votes":
      case "chat":
        this.party.receive(message);
        this.#publish([message.type]);
        break;
      case "score":
        this.score = message.score;
        this.#publish(["quiz"]);
        break;
      case "members":
        this.members = message;
        this.#publish(["members"]);
        break;
      case "time":
        this.#reportLatency();
        this.#publish(["clock"]);
        break;
      case "notice":
        this.notify(byCode("notice", message.code, message.message, { title: message.title }));
        break;
      case "error":
      case "result":
        if (message.error && this.connection.status === "connected")
          this.notify(errorText(message.error));
        break;
    }
  }

  /** @param {Welcome} welcome */
  #applyWelcome(welcome) {
    const before = this.welcome ?? welcome;
    this.#hasChangedRooms = before.room?.id !== welcome.room?.id;
    if (before.clock !== welcome.clock || this.#hasChangedRooms) this.player?.reset();
    if (this.#hasChangedRooms) this.state = null;
    this.welcome = welcome;
    this.#reportedLatency = null;
    if (welcome.token) this.store.set("token", welcome.token);
    this.#applyMember(welcome.member);
  }

  /** @param {State} state */
  #applyState(state) {
    const before = this.state;
    this.state = state;
    this.player?.applyState(state);
    this.#answerTimer.update(state.quiz, this.serverTime);
    if (!state.quiz) this.score = null;
    this.#publish(changedTopics(before, state));
    const isNewAction = before !== null && state.action?.serial !== before.action?.serial;
    if (isNewAction && state.action)
      this.dispatchEvent(new CustomEvent("action", { detail: state.action }));
  }

  /** @param {Member} member */
  #applyMember(member) {
    this.me = member;
    this.delays.applyServerDelay(member.delay);
    this.store.set("delay", String(member.delay));
    this.store.set("channel", member.channel);
    this.player?.applyMember(member);
    if (!this.#volumeThrottle.isBusy) this.#applyVolume(member.volume);
  }

  /** @param {number} volume */
  #applyVolume(volume) {
    if (volume !== this.#volume) this.player?.output.setGain(volume ** 2);
    this.#volume = volume;
  }

  /** The settings to restore on a server that has forgotten this device's token. */
  #rememberedSettings() {
    return { delay: Number(this.store.get("delay")) || 0, channel: this.store.get("channel") };
  }

  /** The server uses these reports to place a seek as early as all listeners can play it. */
  #reportLatency() {
    if (!this.player?.sync.outputClock.isReady) return;
    const roundTrip = this.connection.clock.roundTrip;
    const outputLatency = this.player.responseTime;
    const total = roundTrip / 2 + outputLatency;
    if (this.#reportedLatency !== null && Math.abs(total - this.#reportedLatency) < REPORT_STEP)
      return;
    this.#reportedLatency = total;
    this.connection.send({ type: "report", roundTrip, outputLatency });
  }

  /** @param {Topic[]} topics "rights" is added here, because several messages can change them. */
  #publish(topics) {
    const { rights } = this;
    const hasNewRights = !isSameJson(rights, this.#publishedRights);
    this.#publishedRights = rights;
    this.dispatchEvent(new ChangeEvent(hasNewRights ? [...topics, "rights"] : topics));
  }

  /** Shows an error as a notice. It is bound, so that it can be passed to a promise's `catch`. */
  reportError = (/** @type {unknown} */ error) => this.notify(/** @type {Error} */ (error).message);

  /** @param {string} sentence */
  notify(sentence) {
    this.dispatchEvent(new CustomEvent("notice", { detail: sentence }));
  }
}

import { Player } from "./audio/player.js";
import { momentAt } from "./core/timeline.js";
import { Connection } from "./net/connection.js";
import { DeviceStore } from "./net/device-store.js";
import { localTime } from "./net/local-time.js";
import { parseRoomLink } from "./net/room-link.js";

/** @import { Intent, Members, ServerMessage, State, Welcome } from "./wire/messages.js" */

/** The server hears of a change in this device's delays of at least this many seconds. */
const REPORT_STEP = 0.01;

/**
 * A member of one room, with no page attached. It fires "change" when anything it shows has
 * changed, and "notice" with a sentence in `detail`.
 */
export class TuttiClient extends EventTarget {
  /** @type {Welcome | null} */
  welcome = null;
  /** @type {State | null} */
  state = null;
  /** @type {Members | null} */
  members = null;
  /** @type {Connection} */
  connection;
  store;
  /**
   * Null for a member without audio.
   * @type {Player | null}
   */
  player;
  /** @type {number | null} */
  #reported = null;
  #key;
  #name;

  /**
   * @param {string | URL} link A room's link, with its key.
   * @param {{ audio?: boolean, name?: string }} [options]
   */
  constructor(link, { audio = true, name } = {}) {
    super();
    const { server, socket, key } = parseRoomLink(link);
    this.#key = key;
    this.#name = name;
    this.store = new DeviceStore(server);
    this.connection = new Connection(socket, {
      hello: () => ({
        key: this.#key,
        token: this.store.get("token"),
        name: this.#name ?? this.store.get("name"),
        ...this.#audioRequest(),
      }),
      onMessage: (message) => this.#receive(message),
      onAudio: (message) => this.player?.decoders.decode(message),
      onStatus: () => this.#changed(),
    });
    this.player = audio
      ? new Player({
          serverClock: () => this.connection.clock,
          onStateChange: () => this.#changed(),
          onCodecsChange: () => this.connection.send({ type: "listen", ...this.#audioRequest() }),
        })
      : null;
  }

  get canControl() {
    return this.welcome !== null && this.welcome.member.role !== "listener";
  }

  /** The browser wants a tap before it plays sound. Call `allowSound` from one. */
  get needsTap() {
    return this.player?.speaker.isRunning === false;
  }

  /** The track and position that are being heard, or null before the first state. */
  get moment() {
    const { clock } = this.connection;
    return (
      this.state &&
      momentAt(this.state, clock.isReady ? clock.serverTime(localTime()) : this.state.at)
    );
  }

  async connect() {
    await this.player?.decoders.detect();
    if (this.connection.status !== "closed") this.connection.open();
  }

  async close() {
    this.connection.close();
    await this.player?.close();
  }

  async allowSound() {
    await this.player?.speaker.context.resume();
  }

  /** @param {number} volume From 0 to 1, as a slider has it. Only this device changes. */
  setVolume(volume) {
    this.player?.speaker.setGain(volume ** 2);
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

  #audioRequest() {
    const point = this.player?.sync.receiver.resumePoint;
    return {
      codecs: this.player?.decoders.codecs ?? [],
      resume: point ? { clock: this.connection.clockName, ...point } : null,
    };
  }

  /** @param {ServerMessage} message */
  #receive(message) {
    switch (message.type) {
      case "welcome":
        if (this.welcome && this.welcome.clock !== message.clock) this.player?.serverChanged();
        this.welcome = message;
        this.#reported = null;
        this.store.set("token", message.token);
        break;
      case "state":
        this.state = message;
        this.player?.announce(message.splice);
        this.#changed();
        break;
      case "members":
        this.members = message;
        this.#changed();
        break;
      case "time":
        this.#reportDelays();
        break;
      case "notice":
        this.#notify(message.message);
        break;
      case "error":
      case "result":
        if (message.error && this.connection.status === "connected")
          this.#notify(message.error.message);
        break;
    }
  }

  /** The server places seeks as early as its listeners can make them. */
  #reportDelays() {
    if (!this.player?.sync.outputClock.isReady) return;
    const [roundTrip, outputLatency] = [this.connection.clock.roundTrip, this.player.responseTime];
    const total = roundTrip / 2 + outputLatency;
    if (this.#reported !== null && Math.abs(total - this.#reported) < REPORT_STEP) return;
    this.#reported = total;
    this.connection.send({ type: "report", roundTrip, outputLatency });
  }

  #changed() {
    this.dispatchEvent(new Event("change"));
  }

  /** @param {string} sentence */
  #notify(sentence) {
    this.dispatchEvent(new CustomEvent("notice", { detail: sentence }));
  }
}

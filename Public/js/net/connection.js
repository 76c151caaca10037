import { retryDelay } from "../core/backoff.js";
import { IntentOutbox } from "../core/intent-outbox.js";
import { ServerClock } from "../core/server-clock.js";
import { parseAudioMessage } from "../wire/audio-message.js";
import { CLOSING_REFUSALS, FINAL_REFUSALS, PROTOCOL } from "../wire/messages.js";
import { localTime } from "./local-time.js";

/** @import { AudioMessage } from "../wire/audio-message.js" */
/** @import { Intent, Refusal, ServerMessage } from "../wire/messages.js" */

/** A socket counts as dead if it is silent for this many seconds while an answer is due. */
const RESPONSE_TIMEOUT = 4;
/**
 * A socket that is slow to open gets twice as long at each try, up to this. A busy browser or a poor
 * link may need more than `RESPONSE_TIMEOUT` every time, and Firefox holds a socket back after
 * failures.
 */
const MAX_OPEN_TIMEOUT = 16;
const INTENT_RETRY_MS = 20;

/**
 * @typedef {"connecting" | "connected" | "reconnecting" | "refused" | "closed"} Status
 *
 * @typedef {object} ConnectionDelegate
 * @property {() => object} hello The hello's fields, asked for at each connect.
 * @property {() => number} lead The stream's, in seconds. It sets how soon to reconnect.
 * @property {(message: ServerMessage) => void} onMessage
 * @property {(message: AudioMessage) => void} onAudio
 * @property {() => void} onStatus
 * @property {() => void} onStall The socket has gone quiet, and is about to be replaced.
 */

/** A room's socket: it reconnects, follows the server's clock and delivers intents once. */
export class Connection {
  /** @type {Status} */
  status = "connecting";
  /**
   * Why the server last turned this client away.
   * @type {Refusal | null}
   */
  refusal = null;
  clock = new ServerClock();
  /** Identifies the run of the server that `clock` follows. */
  clockId = "";
  /** A probe has been answered on this socket. Until then, either end may have been asleep. */
  isClockConfirmed = false;
  /** Local time at which the connection was last lost. */
  lostAt = localTime();

  /** @type {WebSocket | null} */
  #socket = null;
  #intents = new IntentOutbox(Math.random().toString(36).slice(2));
  /** @type {number | null} */
  #waitingSince = null;
  /** Times the next probe while there is a socket, and the next attempt while there is none. */
  #timer = 0;
  #intentTimer = 0;
  #lastProbe = 0;
  #hasOpened = false;
  #openTimeout = RESPONSE_TIMEOUT;
  #url;
  #delegate;

  /**
   * @param {string | URL} url
   * @param {ConnectionDelegate} delegate
   */
  constructor(url, delegate) {
    this.#url = url;
    this.#delegate = delegate;
  }

  open() {
    this.#closeSocket();
    this.#hasOpened = true;
    this.isClockConfirmed = false;
    let socket;
    try {
      socket = new WebSocket(this.#url);
    } catch {
      // A browser that forbids the socket throws here, and fires no event.
      this.#retry();
      return;
    }
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      socket.send(JSON.stringify({ type: "hello", protocol: PROTOCOL, ...this.#delegate.hello() }));
    };
    socket.onmessage = (event) => this.#receive(event.data, localTime());
    socket.onclose = () => this.#retry();
    this.#socket = socket;
    this.#lastProbe = localTime();
    this.#waitingSince = this.#lastProbe;
    this.#setTimer(1, () => this.#probe());
  }

  close() {
    this.#closeSocket();
    this.#setStatus("closed");
  }

  /** Opens a new socket, which is the only way to drop messages that are already in transit. */
  restart() {
    if (this.status !== "connected") return;
    this.#retry();
    this.open();
  }

  /** Skips the rest of a wait between attempts, for when the network may be back. */
  retryNow() {
    const isSlow = localTime() - (this.#waitingSince ?? Infinity) > RESPONSE_TIMEOUT;
    const isWaiting = this.#hasOpened && (!this.#socket || isSlow);
    if (isWaiting && ["connecting", "reconnecting"].includes(this.status)) this.open();
  }

  /**
   * Sends a message, or drops it if there is no connection.
   * @param {object} message
   */
  send(message) {
    if (this.status === "connected") this.#socket?.send(JSON.stringify(message));
  }

  /** @param {Intent} intent */
  submit(intent) {
    const result = this.#intents.add(intent, localTime());
    this.#sendIntents();
    return result;
  }

  /**
   * @param {string | ArrayBuffer} data
   * @param {number} arrived
   */
  #receive(data, arrived) {
    this.#waitingSince = null;
    if (typeof data !== "string") {
      const audio = parseAudioMessage(data);
      if (audio) this.#delegate.onAudio(audio);
      return;
    }
    /** @type {ServerMessage} */
    const message = JSON.parse(data);
    if (message.type === "time") {
      this.clock.add(message, arrived);
      this.isClockConfirmed = true;
    }
    // A hidden tab's timers can be a minute late, but its messages are not.
    if (this.status === "connected" && arrived - this.#lastProbe > RESPONSE_TIMEOUT) this.#probe();
    if (message.type === "result") this.#intents.settle(message);
    if (message.type === "error") {
      const endsSocket =
        this.status !== "connected" || CLOSING_REFUSALS.includes(message.error.code);
      if (endsSocket) this.refusal = message.error;
    }
    if (message.type === "welcome" && message.clock !== this.clockId) {
      this.clock = new ServerClock();
      this.clockId = message.clock;
      this.#intents.serverRestarted();
    }
    this.#delegate.onMessage(message);
    if (message.type === "welcome") {
      this.refusal = null;
      this.#openTimeout = RESPONSE_TIMEOUT;
      this.#setStatus("connected");
      this.#probe();
    }
  }

  #probe() {
    const now = localTime();
    // After a freeze, the answer may be waiting right behind this timer.
    if (now - this.#lastProbe > RESPONSE_TIMEOUT) this.#waitingSince = null;
    const isConnected = this.status === "connected";
    const waited = now - (this.#waitingSince ?? now);
    if (waited > (isConnected ? RESPONSE_TIMEOUT : this.#openTimeout)) {
      if (isConnected) this.#delegate.onStall();
      else this.#openTimeout = Math.min(2 * this.#openTimeout, MAX_OPEN_TIMEOUT);
      this.#retry();
      return;
    }
    this.#waitingSince ??= now;
    this.#lastProbe = now;
    this.send({ type: "time", sent: now });
    this.#setTimer(isConnected ? this.clock.probeInterval : 1, () => this.#probe());
  }

  #sendIntents() {
    clearTimeout(this.#intentTimer);
    if (this.status === "refused" || this.status === "closed") this.#intents.expire(Infinity);
    if (this.status !== "connected") return;
    for (const message of this.#intents.takeDue(localTime())) this.send(message);
    if (this.#intents.hasUnsent)
      this.#intentTimer = setTimeout(() => this.#sendIntents(), INTENT_RETRY_MS);
  }

  #retry() {
    this.#closeSocket();
    if (FINAL_REFUSALS.includes(this.refusal?.code ?? "")) {
      this.#setStatus("refused");
      return;
    }
    if (this.status === "connected") this.lostAt = localTime();
    this.#intents.resendAll();
    this.#intents.expire(localTime());
    const delay = retryDelay(localTime() - this.lostAt, this.#delegate.lead(), Math.random());
    this.#setTimer(delay + (this.refusal?.retryAfter ?? 0), () => this.open());
    this.#setStatus(this.status === "connecting" ? "connecting" : "reconnecting");
  }

  #closeSocket() {
    clearTimeout(this.#timer);
    if (!this.#socket) return;
    this.#socket.onopen = null;
    this.#socket.onmessage = null;
    this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = null;
  }

  /**
   * @param {number} seconds
   * @param {() => void} action
   */
  #setTimer(seconds, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, 1000 * seconds);
  }

  /** @param {Status} status */
  #setStatus(status) {
    this.status = status;
    this.#sendIntents();
    this.#delegate.onStatus();
  }
}

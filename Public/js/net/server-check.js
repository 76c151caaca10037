import { localTime } from "./local-time.js";

/** The first interval between checks, and the time limit for each, in seconds. */
const INTERVAL = 2;
/** After an outage the server answers before the socket is tried again, so one answer is no proof. */
const ANSWERS_NEEDED = 2;
/** The interval doubles with each check up to this many seconds, as a whole room may be checking. */
const MAX_INTERVAL = 30;

/** Finds out whether the server answers over HTTP while its socket is down. */
export class ServerCheck {
  #answers = 0;
  #checks = 0;
  #nextCheck = 0;
  #api;

  /** @param {import("./api.js").Api} api */
  constructor(api) {
    this.#api = api;
  }

  get isReachable() {
    return this.#answers >= ANSWERS_NEEDED;
  }

  /** Asks the server if a check is due. Call this often during an outage. */
  async poll() {
    if (localTime() < this.#nextCheck) return;
    this.#nextCheck = Infinity;
    const timeout = new AbortController();
    const timer = setTimeout(() => timeout.abort(), 1000 * INTERVAL);
    const response = await fetch(this.#api.url("healthz"), {
      cache: "no-store",
      signal: timeout.signal,
    }).catch(() => null);
    clearTimeout(timer);
    this.#answers = response?.ok ? this.#answers + 1 : 0;
    this.#nextCheck = localTime() + Math.min(INTERVAL * 2 ** this.#checks, MAX_INTERVAL);
    this.#checks += 1;
  }

  reset() {
    this.#answers = 0;
    this.#checks = 0;
    if (this.#nextCheck !== Infinity) this.#nextCheck = 0;
  }
}

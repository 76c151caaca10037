import { t } from "../core/language.js";
import { Api } from "./api.js";
import { Connection } from "./connection.js";
import { socketAddress } from "./room-link.js";

/** @import { Home, HomeRoom, Intent } from "../wire/messages.js" */
/** @import { DeviceStore } from "./device-store.js" */

/**
 * The rooms that this browser can open: those that it has joined, and those of the admin token or the
 * household link that it has signed in with. It fires "change" while something watches it.
 */
export class House extends EventTarget {
  /** @type {Home | null} */
  home = null;
  /** @type {Connection | null} */
  connection = null;
  /** The HTTP routes, with the key that this browser has signed in with. */
  api;
  reportError;
  #tokenApi;
  #server;
  #store;
  #watcherCount = 0;

  /**
   * @param {URL} server
   * @param {DeviceStore} store
   * @param {(error: unknown) => void} reportError
   */
  constructor(server, store, reportError) {
    super();
    this.#server = server;
    this.#store = store;
    this.reportError = reportError;
    this.api = new Api(server, () => this.key);
    this.#tokenApi = new Api(server, () => store.get("token"));
    document.addEventListener("visibilitychange", () => this.#reconnect());
  }

  get key() {
    return this.#store.get("homeKey") || null;
  }

  get rooms() {
    return this.home?.rooms ?? [];
  }

  /** @param {string | undefined} id */
  room(id) {
    return this.rooms.find((room) => room.id === id);
  }

  /**
   * Keeps the list up to date, and calls `show` after each change.
   * @param {() => void} show
   * @returns {() => void} Stops watching.
   */
  watch(show) {
    const showIfLoaded = () => this.home && show();
    this.addEventListener("change", showIfLoaded);
    this.#watcherCount += 1;
    if (this.#watcherCount === 1) this.#reconnect();
    else showIfLoaded();
    return () => {
      this.removeEventListener("change", showIfLoaded);
      this.#watcherCount -= 1;
      if (this.#watcherCount === 0) this.#reconnect();
    };
  }

  /**
   * The routes, with whichever secret gives more rights in a room.
   * @param {HomeRoom} room
   */
  apiFor({ byKey }) {
    return byKey ? this.api : this.#tokenApi;
  }

  /**
   * @param {HomeRoom} room
   * @param {Intent} intent
   */
  send(room, intent) {
    const body = JSON.stringify(intent);
    return this.apiFor(room).call("POST", `api/rooms/${room.id}/intents`, { body });
  }

  /**
   * The room's page. Whoever runs a room that has speakers gets a remote control, with no sound.
   * @param {HomeRoom} room
   * @param {Record<string, string>} [query]
   */
  addressOf({ id, mayGroup, speakerCount, followers }, query = {}) {
    const hasSpeakers = speakerCount > 0 || followers.some((each) => this.room(each)?.speakerCount);
    return this.api.url(`r/${id}`, mayGroup && hasSpeakers ? { ...query, remote: "" } : query);
  }

  /**
   * Keeps the admin token or a household link's key, if it is one. A household link does not replace
   * the admin token, as the admin may only be trying it.
   * @param {string} key
   */
  async signIn(key) {
    /** @type {(secret: string) => Promise<Home>} */
    const check = (secret) => new Api(this.#server, () => secret).call("GET", "api/home");
    const home = await check(key);
    const { admin, household } = home;
    if (!admin && !household) throw new Error(t("That is one room's link. Open it instead."));
    const held = this.key && (await check(this.key).catch(() => null));
    if (admin || !held || !held.admin) this.#store.set("homeKey", key);
    this.#reconnect();
    return home;
  }

  /** Also gives up the roles that the key gave this device in rooms. */
  async signOut() {
    const token = this.#store.get("token");
    /** @type {Home | null} */
    const joined = token && (await this.#tokenApi.call("GET", "api/home"));
    const gained = joined?.rooms?.filter((room) => room.mayGroup || room.role === "admin");
    for (const room of gained ?? []) await this.forget(room);
    this.dropKey();
  }

  dropKey() {
    this.#store.set("homeKey", "");
    this.#reconnect();
  }

  /** @param {HomeRoom} room */
  forget({ id }) {
    return this.#tokenApi.call("DELETE", `api/rooms/${id}/membership`);
  }

  /** A hidden page holds no socket, and nor does a browser that has no secret. */
  #reconnect() {
    this.connection?.close();
    this.connection = null;
    if (this.#watcherCount === 0) this.home = null;
    if (this.#watcherCount === 0 || document.hidden) return;
    const secrets = { key: this.key, token: this.#store.get("token") };
    if (!secrets.key && !secrets.token) {
      this.#show({
        type: "home",
        admin: false,
        household: null,
        total: 0,
        nearby: null,
        rooms: [],
        speakers: null,
      });
      return;
    }
    this.connection = new Connection(socketAddress(this.#server, "api/home"), {
      hello: () => secrets,
      lead: () => 0,
      onMessage: (message) => message.type === "home" && this.#show(message),
      onAudio: () => {},
      onStall: () => {},
      onStatus: () => this.dispatchEvent(new Event("status")),
    });
    this.connection.open();
  }

  /** @param {Home} home */
  #show(home) {
    this.home = home;
    this.dispatchEvent(new Event("change"));
  }
}

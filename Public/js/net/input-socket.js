import { errorText, t } from "../core/language.js";

/** Well within the server's limit for a message. */
const MAX_MESSAGE_BYTES = 16_384;
/** With more than this unsent, the link is too slow for live sound. */
const MAX_BACKLOG_BYTES = 1 << 20;

/** A socket on which this device sends sound to its room. */
export class InputSocket {
  #socket;
  #onError;

  /**
   * @param {import("../client.js").TuttiClient} client
   * @param {"source" | "voice"} kind
   * @param {(sentence: string) => void} onError The socket has ended, and not by `close`.
   */
  constructor(client, kind, onError) {
    const url = client.api.url(`${client.roomPath}/${kind}`).replace(/^http/, "ws");
    const socket = new WebSocket(url);
    this.#socket = socket;
    this.#onError = onError;
    /**
     * Resolves once the server takes sound, or the socket has ended.
     * @type {Promise<void>}
     */
    this.settled = new Promise((resolve) => {
      socket.onmessage = (event) => {
        const { error } = JSON.parse(event.data);
        if (error) this.#fail(errorText(error));
        resolve();
      };
      socket.addEventListener("close", () => resolve());
    });
    socket.onopen = () => socket.send(JSON.stringify({ key: client.welcome?.token ?? client.key }));
    socket.onclose = () => this.#fail(t("The connection to the server was lost."));
  }

  get isOpen() {
    return this.#socket.readyState === WebSocket.OPEN;
  }

  /** @param {Blob | ArrayBuffer} sound */
  send(sound) {
    if (!this.isOpen) return;
    if (this.#socket.bufferedAmount > MAX_BACKLOG_BYTES)
      return this.#fail(t("This device's connection is too slow to send sound."));
    const size = sound instanceof Blob ? sound.size : sound.byteLength;
    for (let start = 0; start < size; start += MAX_MESSAGE_BYTES)
      this.#socket.send(sound.slice(start, start + MAX_MESSAGE_BYTES));
  }

  close() {
    this.#socket.onclose = null;
    this.#socket.close();
  }

  /** @param {string} sentence */
  #fail(sentence) {
    this.close();
    this.#onError(sentence);
  }
}

/** What a device keeps between visits. It does without where a browser refuses storage. */
export class DeviceStore {
  /** @type {Map<string, string>} */
  #fallback = new Map();
  #prefix;

  /** @param {URL} server Servers under different paths of one origin keep apart. */
  constructor(server) {
    this.#prefix = `tutti:${server.host}${server.pathname}:`;
  }

  /** @param {string} name */
  get(name) {
    try {
      return localStorage.getItem(this.#prefix + name) ?? this.#fallback.get(name) ?? null;
    } catch {
      return this.#fallback.get(name) ?? null;
    }
  }

  /**
   * @param {string} name
   * @param {string} value
   */
  set(name, value) {
    try {
      localStorage.setItem(this.#prefix + name, value);
    } catch {
      this.#fallback.set(name, value);
    }
  }
}

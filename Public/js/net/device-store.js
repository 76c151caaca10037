/** What a device keeps between visits. Where a browser refuses storage, values stay in memory. */
export class DeviceStore {
  #memory;
  #prefix;
  #isTemporary;

  /**
   * @param {URL} server Servers under different paths of one origin have separate values.
   * @param {Iterable<[string, string]>} [temporary] If given, the store starts with these values
   *   and saves nothing.
   */
  constructor(server, temporary) {
    this.#prefix = `tutti:${server.host}${server.pathname}:`;
    this.#memory = new Map(temporary);
    this.#isTemporary = temporary !== undefined;
  }

  /** @param {string} name */
  get(name) {
    if (this.#isTemporary || this.#memory.has(name)) return this.#memory.get(name) ?? null;
    try {
      return localStorage.getItem(this.#prefix + name);
    } catch {
      return null;
    }
  }

  /**
   * @param {string} name
   * @param {string} value
   */
  set(name, value) {
    try {
      if (this.#isTemporary || this.#memory.has(name)) this.#memory.set(name, value);
      else localStorage.setItem(this.#prefix + name, value);
    } catch {
      this.#memory.set(name, value);
    }
  }
}

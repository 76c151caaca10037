/** What a device keeps between visits. It does without where a browser refuses storage. */
export class DeviceStore {
  #memory;
  #prefix;

  #isTemporary;

  /**
   * @param {URL} server Servers under different paths of one origin keep apart.
   * @param {Iterable<[string, string]>} [temporary] With these values, it lasts only as long as the page.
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

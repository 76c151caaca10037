/** Pages beyond this many are forgotten, the oldest first. */
const MAX_PAGES = 30;

/**
 * @template Row
 * @typedef {(offset: number, limit: number) => Promise<{ total: number, rows: Row[] }>} Section
 */

/**
 * One list, made of sections that the server gives in pages. One page loads at a time, and only if
 * its rows are still wanted, so a fling through 50,000 rows costs a few requests.
 * @template Row
 */
export class PagedRows {
  /** @type {Error | null} */
  error = null;
  /** @type {Map<string, { rows: Row[], version: number }>} */
  #pages = new Map();
  /** @type {(number | null)[]} */
  #totals;
  #version = 0;
  #wanted = [0, 0];
  #isLoading = false;
  #sections;
  #pageSize;
  #onChange;

  /**
   * @param {Section<Row>[]} sections
   * @param {number} pageSize
   * @param {() => void} onChange
   */
  constructor(sections, pageSize, onChange) {
    this.#sections = sections;
    this.#pageSize = pageSize;
    this.#onChange = onChange;
    this.#totals = sections.map(() => null);
  }

  /** The number of rows, or null until every section's length is known. */
  get count() {
    return this.#totals.reduce(
      (sum, total) => (sum === null || total === null ? null : sum + total),
      0,
    );
  }

  /** @param {number} index */
  at(index) {
    const place = this.#locate(index);
    return place ? this.#pages.get(place.key)?.rows[place.offset % this.#pageSize] : undefined;
  }

  /**
   * @param {number} first
   * @param {number} end
   */
  want(first, end) {
    if (first !== this.#wanted[0]) this.error = null;
    this.#wanted = [first, end];
    this.#load();
  }

  /** Loads the wanted rows again. The old rows stay until the new ones have come. */
  refresh() {
    this.#version += 1;
    this.error = null;
    this.#load();
  }

  /** @param {number} index */
  #locate(index) {
    let offset = index;
    for (const [section, total] of this.#totals.entries()) {
      if (offset < (total ?? 0)) return this.#place(section, offset);
      offset -= total ?? 0;
    }
    return null;
  }

  /**
   * @param {number} section
   * @param {number} offset
   */
  #place(section, offset) {
    return { section, offset, key: `${section} ${Math.floor(offset / this.#pageSize)}` };
  }

  #firstStale() {
    const [first, end] = this.#wanted;
    const shown = Array.from({ length: Math.max(end - first, 0) }, (_, step) =>
      this.#locate(first + step),
    );
    // A section with no rows in view still needs its first page, which gives its length.
    const unseen = this.#totals.flatMap((_, section) =>
      shown.some((place) => place?.section === section) ? [] : [this.#place(section, 0)],
    );
    return [...shown, ...unseen].find(
      (place) => place && this.#pages.get(place.key)?.version !== this.#version,
    );
  }

  async #load() {
    if (this.#isLoading) return;
    this.#isLoading = true;
    for (let place = this.#firstStale(); place && !this.error; place = this.#firstStale()) {
      const version = this.#version;
      try {
        const { total, rows } = await this.#sections[place.section](
          place.offset - (place.offset % this.#pageSize),
          this.#pageSize,
        );
        this.#totals[place.section] = total;
        this.#pages.delete(place.key);
        this.#pages.set(place.key, { rows, version });
        if (this.#pages.size > MAX_PAGES) this.#pages.delete([...this.#pages.keys()][0]);
      } catch (error) {
        this.error = /** @type {Error} */ (error);
      }
      this.#onChange();
    }
    this.#isLoading = false;
  }
}

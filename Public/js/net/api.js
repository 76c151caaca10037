import { errorText, t } from "../core/language.js";

/** The server's largest page. */
export const MAX_PAGE = 500;

/** The server's HTTP routes. A refusal is thrown as an error with the server's sentence and `code`. */
export class Api {
  #server;
  #secret;

  /**
   * @param {URL} server
   * @param {() => string | null | undefined} secret A key or a device token.
   */
  constructor(server, secret) {
    this.#server = server;
    this.#secret = secret;
  }

  /**
   * @param {string} path Relative to the server's root, such as a track's `cover`.
   * @param {Record<string, string | number>} [query]
   */
  url(path, query = {}) {
    const url = new URL(path, this.#server);
    // The server refuses a line break in an address, and a file's name may hold one.
    for (const [name, value] of Object.entries(query))
      url.searchParams.set(name, String(value).replace(/[\r\n]/g, " "));
    return url.href;
  }

  /**
   * @param {string} method
   * @param {string} path
   * @param {{ query?: Record<string, string | number>, body?: BodyInit }} [options]
   */
  async request(method, path, { query, body } = {}) {
    const secret = this.#secret();
    const headers = secret ? { Authorization: `Bearer ${secret}` } : undefined;
    const response = await fetch(this.url(path, query), { method, headers, body }).catch(() => {
      throw new Error(t("The server cannot be reached."));
    });
    if (!response.ok) throw responseError(response.status, await response.json().catch(() => null));
    return response;
  }

  /**
   * @param {Parameters<Api["request"]>} parameters
   * @returns {Promise<any>} The route's JSON, which docs/protocol.md describes.
   */
  async call(...parameters) {
    return (await this.request(...parameters)).json();
  }

  /**
   * Every page of a list.
   * @param {string} path
   * @param {string} field The list's name in the answer.
   * @param {Record<string, string | number>} [query]
   */
  async listAll(path, field, query = {}) {
    const all = [];
    for (let offset = 0, total = 1; offset < total; offset += MAX_PAGE) {
      const answer = await this.call("GET", path, { query: { ...query, offset, limit: MAX_PAGE } });
      all.push(...answer[field]);
      total = answer.total;
    }
    return all;
  }

  /**
   * Uploads a file through XMLHttpRequest, because `fetch` tells nothing of an upload's progress.
   * @param {string} path
   * @param {File} file
   * @param {{ onProgress: (fraction: number) => void, signal: AbortSignal }} options
   * @returns {Promise<{ queued: boolean, requested: boolean }>}
   */
  upload(path, file, { onProgress, signal }) {
    return new Promise((resolve, reject) => {
      const request = new XMLHttpRequest();
      request.open("POST", this.url(path, { name: file.name, start: 1 }));
      request.setRequestHeader("Authorization", `Bearer ${this.#secret()}`);
      request.responseType = "json";
      request.upload.onprogress = (event) => onProgress(event.loaded / (event.total || 1));
      request.onload = () => {
        if (request.status === 200) resolve(request.response);
        else reject(responseError(request.status, request.response));
      };
      request.onerror = () =>
        reject(new Error(t("The connection was lost, or the file cannot be read.")));
      request.onabort = () => reject(new Error(t("Cancelled.")));
      signal.onabort = () => request.abort();
      request.send(file);
    });
  }
}

/**
 * @param {number} status
 * @param {{ error?: { message: string, code?: string } } | null} body An answer from a proxy may have any shape.
 */
function responseError(status, body) {
  const message = body?.error?.message
    ? errorText(body.error)
    : t("The server answered with status {status}.", { status });
  return Object.assign(new Error(message), { code: body?.error?.code });
}

import { formatBytes } from "../core/format.js";
import { t } from "../core/language.js";
import { create, element, iconButton, setText } from "./dom.js";
import { noteLibraryChange } from "./library/changes.js";
import { showView } from "./navigation.js";
import { noteEdit, undoInQueue } from "./undo.js";

/** @import { TuttiClient } from "../client.js" */

const MAX_WAITING = 500;

/**
 * Files that are dropped on the page or chosen, sent one after another.
 * @param {TuttiClient} client
 */
export function mountUploads(client) {
  const input = element("upload-files", HTMLInputElement);
  const list = element("upload-list", HTMLElement);
  const path = `${client.roomPath}/uploads`;
  let lastUpload = Promise.resolve();
  let waiting = 0;

  /** A browser shows the server's refusal only after it has sent the whole file, so ask first. */
  async function check(/** @type {File} */ file) {
    const { freeBytes, largestBytes } = await client.api.call("GET", path, {
      query: { limit: 0 },
    });
    if (file.size > largestBytes)
      throw new Error(t("A file may be up to {size}.", { size: formatBytes(largestBytes) }));
    if (file.size > freeBytes)
      throw new Error(
        t("This room has only {size} left for your uploads.", { size: formatBytes(freeBytes) }),
      );
  }

  /** @param {File} file */
  function add(file) {
    const aborter = new AbortController();
    const state = create("span", { className: "hint", textContent: t("Waiting…") });
    const bar = create("progress", { max: 1, value: 0, ariaLabel: file.name });
    const close = iconButton("close", t("Cancel {name}", { name: file.name }), () => {
      aborter.abort();
      item.remove();
    });
    const name = create("span", { textContent: file.name, dir: "auto" });
    const item = create("li", {}, [
      create("span", { className: "words" }, [name, state, bar]),
      close,
    ]);
    const onProgress = (/** @type {number} */ fraction) => {
      bar.value = fraction;
      setText(
        state,
        fraction < 1
          ? t("{percent} % of {size}", {
              percent: Math.floor(100 * fraction),
              size: formatBytes(file.size),
            })
          : t("Checking…"),
      );
    };
    list.append(item);
    waiting += 1;
    lastUpload = lastUpload.then(async () => {
      try {
        await check(file);
        aborter.signal.throwIfAborted();
        const { queued, requested } = await client.api.upload(path, file, {
          onProgress,
          signal: aborter.signal,
        });
        if (requested) setText(state, t("Requested. It plays once a DJ accepts it."));
        else
          setText(state, queued ? t("Added to the queue.") : t("Uploaded, but the queue is full."));
        if (queued)
          noteEdit(t("Added “{title}”.", { title: file.name }), () => undoInQueue(client));
        item.dataset.tone = "good";
        noteLibraryChange();
      } catch (error) {
        setText(state, /** @type {Error} */ (error).message);
        item.dataset.tone = "bad";
      }
      waiting -= 1;
      bar.remove();
      close.ariaLabel = t("Dismiss {name}", { name: file.name });
    });
  }

  /** @param {File[]} files */
  function send(files) {
    if (!client.canUpload) return client.notify(t("You may not upload in this room."));
    if (waiting + files.length > MAX_WAITING)
      return client.notify(t("Add up to {count} files at a time.", { count: MAX_WAITING }));
    if (waiting === 0) list.replaceChildren();
    const order = new Intl.Collator(undefined, { numeric: true });
    for (const file of files.sort((a, b) => order.compare(a.name, b.name))) add(file);
    showView("library");
  }

  element("choose-files", HTMLButtonElement).onclick = () => input.click();
  input.onchange = () => {
    send([...(input.files ?? [])]);
    input.value = "";
  };
  // Unless these events are cancelled, a browser leaves the page to show a dropped file.
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dropping", type === "dragover" && client.canUpload);
      if (type !== "drop") return;
      const items = [...event.dataTransfer.items];
      const files = items.filter((item) => !item.webkitGetAsEntry()?.isDirectory);
      if (files.length < items.length)
        client.notify(t("Drop the files themselves, not their folder."));
      send(files.flatMap((item) => item.getAsFile() ?? []));
    });
  }
}

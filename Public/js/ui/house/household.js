import { listOf, t } from "../../core/language.js";
import { button, create, element } from "../dom.js";
import { betweenPresses } from "../press.js";
import { avatar, rowElement } from "../row.js";
import { showChoices, showPanel } from "../sheet.js";
import { linkField, qrFigure } from "./links.js";

/** @typedef {{ id: string, name: string, rooms: string[], url: string, qr: string[] }} HouseholdLink */

/**
 * The admin's list of household links, and the sheets that make, show and change one.
 * @param {import("../../net/house.js").House} house
 */
export function mountHousehold(house) {
  const { api } = house;
  const list = element("household-links", HTMLElement);
  const query = { base: api.url("") };
  let loadedFor = "";

  async function load() {
    /** @type {{ links: HouseholdLink[] }} */
    const { links } = await api.call("GET", "api/household", { query });
    const rows = links.map((link) =>
      rowElement({
        leading: avatar(link.name),
        title: link.name,
        details: [listOf(link.rooms.flatMap((id) => house.room(id)?.name ?? []))],
        onclick: () => showLink(link),
      }),
    );
    betweenPresses(list, () => list.replaceChildren(...rows));
  }

  /** @param {HouseholdLink} link */
  function showLink(link) {
    const revoke = {
      label: t("Revoke"),
      isDestructive: true,
      run: () => api.call("DELETE", `api/household/${link.id}`).then(load).catch(house.reportError),
    };
    /** @type {(label: string, run: () => void) => HTMLButtonElement} */
    const closing = (label, run) =>
      button(label, label, () => {
        sheet.close();
        run();
      });
    const warning = t("The link stops working, and its devices lose these rooms.");
    const { sheet } = showPanel(link.name, [
      qrFigure(link.qr),
      create("p", { className: "hint" }, [t("Scan or open this once on each phone.")]),
      linkField(t("Link"), link.url),
      create("div", { className: "buttons" }, [
        closing(t("Edit"), () => showForm(link)),
        closing(t("Revoke"), () => showChoices(link.name, [revoke], warning)),
      ]),
    ]);
  }

  /** @param {HouseholdLink | null} link */
  function showForm(link) {
    const name = create("input", {
      type: "text",
      maxLength: 60,
      required: true,
      value: link?.name ?? "",
      ariaLabel: t("Who is it for?"),
      placeholder: t("Who is it for?"),
    });
    const rooms = house.rooms.filter(({ mayGroup }) => mayGroup);
    const ticks = rooms.map(({ id }) =>
      create("input", { type: "checkbox", value: id, checked: link?.rooms.includes(id) ?? true }),
    );
    const save = create("button", { type: "submit", className: "primary" }, [t("Save")]);
    const form = create("form", { className: "rows" }, [
      name,
      ...rooms.map((room, index) =>
        create("label", { className: "switch" }, [room.name, ticks[index]]),
      ),
      save,
    ]);
    const { sheet, attempt } = showPanel(t("Household link"), [form], t("Cancel"));
    form.onchange = () => {
      save.disabled = !ticks.some(({ checked }) => checked);
    };
    async function submit() {
      const chosen = ticks.filter(({ checked }) => checked).map(({ value }) => value);
      const body = JSON.stringify({ name: name.value, rooms: chosen });
      const [method, path] = link
        ? ["PATCH", `api/household/${link.id}`]
        : ["POST", "api/household"];
      const saved = await api.call(method, path, { query, body });
      sheet.close();
      if (!link) showLink(saved);
      await load();
    }
    form.onsubmit = async (event) => {
      event.preventDefault();
      save.disabled = true;
      await attempt(submit());
      save.disabled = false;
    };
  }

  element("new-household-link", HTMLButtonElement).onclick = () => showForm(null);
  house.watch(() => {
    const signature = house.home?.admin ? JSON.stringify(house.rooms.map(({ name }) => name)) : "";
    if (signature && signature !== loadedFor) load().catch(house.reportError);
    loadedFor = signature;
  });
}

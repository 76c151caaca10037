import { describeDays, describeTime, ownTimeZone } from "../../core/alarms.js";
import { t } from "../../core/language.js";
import { create } from "../dom.js";
import { keepingFocus } from "../focus.js";
import { rowElement } from "../row.js";
import { showPanel } from "../sheet.js";
import { showAlarmForm } from "./alarm-form.js";

/** @import { Alarm, HomeRoom } from "../../wire/messages.js" */

/**
 * The sheet that lists a room's alarms.
 * @param {import("../../net/house.js").House} house
 * @param {HomeRoom} room
 */
export function showAlarms(house, room) {
  const api = house.apiFor(room);
  const path = `api/rooms/${room.id}/alarms`;
  const list = create("ul", { className: "alarms" });
  const add = create("button", { type: "button", className: "primary" }, [t("New alarm")]);
  const { attempt } = showPanel(t("Alarms in {name}", { name: room.name }), [list, add]);
  const edit = (/** @type {Alarm | null} */ alarm) =>
    showAlarmForm(api, path, alarm, () => attempt(load()));

  async function load() {
    /** @type {{ alarms: Alarm[] }} */
    const { alarms } = await api.call("GET", path);
    keepingFocus(list, () => list.replaceChildren(...alarms.map(row)));
  }

  /** @param {Alarm} alarm */
  function row(alarm) {
    const time = describeTime(alarm.time);
    const toggle = create("input", {
      type: "checkbox",
      checked: alarm.enabled,
      ariaLabel: t("Alarm at {time}", { time }),
    });
    toggle.onchange = async () => {
      const body = JSON.stringify({ enabled: toggle.checked });
      const isSaved = await attempt(api.call("PATCH", `${path}/${alarm.id}`, { body }));
      if (!isSaved) toggle.checked = !toggle.checked;
    };
    const zone = alarm.timeZone !== ownTimeZone() && (alarm.timeZone ?? t("Server's time"));
    const details = [describeDays(alarm.days), zone, alarm.music.name ?? t("Random music")];
    return rowElement({ title: time, details, onclick: () => edit(alarm) }, [
      create("label", { className: "switch" }, [toggle]),
    ]);
  }

  add.onclick = () => edit(null);
  attempt(load());
}

import { DAYS, dayName, ownTimeZone } from "../../core/alarms.js";
import { t } from "../../core/language.js";
import { create, fillSlider } from "../dom.js";
import { showPanel } from "../sheet.js";
import { alarmMusicMenu } from "./alarm-music.js";

/** @import { Alarm } from "../../wire/messages.js" */

const DURATIONS = [900, 1800, 3600, 7200];
/** @type {Omit<Alarm, "id">} */
const NEW_ALARM = {
  time: "07:00",
  days: DAYS.slice(0, 5),
  timeZone: null,
  music: { kind: "library", id: null, name: null },
  shuffle: false,
  volume: 0.5,
  duration: 3600,
  enabled: true,
};

/**
 * The sheet that makes or edits an alarm.
 * @param {import("../../net/api.js").Api} api
 * @param {string} path The route of the room's alarms.
 * @param {Alarm | null} existing
 * @param {() => void} onChanged
 */
export function showAlarmForm(api, path, existing, onChanged) {
  const alarm = existing ?? NEW_ALARM;
  const time = create("input", {
    type: "time",
    value: alarm.time,
    required: true,
    ariaLabel: t("Time"),
  });
  const days = DAYS.map((day) => dayButton(day, alarm.days.includes(day)));
  const music = alarmMusicMenu(api, alarm.music);
  const shuffle = create("input", { type: "checkbox", checked: alarm.shuffle });
  const volume = create("input", { type: "range", min: "0", max: "1", step: "0.01" });
  volume.valueAsNumber = alarm.volume;
  volume.oninput = () => fillSlider(volume);
  fillSlider(volume);
  const duration = durationMenu(alarm.duration);
  const remove = create("button", { type: "button", className: "plain risky", hidden: !existing }, [
    t("Delete"),
  ]);
  const form = create("form", { className: "rows alarm-form" }, [
    time,
    create("fieldset", { className: "days", ariaLabel: t("Days") }, days),
    create("p", { className: "hint" }, [t("With no day chosen, it rings once.")]),
    field(t("Music"), music.menu),
    music.search,
    create("label", { className: "switch" }, [t("Shuffle"), shuffle]),
    field(t("Volume"), volume),
    field(t("Play for"), duration),
    create("div", { className: "buttons" }, [
      remove,
      create("button", { type: "submit", className: "primary" }, [t("Save")]),
    ]),
  ]);
  const { sheet, attempt } = showPanel(existing ? t("Alarm") : t("New alarm"), [form], t("Cancel"));
  let isBusy = false;

  /**
   * @param {string} method
   * @param {object} [fields]
   */
  async function submit(method, fields) {
    if (isBusy) return;
    isBusy = true;
    const address = existing ? `${path}/${existing.id}` : path;
    const isDone = await attempt(
      api.call(method, address, { body: fields && JSON.stringify(fields) }),
    );
    isBusy = false;
    if (!isDone) return;
    sheet.close();
    onChanged();
  }

  remove.onclick = () => submit("DELETE");
  form.onsubmit = (event) => {
    event.preventDefault();
    const chosen = music.chosen();
    submit(existing ? "PATCH" : "POST", {
      time: time.value,
      // A time that is typed here is meant by this device's clock.
      timeZone: time.value === existing?.time ? existing.timeZone : ownTimeZone(),
      days: DAYS.filter((_, index) => days[index].ariaPressed === "true"),
      music: chosen.id === existing?.music.id ? undefined : chosen,
      shuffle: shuffle.checked,
      volume: volume.valueAsNumber,
      duration: Number(duration.value) || null,
      enabled: true,
    });
  };
}

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
function field(label, control) {
  return create("label", { className: "field" }, [create("span", {}, [label]), control]);
}

/**
 * @param {string} day
 * @param {boolean} isOn
 */
function dayButton(day, isOn) {
  const toggle = create("button", {
    type: "button",
    className: "plain",
    textContent: dayName(day, "short"),
    ariaLabel: dayName(day, "long"),
    ariaPressed: String(isOn),
  });
  toggle.onclick = () => {
    toggle.ariaPressed = String(toggle.ariaPressed !== "true");
  };
  return toggle;
}

/** @param {number | null} chosen In seconds. A script may have set one that the menu lacks. */
function durationMenu(chosen) {
  const offered = [...new Set([...DURATIONS, chosen ?? DURATIONS[0]])];
  const options = offered.map(
    (seconds) => new Option(t("{minutes} min", { minutes: seconds / 60 }), String(seconds)),
  );
  const menu = create("select", {}, [...options, new Option(t("No limit"), "")]);
  menu.value = String(chosen ?? "");
  return menu;
}

import { t } from "../../core/language.js";
import { create, element, setText } from "../dom.js";
import { betweenPresses } from "../press.js";
import { showChoices } from "../sheet.js";
import { watch } from "../watch.js";

/**
 * The DJs who take turns.
 * @param {import("../../client.js").TuttiClient} client
 */
export function mountDjLine(client) {
  const list = element("line", HTMLElement);
  const toggle = element("stand-in-line", HTMLButtonElement);
  const isInLine = () => client.state?.line.some(({ id }) => id === client.me?.id);
  toggle.onclick = () => client.send({ type: isInLine() ? "leaveLine" : "joinLine" });
  watch(client, ["line", "me"], () => {
    const { line = [], turn = null } = client.state ?? {};
    const inTurn = [
      ...line.filter(({ id }) => id === turn),
      ...line.filter(({ id }) => id !== turn),
    ];
    const chips = inTurn.map(({ id, name }) => {
      const onclick = () =>
        showChoices(name, [
          {
            label: t("Take out of the line"),
            run: () => client.send({ type: "leaveLine", member: id }),
          },
        ]);
      const label = client.rights.host
        ? create("button", { type: "button", onclick }, [name])
        : create("bdi", {}, [name]);
      return create("li", { className: "chip", ariaCurrent: id === turn ? "true" : null }, [label]);
    });
    if (chips.length === 0)
      chips.push(create("li", { className: "hint" }, [t("Nobody is in line yet.")]));
    betweenPresses(list, () => list.replaceChildren(...chips));
    setText(toggle, isInLine() ? t("Leave") : t("Join"));
  });
}

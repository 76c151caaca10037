/**
 * Makes a row of buttons with `data-tab` into tabs, which the arrow keys move along.
 * @param {Element} bar
 * @param {(name: string) => void} onSelect
 * @returns {(name: string) => void} Selects a tab.
 */
export function tabs(bar, onSelect) {
  const buttons = [...bar.querySelectorAll("button")];
  /** @param {string} name */
  function select(name) {
    for (const each of buttons) {
      each.ariaSelected = String(each.dataset.tab === name);
      each.tabIndex = each.dataset.tab === name ? 0 : -1;
    }
    onSelect(name);
  }
  for (const each of buttons) {
    each.role = "tab";
    each.onclick = () => select(each.dataset.tab ?? "");
    each.onkeydown = (event) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (!step) return;
      event.preventDefault();
      const shown = buttons.filter((button) => !button.hidden);
      const next = shown[(shown.indexOf(each) + step + shown.length) % shown.length];
      next.click();
      next.focus();
    };
  }
  bar.role = "tablist";
  return select;
}

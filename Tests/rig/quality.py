"""Expressions that list what is wrong with the page that is showing."""

from rig.server import ROOT

SHOWN = """[...document.querySelectorAll("body *")].filter(e =>
  e.checkVisibility({opacityProperty: true, visibilityProperty: true}) &&
  !e.closest("[inert], svg, #line, #sky, #tv-sky"))"""
NAME = ".map(e => e.outerHTML.slice(0, 120))"
OVERFLOWING = f"""{SHOWN}.filter(e => {{
  const box = e.getBoundingClientRect();
  const frame = e.parentElement.closest(".panel, dialog, body").getBoundingClientRect();
  const isCut = e.parentElement.closest(".words > *, .shelf, .sections");
  return !isCut && box.width > 0 && (box.left < frame.left - 1 || box.right > frame.right + 1);
}}){NAME}.concat(document.documentElement.scrollWidth > innerWidth ? ["the page"] : [])"""
CONTROLS = f"{SHOWN}.filter(e => e.matches('button, a, input, select'))"
TOO_SMALL = f"""{CONTROLS}.filter(e => {{
  const box = (e.closest(".switch") ?? e).getBoundingClientRect();
  return Math.min(box.width, box.height) < 43.5;
}}){NAME}"""
UNLABELLED = f"""{CONTROLS}.filter(e =>
  !(e.ariaLabel || e.labels?.length || (e.matches("button, a") && e.innerText.trim()))){NAME}"""
# scripts/test installs it.
AXE = ROOT / ".build/axe/axe_playwright_python/axe.min.js"
FINDINGS = """axe.run({resultTypes: ["violations"]}).then(({violations}) => violations
  .filter(({impact}) => ["serious", "critical"].includes(impact))
  .map(({id, nodes}) => [id, nodes[0].html, nodes[0].failureSummary]))"""

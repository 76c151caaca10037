import { svgElement } from "./icons.js";

const QUIET_MODULES = 3;

/** @param {string[]} rows With "1" for a dark module. */
export function qrElement(rows) {
  const squares = rows.flatMap((row, y) =>
    [...row.matchAll(/1+/g)].map(
      (run) => `M${run.index} ${y}h${run[0].length}v1h-${run[0].length}z`,
    ),
  );
  const side = rows.length + 2 * QUIET_MODULES;
  const svg = svgElement(`${-QUIET_MODULES} ${-QUIET_MODULES} ${side} ${side}`, squares.join(""));
  svg.setAttribute("class", "qr");
  return svg;
}

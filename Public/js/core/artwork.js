/**
 * A made-up cover for something that has none, the same on every device: a hue, and rings that
 * spread from one point, as an outline on a grid of 100.
 * @param {string} name
 */
export function placeholderFor(name) {
  let state = [...name].reduce(
    (hash, letter) => Math.imul(hash ^ (letter.codePointAt(0) ?? 0), 16777619),
    7,
  );
  const draw = (/** @type {number} */ limit) => {
    state = Math.imul(state ^ (state >>> 15), 2246822519) + 1;
    return (state >>> 8) % limit;
  };
  const [hue, x, y, gap] = [draw(360), 20 + draw(60), 20 + draw(60), 8 + draw(6)];
  const rings = Array.from({ length: 8 }, (_, ring) => {
    const radius = Math.round(gap * (ring + 1) * (1 + ring / 14));
    return `M${x - radius} ${y}a${radius} ${radius} 0 1 0 ${2 * radius} 0a${radius} ${radius} 0 1 0 ${-2 * radius} 0`;
  });
  return { hue, outline: rings.join("") };
}

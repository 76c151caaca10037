/**
 * Generates cover art from a name, the same on every device. The art is a hue, and an SVG path of
 * concentric rings on a grid of 100.
 * @param {string} name
 */
export function placeholderArt(name) {
  let state = [...name].reduce(
    (hash, letter) => Math.imul(hash ^ (letter.codePointAt(0) ?? 0), 16777619),
    7,
  );
  const random = (/** @type {number} */ limit) => {
    state = Math.imul(state ^ (state >>> 15), 2246822519) + 1;
    return (state >>> 8) % limit;
  };
  const hue = random(360);
  const x = 20 + random(60);
  const y = 20 + random(60);
  const gap = 8 + random(6);
  const rings = Array.from({ length: 8 }, (_, ring) => {
    const radius = Math.round(gap * (ring + 1) * (1 + ring / 14));
    return `M${x - radius} ${y}a${radius} ${radius} 0 1 0 ${2 * radius} 0a${radius} ${radius} 0 1 0 ${-2 * radius} 0`;
  });
  return { hue, outline: rings.join("") };
}

/**
 * The hue that stands out in a picture, up to two others, and how colourful the picture is, from 0 to 1.
 * @param {ArrayLike<number>} pixels Red, green, blue and alpha, from 0 to 255.
 */
export function dominantColour(pixels) {
  const slices = Array.from({ length: 12 }, () => ({ weight: 0, x: 0, y: 0 }));
  for (let index = 0; index < pixels.length; index += 4) {
    const red = pixels[index];
    const green = pixels[index + 1];
    const blue = pixels[index + 2];
    const x = red - (green + blue) / 2;
    const y = ((green - blue) * Math.sqrt(3)) / 2;
    const slice = slices[(Math.round((Math.atan2(y, x) * 6) / Math.PI) + 12) % 12];
    slice.weight += Math.hypot(x, y);
    slice.x += x;
    slice.y += y;
  }
  const [first, ...others] = slices.sort((one, other) => other.weight - one.weight);
  const hueOf = (/** @type {{ x: number, y: number }} */ { x, y }) =>
    Math.round((Math.atan2(y, x) * 180) / Math.PI + 360) % 360;
  const chroma = slices.reduce((total, { weight }) => total + weight, 0) / (pixels.length / 4);
  return {
    hue: hueOf(first),
    others: others
      .slice(0, 2)
      .filter(({ weight }) => weight > first.weight / 8)
      .map(hueOf),
    strength: Math.min(chroma / 60, 1),
  };
}

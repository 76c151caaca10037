/**
 * The discrete Fourier transform, in place. Swap the two arrays for the inverse, unscaled.
 * @param {Float64Array} real Its length is a power of two.
 * @param {Float64Array} imaginary
 */
export function fft(real, imaginary) {
  const size = real.length;
  for (let index = 1, mirror = 0; index < size; index++) {
    let bit = size >> 1;
    for (; mirror & bit; bit >>= 1) mirror ^= bit;
    mirror ^= bit;
    if (index >= mirror) continue;
    [real[index], real[mirror]] = [real[mirror], real[index]];
    [imaginary[index], imaginary[mirror]] = [imaginary[mirror], imaginary[index]];
  }
  const cosines = Float64Array.from({ length: size / 2 }, (_, k) =>
    Math.cos((2 * Math.PI * k) / size),
  );
  const sines = Float64Array.from(
    { length: size / 2 },
    (_, k) => -Math.sin((2 * Math.PI * k) / size),
  );
  for (let half = 1; half < size; half *= 2) {
    const stride = size / (2 * half);
    for (let start = 0; start < size; start += 2 * half) {
      for (let low = start, turn = 0; low < start + half; low++, turn += stride) {
        const high = low + half;
        const x = real[high] * cosines[turn] - imaginary[high] * sines[turn];
        const y = real[high] * sines[turn] + imaginary[high] * cosines[turn];
        real[high] = real[low] - x;
        imaginary[high] = imaginary[low] - y;
        real[low] += x;
        imaginary[low] += y;
      }
    }
  }
}

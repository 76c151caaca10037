/** @param {string} text */
export function ascii(text) {
  return new TextEncoder().encode(text);
}

/**
 * @param {number} value A whole number, not negative.
 * @param {number} size In bytes.
 */
export function bigEndian(value, size) {
  return Uint8Array.from({ length: size }, (_, index) => value / 256 ** (size - 1 - index));
}

/** @param {number} value */
export function bigEndianFloat(value) {
  const bytes = new Uint8Array(8);
  new DataView(bytes.buffer).setFloat64(0, value);
  return bytes;
}

/** @param {Uint8Array[]} parts */
export function concat(parts) {
  const bytes = new Uint8Array(parts.reduce((total, part) => total + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    bytes.set(part, offset);
    offset += part.length;
  }
  return bytes;
}

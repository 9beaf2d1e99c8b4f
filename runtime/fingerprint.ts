/** Text without what editors and checkouts vary: a BOM, and the kind of line end. */
export function plainText(text: string): string {
  return text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
}

/**
 * A 64-bit change detector for text, blind to a BOM and to line ends. It is no defence against
 * forgery. node:crypto would take most of the start-up budget of `axf run` just to load.
 */
export function fingerprint(text: string): string {
  const plain = plainText(text);
  const length = Buffer.byteLength(plain);
  const words = new Int32Array((length + 3) >> 2);
  Buffer.from(words.buffer).write(plain);
  const { imul } = Math;
  let low = length;
  let high = ~length;
  for (let index = 0; index < words.length; index++) {
    low = imul(low ^ (words[index] as number), 0x9e3779b1);
    low ^= low >>> 15;
    high = imul(high + low, 0x85ebca6b);
    high ^= high >>> 13;
  }
  return hex(high) + hex(low);
}

function hex(word: number): string {
  return (word >>> 0).toString(16).padStart(8, '0');
}

/** Bytes from which an encoding is told when there is no byte order mark. */
export const ENCODING_SAMPLE_BYTES = 256;

export type Encoding = "utf-8" | "utf-16le" | "utf-16be";

/** Text from bytes of unknown origin. A byte order mark is dropped, and a stray byte becomes U+FFFD. */
export function decode(bytes: Uint8Array): string {
  return new TextDecoder(detectEncoding(bytes)).decode(bytes);
}

/** Without a mark, UTF-16 shows in the zero half of its ASCII characters, always on the same side. */
export function detectEncoding(bytes: Uint8Array): Encoding {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "utf-16le";
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return "utf-16be";

  const units = Math.floor(Math.min(bytes.length, ENCODING_SAMPLE_BYTES) / 2);
  let littleEndian = 0;
  let bigEndian = 0;
  for (let unit = 0; unit < units; unit++) {
    const firstIsZero = bytes[2 * unit] === 0;
    const secondIsZero = bytes[2 * unit + 1] === 0;
    if (secondIsZero && !firstIsZero) littleEndian++;
    if (firstIsZero && !secondIsZero) bigEndian++;
  }

  const prevails = (side: number, other: number) => side >= 2 && side >= units / 4 && side > 4 * other;
  if (prevails(littleEndian, bigEndian)) return "utf-16le";
  if (prevails(bigEndian, littleEndian)) return "utf-16be";
  return "utf-8";
}

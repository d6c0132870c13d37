/** Up to this many undecodable bytes in one line are dropped as noise. */
const STRAY_BYTES_MAX = 6;

const REPLACEMENT_CHARACTER = "\ufffd";

/**
 * Drops the replacement characters that decoding left for a few bad bytes. A line with many is text in
 * another encoding. It keeps them, because little else would be left to tell it from other lines.
 */
export function withoutStrayBytes(text: string): string {
  if (!text.includes(REPLACEMENT_CHARACTER)) return text;
  const lines = text.split("\n").map((line) => {
    const legible = line.replaceAll(REPLACEMENT_CHARACTER, "");
    return line.length - legible.length <= STRAY_BYTES_MAX ? legible : line;
  });
  return lines.join("\n");
}

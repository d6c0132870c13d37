/** Undecodable bytes in one line that are dropped as noise. */
const STRAY_BYTES_MAX = 6;

const REPLACEMENT_CHARACTER = "\ufffd";

/** A few bad bytes in a line are noise. Many are text in another encoding, and all that is left of it. */
export function withoutStrayBytes(text: string): string {
  if (!text.includes(REPLACEMENT_CHARACTER)) return text;
  const lines = text.split("\n").map((line) => {
    const legible = line.replaceAll(REPLACEMENT_CHARACTER, "");
    return line.length - legible.length <= STRAY_BYTES_MAX ? legible : line;
  });
  return lines.join("\n");
}

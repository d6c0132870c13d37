// One rule for all bytes: a byte order mark names the encoding, and without one they are UTF-8. Nothing is guessed.

/** How many bytes from the start `encodingOf` needs. */
export const BYTE_ORDER_MARK_BYTES = 2;

/** The byte order mark is dropped, and a byte that fits no character becomes U+FFFD. */
export const decode = (bytes: Uint8Array): string => new TextDecoder(encodingOf(bytes)).decode(bytes);

/** PowerShell and Notepad write UTF-16, and start it with a byte order mark. */
export function encodingOf([first, second]: Uint8Array): "utf-8" | "utf-16le" | "utf-16be" {
  if (first === 0xff && second === 0xfe) return "utf-16le";
  return first === 0xfe && second === 0xff ? "utf-16be" : "utf-8";
}

// One rule for all bytes: a byte order mark names the encoding, and without one they are UTF-8. Nothing is guessed.
import { getBOMEncoding, legacyHookDecode } from "@exodus/bytes/encoding-browser.js";

/** How many bytes from the start `encodingOf` needs. */
export const BYTE_ORDER_MARK_BYTES = 2;

/** The byte order mark is dropped, and a byte that fits no character becomes U+FFFD. */
export const decode = (bytes: Uint8Array): string => legacyHookDecode(bytes, "utf-8");

/** For text that is decoded piece by piece. */
export const encodingOf = (start: Uint8Array): "utf-8" | "utf-16le" | "utf-16be" =>
  getBOMEncoding(start) ?? "utf-8";

// Decodes a source's bytes into text with LF line endings.

import { isUtf8 } from "node:buffer";
import { stripVTControlCharacters } from "node:util";
// Node 20's own decoder reads windows-1252 as Latin-1, which loses quotation marks and the euro sign.
import { getBOMEncoding, legacyHookDecode, normalizeEncoding } from "@exodus/bytes/encoding.js";
import { lineAt } from "../../../../core/text/text.ts";
import { UnreadableSource } from "../unreadable.ts";
import type { SourceContent } from "./format.ts";

const SAVE_AS_UTF8 = "Save it as UTF-8 text.";

/**
 * The encoding comes from the byte order mark, or else from the declared charset. A source with neither must
 * be UTF-8. It is never guessed, because a wrong guess would store garbled text without anybody noticing.
 */
export function decodeSource({ bytes, charset = "" }: Pick<SourceContent, "bytes" | "charset">): string {
  const stated = getBOMEncoding(bytes) ?? normalizeEncoding(charset);
  const text = legacyHookDecode(bytes, stated ?? "utf-8");
  if (text.includes("\0")) throw new UnreadableSource("it is not text", SAVE_AS_UTF8);
  if (!stated && !isUtf8(bytes))
    throw new UnreadableSource(`line ${lineAt(text, text.indexOf("\ufffd"))} is not in UTF-8`, SAVE_AS_UTF8);
  // Output that was pasted from a terminal contains colour codes, which are removed.
  return stripVTControlCharacters(text).replace(/\r\n?/g, "\n");
}

// Decodes a source's bytes into text with LF line endings.

import { isUtf8 } from "node:buffer";
import { stripVTControlCharacters } from "node:util";
// Node 20's own decoder reads windows-1252 as Latin-1, which loses quotation marks and the euro sign.
import { getBOMEncoding, legacyHookDecode, normalizeEncoding } from "@exodus/bytes/encoding.js";
import { lineAt } from "../../../../core/text/text.ts";
import { Unreadable } from "../unreadable.ts";
import type { Content } from "./format.ts";

const SAVE_AS_UTF8 = "Save it as UTF-8 text.";

/**
 * A byte order mark names the encoding, then the charset that came with the bytes. A source with neither must be
 * UTF-8: a wrong guess would store garbled text, and nobody would notice.
 */
export function textOf({ bytes, charset = "" }: Pick<Content, "bytes" | "charset">): string {
  const stated = getBOMEncoding(bytes) ?? normalizeEncoding(charset);
  const text = legacyHookDecode(bytes, stated ?? "utf-8");
  if (text.includes("\0")) throw new Unreadable("it is not text", SAVE_AS_UTF8);
  if (!stated && !isUtf8(bytes))
    throw new Unreadable(`line ${lineAt(text, text.indexOf("\ufffd"))} is not in UTF-8`, SAVE_AS_UTF8);
  // Output that was pasted from a terminal contains colour codes, which are removed.
  return stripVTControlCharacters(text).replace(/\r\n?/g, "\n");
}

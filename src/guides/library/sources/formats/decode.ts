// Bytes as text with plain line ends.
import { isUtf8 } from "node:buffer";
import { stripVTControlCharacters } from "node:util";
// Node 20's own decoder reads windows-1252 as Latin-1, which loses quotation marks and the euro sign.
import { legacyHookDecode, normalizeEncoding } from "@exodus/bytes/encoding.js";
import { detectEncoding } from "../../../../core/text/decode.ts";
import { Unreadable } from "../unreadable.ts";
import type { Content } from "./format.ts";

/** For bytes that state no encoding. */
export function likelyEncoding(bytes: Uint8Array): string {
  const detected = detectEncoding(bytes);
  return detected !== "utf-8" || isMostlyUtf8(bytes)
    ? detected
    : (eastAsianEncoding(bytes) ?? "windows-1252");
}

/** What Windows saves in Japan and in China. Western text has its high bytes one by one, and these in long runs. */
function eastAsianEncoding(bytes: Uint8Array): string | undefined {
  if (!/(?:[\x81-\xfe][\x40-\xfe]){4}/.test(Buffer.from(bytes).toString("latin1"))) return undefined;
  const [japanese, chinese] = [legacyHookDecode(bytes, "shift_jis"), legacyHookDecode(bytes, "gb18030")];
  if (!japanese.includes("\ufffd") && /\p{sc=Hiragana}/u.test(japanese)) return "shift_jis";
  return chinese.includes("\ufffd") ? undefined : "gb18030";
}

/** One stray byte must not garble every other letter beyond ASCII. */
function isMostlyUtf8(bytes: Uint8Array): boolean {
  if (isUtf8(bytes)) return true;
  const beyondAscii = new TextDecoder().decode(bytes).replace(/[\0-\x7f]+/g, "");
  return beyondAscii.replaceAll("\ufffd", "").length > beyondAscii.length / 2;
}

/** A byte order mark overrules the charset, and is dropped. */
export function textOf({ bytes, charset = "" }: Pick<Content, "bytes" | "charset">): string {
  const text = legacyHookDecode(bytes, normalizeEncoding(charset) ?? likelyEncoding(bytes));
  if (text.includes("\0")) throw new Unreadable("it is not text", "Save it as UTF-8 text.");
  // Output that was pasted from a terminal has its colours.
  return stripVTControlCharacters(text).replace(/\r\n?/g, "\n");
}

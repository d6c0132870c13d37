// Removes IP addresses and scope values, such as a node's name, from text that is to be stored in a case.
import { isIPv6 } from "node:net";
import { applyMasks, type MaskSpan } from "../../../core/redaction/masks.ts";
import { clip, escapeRegExp } from "../../../core/text/text.ts";
import { NOTE_CHARS_MAX } from "../../../knowledge/limits.ts";
import type { PlaybookScope } from "../placeholders.ts";

const IPV4 = /(?<![a-z\d]|\d\.)(?:\d{1,3}\.){3}\d{1,3}(?!\.?\d)/gi;
/** Times and PCI addresses match this too, so each match is confirmed with Node's `isIPv6`. */
const MAYBE_IPV6 =
  /(?<![a-z\d])(?:[\da-f]{1,4}|:(?=:))(?::[\da-f]{0,4}){1,8}(?:(?:\.\d{1,3}){3})?(?![a-z\d])/gi;

/** With the scope `node=gpu-7`, "gpu-7" becomes `<node>`, which can be filled in again for a later reader. */
export function maskForCase(text: string, scope: PlaybookScope): string {
  const spans = [...valuesIn(text, scope), ...addressesIn(text)];
  return clip(applyMasks(text, spans), NOTE_CHARS_MAX);
}

const spanOf = (start: number, found: string, name: string): MaskSpan => ({
  start,
  end: start + found.length,
  mask: `<${name}>`,
});

function valuesIn(text: string, scope: PlaybookScope): MaskSpan[] {
  return Object.entries(scope).flatMap(([name, value]) => {
    const pattern = new RegExp(`(?<![a-z\\d])${escapeRegExp(value)}(?![a-z\\d])`, "gi");
    return [...text.matchAll(pattern)].map((match) => spanOf(match.index, match[0], name));
  });
}

function addressesIn(text: string): MaskSpan[] {
  const long = [...text.matchAll(MAYBE_IPV6)].flatMap(({ index, 0: found }) => {
    // A trailing colon may be punctuation. A match without a digit is a name in code, such as `add::bad`.
    const address = [found, found.replace(/:$/, "")].find((one) => isIPv6(one) && /\d/.test(one));
    return address ? spanOf(index, address, "ip") : [];
  });
  return [...long, ...[...text.matchAll(IPV4)].map((match) => spanOf(match.index, match[0], "ip"))];
}

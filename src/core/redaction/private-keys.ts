import { type MaskSpan, SECRET_MASK } from "./masks.ts";

/** The BEGIN or END line of a PEM or PGP private key, or the line before the body of a PuTTY key. */
const KEY_MARKER = /-{4,5} ?(BEGIN|END) [A-Z0-9 ]{0,40}PRIVATE KEY(?: BLOCK)? ?-{4,5}|Private-Lines: \d+/g;
/** A line of a key's body, perhaps inside a string literal, or a header such as `Proc-Type: 4,ENCRYPTED`. */
const KEY_BODY_LINE = /[A-Za-z0-9+/=]{16}(?:\\n)?["',\\ ]{0,4}$|^\s*[A-Za-z0-9+/=]*$|^[\w-]+: \S+$/;
/** A body on the same line as BEGIN, as in JSON, where the line ends are written `\n`. */
const BASE64_START = /^[ \\n]*[A-Za-z0-9+/=]{16}/;

/** Finds the bodies of private keys, even if truncation has removed the BEGIN or the END line. */
export function findPrivateKeys(text: string): MaskSpan[] {
  const marks = [...text.matchAll(KEY_MARKER)];
  const spans: MaskSpan[] = [];
  for (const [index, mark] of marks.entries()) {
    const previous = marks[index - 1];
    const next = marks[index + 1];
    if (mark[1] !== "END") {
      const start = mark.index + mark[0].length;
      const following = text.slice(start, next?.index);
      const length = next?.[1] === "END" ? following.length : bodyLength(following);
      spans.push(trimmed(text, start, start + length));
    } else if (previous?.[1] !== "BEGIN") {
      const preceding = text.slice(previous ? previous.index + previous[0].length : 0, mark.index);
      spans.push(trimmed(text, mark.index - bodyLengthBeforeEnd(preceding), mark.index));
    }
  }
  return spans;
}

/** The length of the body after a BEGIN line that has no END. */
function bodyLength(following: string): number {
  const [restOfLine = "", ...lines] = following.split("\n");
  if (BASE64_START.test(restOfLine)) return restOfLine.length;
  const body = leadingBody(lines);
  return body.trim() === "" ? 0 : restOfLine.length + 1 + body.length;
}

/** The length of the body before an END line that has no BEGIN. */
function bodyLengthBeforeEnd(preceding: string): number {
  const [startOfLine = "", ...lines] = preceding.split("\n").reverse();
  const body = leadingBody(lines);
  if (body.trim() !== "") return startOfLine.length + 1 + body.length;
  return KEY_BODY_LINE.test(startOfLine) ? startOfLine.length : 0;
}

function leadingBody(lines: string[]): string {
  const end = lines.findIndex((line) => !KEY_BODY_LINE.test(line.trim()));
  return lines.slice(0, end < 0 ? undefined : end).join("\n");
}

function trimmed(text: string, start: number, end: number): MaskSpan {
  const body = text.slice(start, end);
  return { start: end - body.trimStart().length, end: start + body.trimEnd().length, mask: SECRET_MASK };
}

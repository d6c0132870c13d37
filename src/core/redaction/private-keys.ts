import { SECRET_MASK, type Span } from "./masks.ts";

const ARMOUR = /-{4,5} ?(BEGIN|END) [A-Z0-9 ]{0,40}PRIVATE KEY(?: BLOCK)? ?-{4,5}|Private-Lines: \d+/g;
const BASE64_LINE_END = /[A-Za-z0-9+/=]{16}(?:\\n)?["',\\ ]{0,4}$|^\s*[A-Za-z0-9+/=]*$|^[\w-]+: \S+$/;
const BASE64_START = /^[ \\n]*[A-Za-z0-9+/=]{16}/;

/** The bodies of private keys, also of one that has lost its first or its last line. */
export function findPrivateKeys(text: string): Span[] {
  const marks = [...text.matchAll(ARMOUR)];
  const spans: Span[] = [];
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
      spans.push(trimmed(text, mark.index - lostBodyLength(preceding), mark.index));
    }
  }
  return spans;
}

function bodyLength(following: string): number {
  const [restOfLine = "", ...lines] = following.split("\n");
  if (BASE64_START.test(restOfLine)) return restOfLine.length;
  const body = leadingBody(lines);
  return body.trim() === "" ? 0 : restOfLine.length + 1 + body.length;
}

function lostBodyLength(preceding: string): number {
  const [startOfLine = "", ...lines] = preceding.split("\n").reverse();
  const body = leadingBody(lines);
  if (body.trim() !== "") return startOfLine.length + 1 + body.length;
  return BASE64_LINE_END.test(startOfLine) ? startOfLine.length : 0;
}

function leadingBody(lines: string[]): string {
  const end = lines.findIndex((line) => !BASE64_LINE_END.test(line.trim()));
  return lines.slice(0, end < 0 ? undefined : end).join("\n");
}

function trimmed(text: string, start: number, end: number): Span {
  const body = text.slice(start, end);
  return { start: end - body.trimStart().length, end: start + body.trimEnd().length, mask: SECRET_MASK };
}

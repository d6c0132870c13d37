import { LINE_CHARS_MAX, LINE_END_CHARS } from "../limits.ts";
import { ERROR_WORD } from "./error-words.ts";

const WORD_BREAK = /[\s"']/;
const LINE_BREAK = /[\n\r]/g;

/** Turns pieces of one stream's text into whole lines of bounded length. */
export class LineBuffer {
  /** The start of the unfinished line, one character beyond the limit at most. */
  #start = "";
  /** The latest characters of the unfinished line that did not fit in its start. */
  #end = "";

  /** Returns the lines that `text` completes. A carriage return also ends one, as in progress bars. */
  push(text: string): string {
    let lines = "";
    let position = 0;
    while (position < text.length) {
      // Most lines are short, so they are copied in batches and not one by one.
      const shortLines = this.#start === "" ? wholeLinesAt(text, position) : "";
      lines += shortLines;
      position += shortLines.length;
      if (shortLines !== "") continue;

      LINE_BREAK.lastIndex = position;
      const lineEnd = LINE_BREAK.exec(text)?.index ?? text.length;
      this.#extend(text.slice(position, lineEnd));
      if (lineEnd < text.length) lines += this.#finish() + text.charAt(lineEnd);
      position = lineEnd + 1;
    }
    return lines;
  }

  /** The line whose line end has not arrived yet. If it is too long, it is clipped with `…`. */
  unfinished(): string {
    if (this.#start.length <= LINE_CHARS_MAX) return this.#start;
    // The end of a clipped line is kept only from an error word on. Cut anywhere else, it could begin in the
    // middle of a secret, which redaction would no longer recognise.
    const end = (this.#start + this.#end).slice(-LINE_END_CHARS);
    const errorAt = end.search(ERROR_WORD);
    const start = wholeWords(this.#start.slice(0, LINE_CHARS_MAX - LINE_END_CHARS - 2));
    return errorAt < 0 ? `${start}…` : `${start}…\n${end.slice(errorAt)}`;
  }

  #extend(text: string): void {
    const room = LINE_CHARS_MAX + 1 - this.#start.length;
    this.#start += text.slice(0, room);
    if (text.length <= room) return;
    this.#end = (this.#end + text.slice(room).slice(-LINE_END_CHARS)).slice(-LINE_END_CHARS);
  }

  #finish(): string {
    const line = this.unfinished();
    this.#start = "";
    this.#end = "";
    return line;
  }
}

/** The complete lines from `position` on that together fit the length limit of one line. */
function wholeLinesAt(text: string, position: number): string {
  const window = text.slice(position, position + LINE_CHARS_MAX + 1);
  const lastBreak = window.lastIndexOf("\n");
  return window.slice(0, (lastBreak < 0 ? window.lastIndexOf("\r") : lastBreak) + 1);
}

/** Drops a last word that was cut, because redaction would not recognise half a token or half an address. */
function wholeWords(text: string): string {
  let length = text.length;
  while (length > 0 && !WORD_BREAK.test(text.charAt(length - 1))) length--;
  return text.slice(0, length);
}

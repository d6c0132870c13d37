// Reads lines from one open log file, in UTF-8 or UTF-16. It holds the descriptor, so it keeps reading the
// same file after a rename.
import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { derivedId } from "../../core/hash.ts";
import { BYTE_ORDER_MARK_BYTES, encodingOf } from "../../core/text/decode.ts";

/**
 * A position in a log that can be found again after a restart. It is stored on the board, and contains none
 * of the log's text.
 */
export interface LogPosition {
  inode: string;
  offset: number;
  /** A hash of the bytes just before the offset. It reveals a file that was truncated and filled again. */
  anchor: string;
}

export interface LogFileLine {
  offset: number;
  text: string;
}

const ANCHOR_BYTES = 512;
const CHUNK_BYTES = 1024 * 1024;
/** A line end. Windows and terminals turn LF into CRLF even after a CR, which gives CR CR LF. */
const LINE_END = /\r{0,2}\n|\r/g;

export class LogFile {
  readonly inode: string;
  readonly #descriptor: number;

  constructor(path: string) {
    this.#descriptor = openSync(path, "r");
    this.inode = String(fstatSync(this.#descriptor, { bigint: true }).ino);
  }

  get size(): number {
    return fstatSync(this.#descriptor).size;
  }

  get changedAtMs(): number {
    return fstatSync(this.#descriptor).mtimeMs;
  }

  positionAt(offset: number): LogPosition {
    const start = Math.max(0, offset - ANCHOR_BYTES);
    return {
      inode: this.inode,
      offset,
      anchor: derivedId(16, this.#read(start, offset - start).toString("latin1")),
    };
  }

  /**
   * Whether this is the file of that position, or a copy of it. At offset 0 there are no bytes to compare, so
   * the inode decides.
   */
  has({ inode, offset, anchor }: LogPosition): boolean {
    return offset === 0
      ? inode === this.inode
      : this.size >= offset && this.positionAt(offset).anchor === anchor;
  }

  /**
   * The next chunk's complete lines, and the offset after them. With `isFinal`, a last line needs no line
   * end.
   */
  readLines(from: number, isFinal: boolean): { lines: LogFileLine[]; end: number } {
    // The encoding comes from the byte order mark, since PowerShell redirects output as UTF-16.
    const encoding = encodingOf(this.#read(0, BYTE_ORDER_MARK_BYTES));
    const decoder = new TextDecoder(encoding);
    const unitBytes = encoding === "utf-8" ? 1 : 2;
    // Decodes to one character for each code unit, so that an index in the text converts to a byte offset.
    const unitsOf = (bytes: Buffer): string =>
      unitBytes === 1
        ? bytes.toString("latin1")
        : new TextDecoder(encoding, { ignoreBOM: true }).decode(bytes);

    const bytes = this.#read(from, CHUNK_BYTES);
    const followsReturn = from >= unitBytes && unitsOf(this.#read(from - unitBytes, unitBytes)) === "\r";
    const lines: LogFileLine[] = [];
    let start = 0;
    const take = (end: number): void => {
      lines.push({ offset: from + start, text: decoder.decode(bytes.subarray(start, end)) });
    };
    for (const { 0: lineEnd, index } of unitsOf(bytes).matchAll(LINE_END)) {
      // The last read may have ended between the two halves of a CRLF.
      const isSecondHalf = index === 0 && followsReturn && lineEnd.endsWith("\n");
      if (!isSecondHalf) take(index * unitBytes);
      start = (index + lineEnd.length) * unitBytes;
    }
    const isFull = bytes.length === CHUNK_BYTES;
    const takesRest = start < bytes.length && (isFull ? start === 0 : isFinal);
    if (takesRest) take(bytes.length);
    return { lines, end: from + (takesRest ? bytes.length : start) };
  }

  close(): void {
    closeSync(this.#descriptor);
  }

  #read(position: number, length: number): Buffer {
    const buffer = Buffer.allocUnsafe(length);
    return buffer.subarray(0, readSync(this.#descriptor, buffer, 0, length, position));
  }
}

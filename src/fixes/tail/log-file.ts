// One file of a log, which stays the same file whatever it is renamed to.
import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { derivedId } from "../../core/hash.ts";
import { BYTE_ORDER_MARK_BYTES, encodingOf } from "../../core/text/decode.ts";

/** A place in a log that can be found again, and that holds none of its text. */
export interface Mark {
  inode: string;
  offset: number;
  /** A digest of the bytes before it, which tells a file that was emptied and filled again. */
  anchor: string;
}

export interface LogLine {
  offset: number;
  text: string;
}

const ANCHOR_BYTES = 512;
const CHUNK_BYTES = 1024 * 1024;
/** Windows and terminals turn LF into CRLF, also where a program has already written the CR. */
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

  markAt(offset: number): Mark {
    const start = Math.max(0, offset - ANCHOR_BYTES);
    return {
      inode: this.inode,
      offset,
      anchor: derivedId(16, this.#read(start, offset - start).toString("latin1")),
    };
  }

  /** Whether this is the marked file, or a copy of it. A mark at the very start fits every file's bytes. */
  has({ inode, offset, anchor }: Mark): boolean {
    return offset === 0 ? inode === this.inode : this.size >= offset && this.markAt(offset).anchor === anchor;
  }

  /** The next whole lines, and where they end. With `isFinal`, a last line needs no line end. */
  readLines(from: number, isFinal: boolean): { lines: LogLine[]; end: number } {
    // PowerShell redirects output as UTF-16.
    const encoding = encodingOf(this.#read(0, BYTE_ORDER_MARK_BYTES));
    const decoder = new TextDecoder(encoding);
    const unitBytes = encoding === "utf-8" ? 1 : 2;
    // One character for each code unit, so that a place in this text gives a place in the file.
    const unitsOf = (bytes: Buffer): string =>
      unitBytes === 1
        ? bytes.toString("latin1")
        : new TextDecoder(encoding, { ignoreBOM: true }).decode(bytes);

    const bytes = this.#read(from, CHUNK_BYTES);
    const followsReturn = from >= unitBytes && unitsOf(this.#read(from - unitBytes, unitBytes)) === "\r";
    const lines: LogLine[] = [];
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

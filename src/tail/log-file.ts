// One file of a log, which stays the same file whatever it is renamed to.
import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { derivedId } from "../base/hash.ts";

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
    const encoding = this.#read(0, 2).equals(Buffer.from([0xff, 0xfe])) ? "utf16le" : "utf8";
    const newline = Buffer.from("\n", encoding);
    const bytes = this.#read(from, CHUNK_BYTES);
    const lines: LogLine[] = [];
    let start = 0;
    const take = (end: number): void => {
      lines.push({
        offset: from + start,
        text: bytes.toString(encoding, start, end).replace(/^\ufeff|\r?\n$/g, ""),
      });
      start = end;
    };
    for (let at = bytes.indexOf(newline); at >= 0; at = bytes.indexOf(newline, at + 1)) {
      if (at % newline.length === 0) take(at + newline.length);
    }
    const isFull = bytes.length === CHUNK_BYTES;
    if (start < bytes.length && (isFull ? start === 0 : isFinal)) take(bytes.length);
    return { lines, end: from + start };
  }

  close(): void {
    closeSync(this.#descriptor);
  }

  #read(position: number, length: number): Buffer {
    const buffer = Buffer.allocUnsafe(length);
    return buffer.subarray(0, readSync(this.#descriptor, buffer, 0, length, position));
  }
}

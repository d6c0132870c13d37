// Reads a log onward from a mark, through rotation and truncation.
import { readdirSync, statSync } from "node:fs";
import { basename, dirname, extname, join } from "node:path";
import { EntryGrouper, type LogEntry } from "./entries.ts";
import { LogFile, type Mark } from "./log-file.ts";

/** Whole entries, and the mark from which a restart goes on. */
export interface Batch {
  entries: LogEntry[];
  mark: Mark;
}

export class Follower {
  readonly #path: string;
  readonly #grouper = new EntryGrouper();
  #file: LogFile | undefined;
  /** How far lines have been read. The open entry lies before it. */
  #read: Mark | undefined;

  constructor(path: string, from: Mark | undefined) {
    this.#path = path;
    this.#read = from;
  }

  /** All that is new. With `isQuiet`, the last entry is taken to be complete. */
  *catchUp(isQuiet: boolean): Generator<Batch> {
    const present = openIfThere(this.#path);
    const read = this.#read;
    if (read && !(present?.inode === read.inode && present.has(read))) {
      if (!present && !this.#file) return;
      yield* this.#finishFormerFile(read, present);
      if (!present) return;
      this.#read = present.has(read) && read.offset > 0 ? present.markAt(read.offset) : undefined;
    }
    this.close();
    this.#file = present;
    if (present) yield* this.#drain(present, this.#read?.offset ?? 0, { isQuiet, isFinal: false });
  }

  /** For a reader that stops here and now, and so takes a last line without its end. */
  *finish(): Generator<Batch> {
    yield* this.catchUp(false);
    if (this.#file?.has(this.#read ?? this.#file.markAt(0)))
      yield* this.#drain(this.#file, this.#read?.offset ?? 0, { isQuiet: true, isFinal: true });
  }

  close(): void {
    this.#file?.close();
    this.#file = undefined;
  }

  /** The rest is in the file that is still open, or in one that rotation has renamed or copied. */
  *#finishFormerFile(read: Mark, present: LogFile | undefined): Generator<Batch> {
    // An editor or a sync tool may have replaced the file by a longer copy of itself.
    if (present && read.offset > 0 && present.has(read)) return;
    const former = this.#file?.has(read) ? this.#file : this.#rotatedFile(read);
    if (former) {
      // Until a new file appears, its writer may go on in the renamed one.
      yield* this.#drain(former, read.offset, {
        isQuiet: present !== undefined,
        isFinal: present !== undefined,
      });
      if (former !== this.#file) former.close();
      return;
    }
    const last = this.#grouper.flush();
    if (last) yield { entries: [last], mark: read };
  }

  #rotatedFile(read: Mark): LogFile | undefined {
    const stem = basename(this.#path, extname(this.#path));
    const siblings = readdirSync(dirname(this.#path)).filter(
      (name) => name.startsWith(stem) && name !== basename(this.#path),
    );
    for (const name of siblings) {
      const file = openIfThere(join(dirname(this.#path), name));
      if (file?.has(read)) return file;
      file?.close();
    }
    return undefined;
  }

  *#drain(
    file: LogFile,
    from: number,
    { isQuiet, isFinal }: { isQuiet: boolean; isFinal: boolean },
  ): Generator<Batch> {
    for (let offset = from; ; ) {
      const { lines, end } = file.readLines(offset, isFinal);
      const isAtEnd = end === offset;
      const entries = lines.flatMap((line) => this.#grouper.add(line.text, line.offset) ?? []);
      // A log that has just grown is not quiet.
      const last = isAtEnd && (isFinal || (isQuiet && offset === from)) ? this.#grouper.flush() : undefined;
      if (last) entries.push(last);
      this.#read = file.markAt(end);
      if (entries.length > 0 || !isAtEnd)
        yield { entries, mark: file.markAt(this.#grouper.openOffset ?? end) };
      if (isAtEnd) return;
      offset = end;
    }
  }
}

function openIfThere(path: string): LogFile | undefined {
  return statSync(path, { throwIfNoEntry: false })?.isFile() ? new LogFile(path) : undefined;
}

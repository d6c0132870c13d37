// Reads the entries of a log from a saved position onward, and follows the log through rotation and
// truncation.
import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, dirname, extname, join } from "node:path";
import { EntryGrouper, type LogEntry } from "./entries.ts";
import { LogFile, type LogPosition } from "./log-file.ts";

/** Complete entries, and the position from which a restart would continue. */
export interface LogBatch {
  entries: LogEntry[];
  position: LogPosition;
}

const ROTATION_SUFFIX = /^[._-](?:\d[\d._:T-]*|old|bak|prev)$/;

export class LogFollower {
  readonly #path: string;
  readonly #grouper = new EntryGrouper();
  #file: LogFile | undefined;
  /** How far lines have been read. An entry that is still open starts before this position. */
  #read: LogPosition | undefined;

  constructor(path: string, from: LogPosition | undefined) {
    this.#path = path;
    this.#read = from;
  }

  get isMidLine(): boolean {
    return this.#file !== undefined && this.#file.size > (this.#read?.offset ?? 0);
  }

  /**
   * Reads everything new. Pass `isQuiet` if the log has stopped growing, so that its last entry counts as
   * complete.
   */
  *catchUp(isQuiet: boolean): Generator<LogBatch> {
    const present = openIfThere(this.#path);
    const read = this.#read;
    if (read && !(present?.inode === read.inode && present.has(read))) {
      const former = this.#formerFile(read, present);
      // The log was rotated. Until the new file has content, the writer may still be appending to the renamed
      // one.
      if (former && !present?.size) {
        present?.close();
        return yield* this.#drain(this.#switchTo(former), read.offset, { isQuiet, isFinal: false });
      }
      if (!present) return;
      if (former || read.offset === 0 || !present.has(read)) yield* this.#finishRotated(read, former);
    }
    if (present)
      yield* this.#drain(this.#switchTo(present), this.#read?.offset ?? 0, { isQuiet, isFinal: false });
  }

  /**
   * Reads to the very end, including a last line without a line end. It is for a caller that stops
   * afterwards.
   */
  *finish(): Generator<LogBatch> {
    yield* this.catchUp(false);
    if (this.#file?.has(this.#read ?? this.#file.positionAt(0)))
      yield* this.#drain(this.#file, this.#read?.offset ?? 0, { isQuiet: true, isFinal: true });
  }

  close(): void {
    this.#file?.close();
    this.#file = undefined;
  }

  #switchTo(file: LogFile): LogFile {
    if (file !== this.#file) this.close();
    this.#file = file;
    return file;
  }

  /**
   * Finds the file that was being read before a rotation: renamed, copied, or deleted but still open here.
   */
  #formerFile(read: LogPosition, present: LogFile | undefined): LogFile | undefined {
    for (const path of this.#siblings()) {
      const file = openIfThere(path);
      if (file?.has(read)) return file;
      file?.close();
    }
    // An editor or a sync tool may have replaced the file with a longer copy of itself. That is no rotation.
    const isReplaced = read.offset > 0 && present?.has(read);
    return !isReplaced && this.#file?.has(read) ? this.#file : undefined;
  }

  /** Reads the former file to its end, and then any files that were rotated after it. */
  *#finishRotated(read: LogPosition, former: LogFile | undefined): Generator<LogBatch> {
    const toTheEnd = { isQuiet: true, isFinal: true };
    if (former) {
      const later = this.#rotatedSince(former.changedAtMs);
      yield* this.#drain(this.#switchTo(former), read.offset, toTheEnd);
      for (const path of later) yield* this.#drain(this.#switchTo(new LogFile(path)), 0, toTheEnd);
    }
    const last = this.#grouper.flush();
    if (last) yield { entries: [last], position: read };
    this.#read = undefined;
  }

  /** The rotated files that were modified after `sinceMs`, oldest first. */
  #rotatedSince(sinceMs: number): string[] {
    const later = this.#siblings()
      .map((path) => ({ path, stats: statSync(path) }))
      .filter(({ stats }) => stats.isFile() && stats.mtimeMs > sinceMs);
    return later.sort((a, b) => a.stats.mtimeMs - b.stats.mtimeMs).map(({ path }) => path);
  }

  /**
   * The log's rotated files, such as app.log.1, app.log-20260101 and app-2026-01-01.log, but not
   * app-worker.log or app.log.2.gz.
   */
  #siblings(): string[] {
    const [folder, name, extension] = [dirname(this.#path), basename(this.#path), extname(this.#path)];
    const stem = basename(name, extension);
    const isRotated = (other: string): boolean =>
      other.startsWith(stem) && ROTATION_SUFFIX.test(other.slice(stem.length).replace(extension, ""));
    return existsSync(folder)
      ? readdirSync(folder)
          .filter(isRotated)
          .map((other) => join(folder, other))
      : [];
  }

  *#drain(
    file: LogFile,
    from: number,
    { isQuiet, isFinal }: { isQuiet: boolean; isFinal: boolean },
  ): Generator<LogBatch> {
    for (let offset = from; ; ) {
      const { lines, end } = file.readLines(offset, isFinal);
      const isAtEnd = end === offset;
      const entries = lines.flatMap((line) => this.#grouper.add(line.text, line.offset) ?? []);
      // The last entry is completed only at a final read, or if the log was quiet and this read found nothing
      // new.
      const last = isAtEnd && (isFinal || (isQuiet && offset === from)) ? this.#grouper.flush() : undefined;
      if (last) entries.push(last);
      this.#read = file.positionAt(end);
      if (entries.length > 0 || !isAtEnd)
        yield { entries, position: file.positionAt(this.#grouper.openOffset ?? end) };
      if (isAtEnd) return;
      offset = end;
    }
  }
}

function openIfThere(path: string): LogFile | undefined {
  return statSync(path, { throwIfNoEntry: false })?.isFile() ? new LogFile(path) : undefined;
}

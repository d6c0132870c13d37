// The main loop of `library add`: reads each source and saves its card. A source that cannot be read is
// reported and skipped.
import { join } from "node:path";
import { WaysignError } from "../../../core/errors.ts";
import { pathWithin } from "../../../core/files/paths.ts";
import type { Progress } from "../../../core/terminal/progress.ts";
import { oneLine } from "../../../core/text/text.ts";
import { PageFault } from "../documents/document.ts";
import { PAGE_FOLDERS } from "../folder.ts";
import type { Library } from "../library.ts";
import { readSources } from "../sources/read.ts";
import type { CardFiler, Filed, Filing } from "./save-card.ts";

export interface Unreadable {
  source: string;
  reason: string;
  next: string | null;
}

export interface Adding extends Filing {
  /**
   * Stop after this many cards were added or updated. Unchanged cards do not count, so the next call
   * continues where this one stopped.
   */
  limit?: number;
  progress?: Progress;
  onUnreadable(unreadable: Unreadable): void;
  onFirstWritten(): Promise<void>;
}

export async function addSources(
  library: Library,
  filer: CardFiler,
  given: readonly string[],
  { limit, progress, onUnreadable, onFirstWritten, ...filing }: Adding,
): Promise<Filed[]> {
  const { cwd, env } = library.workspace.caller;
  const ownFolders = Object.values(PAGE_FOLDERS).map((name) => join(library.folder, name));
  const skipsFolder = (path: string): boolean =>
    ownFolders.some((own) => pathWithin(own, path) !== undefined);
  const shown = (text: string): string => oneLine(library.redact(text));
  const passOver = (address: string, reason: string, next?: string): void =>
    onUnreadable({ source: shown(address), reason: shown(reason).replace(/\.$/, ""), next: next || null });

  const filed: Filed[] = [];
  let written = 0;
  const counted: Progress = (message) =>
    progress?.(`${filed.length > 0 ? `${filed.length} done. ` : ""}${shown(message)}`);
  for await (const reading of readSources(given, { cwd, env, progress: counted, skipsFolder })) {
    if (reading.kind === "unreadable") {
      passOver(reading.address, reading.reason, reading.next);
      continue;
    }
    const { address } = reading.source;
    try {
      const card = await filer.file(reading.source, filing);
      filed.push(card);
      if (card.outcome === "unchanged") continue;
      if (++written === 1) await onFirstWritten();
      if (written === limit) break;
    } catch (error) {
      if (error instanceof PageFault) passOver(address, `its card ${error.message}`);
      else if (isOfOneSource(error)) passOver(address, error.message, error.next);
      else throw error;
    }
  }
  return filed;
}

/** These errors concern only the source being added. Any other, such as a full disk, ends the whole run. */
const isOfOneSource = (error: unknown): error is WaysignError =>
  error instanceof WaysignError && (error.code === "bad_input" || error.code === "too_large");

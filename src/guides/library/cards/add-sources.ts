// The main loop of `library add`: reads each source and saves its card. A source that cannot be read is
// reported and skipped.
import { join } from "node:path";
import { WaysignError } from "../../../core/errors.ts";
import { pathWithin } from "../../../core/files/paths.ts";
import type { Progress } from "../../../core/terminal/progress.ts";
import { oneLine } from "../../../core/text/text.ts";
import { InvalidDocument } from "../documents/document.ts";
import { DOCUMENT_FOLDERS } from "../folder.ts";
import type { Library } from "../library.ts";
import { readSources } from "../sources/read.ts";
import type { CardSaver, SaveCardOptions, SavedCard } from "./save-card.ts";

export interface SkippedSource {
  source: string;
  reason: string;
  next: string | null;
}

export interface AddSourcesOptions extends SaveCardOptions {
  /**
   * Stop after this many cards were added or updated. Unchanged cards do not count, so the next call
   * continues where this one stopped.
   */
  limit?: number;
  progress?: Progress;
  onUnreadable(unreadable: SkippedSource): void;
  onFirstWritten(): Promise<void>;
}

export async function addSources(
  library: Library,
  saver: CardSaver,
  given: readonly string[],
  { limit, progress, onUnreadable, onFirstWritten, ...cardOptions }: AddSourcesOptions,
): Promise<SavedCard[]> {
  const { cwd, env } = library.workspace.caller;
  const ownFolders = Object.values(DOCUMENT_FOLDERS).map((name) => join(library.folder, name));
  const skipsFolder = (path: string): boolean =>
    ownFolders.some((own) => pathWithin(own, path) !== undefined);
  const shown = (text: string): string => oneLine(library.redact(text));
  const skip = (address: string, reason: string, next?: string): void =>
    onUnreadable({ source: shown(address), reason: shown(reason).replace(/\.$/, ""), next: next || null });

  const saved: SavedCard[] = [];
  let written = 0;
  const counted: Progress = (message) =>
    progress?.(`${saved.length > 0 ? `${saved.length} done. ` : ""}${shown(message)}`);
  for await (const outcome of readSources(given, { cwd, env, progress: counted, skipsFolder })) {
    if (outcome.kind === "unreadable") {
      skip(outcome.address, outcome.reason, outcome.next);
      continue;
    }
    const { address } = outcome.source;
    try {
      const card = await saver.save(outcome.source, cardOptions);
      saved.push(card);
      if (card.outcome === "unchanged") continue;
      if (++written === 1) await onFirstWritten();
      if (written === limit) break;
    } catch (error) {
      if (error instanceof InvalidDocument) skip(address, `its card ${error.message}`);
      else if (concernsOneSource(error)) skip(address, error.message, error.next);
      else throw error;
    }
  }
  return saved;
}

/** These errors concern only the source being added. Any other, such as a full disk, ends the whole run. */
const concernsOneSource = (error: unknown): error is WaysignError =>
  error instanceof WaysignError && (error.code === "bad_input" || error.code === "too_large");

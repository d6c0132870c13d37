// The send state: a JSON file that records what this machine has sent of a library to one knowledge base.
// Clones of a library's folder share one index there. Each sends only its own changes, so a clone that is
// behind never deletes what others have added.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { readJsonFile, writeOrExplain } from "../../../core/files/files.ts";
import { documentKey, type Visibility } from "../../../knowledge/library/types.ts";
import type { CatalogueEntry } from "../documents/catalogue-entry.ts";
import { knowledgeBaseKey, LIBRARY_FORMAT } from "../folder.ts";
import type { LibraryState } from "../library.ts";

export interface SentDocuments {
  /**
   * The knowledge base's epoch for this library. Another epoch means that its index was emptied, and all must
   * be sent again.
   */
  epoch: string;
  /**
   * The hash of each document that was sent, by its key. It is "" until the knowledge base has confirmed the
   * document.
   */
  hashes: Record<string, string>;
}

/** The field names are stored on disk. */
export interface SendState {
  format: number;
  /** The knowledge base's address. Files written by an older waysign lack it. */
  address?: string;
  folder: string;
  /**
   * True if the library is bound to this knowledge base, so that all its shared cards and topics are sent
   * there.
   */
  isWhole: boolean;
  /**
   * What was sent, by visibility. Only an older waysign sent private documents: that part exists until they
   * are withdrawn.
   */
  parts: Partial<Record<Visibility, SentDocuments>>;
  /**
   * The model and vector length with which every shared section is embedded. Unset while some may lack a
   * vector.
   */
  embeddedBy?: string;
  /** Private documents were withdrawn, but their vectors and dead rows have yet to be removed. */
  needsScrub?: boolean;
}

const fileOf = (state: LibraryState, address: string): string =>
  join(state.folder, `sent-${knowledgeBaseKey(address)}.json`);

export const readSendState = (state: LibraryState, address: string): SendState | undefined =>
  readJsonFile(fileOf(state, address));

export function writeSendState(
  state: LibraryState,
  address: string,
  sendState: Omit<SendState, "format">,
): void {
  writeOrExplain(fileOf(state, address), JSON.stringify({ ...sendState, address, format: LIBRARY_FORMAT }));
}

export function sentAddresses({ folder }: LibraryState): string[] {
  const files = readdirSync(folder).filter((name) => /^sent-\w+\.json$/.test(name));
  return files.flatMap((name) => readJsonFile<SendState>(join(folder, name))?.address ?? []);
}

/** The keys of the documents that were sent as shared, and are now private. */
export function sentAndNowPrivate(
  part: SentDocuments | undefined,
  documents: readonly CatalogueEntry[],
): string[] {
  const keys = documents.filter(({ visibility }) => visibility === "private").map(documentKey);
  return keys.filter((key) => part?.hashes[key] !== undefined);
}

export function holdsPrivate(
  { parts }: Pick<SendState, "parts">,
  documents: readonly CatalogueEntry[],
): boolean {
  return parts.private !== undefined || sentAndNowPrivate(parts.team, documents).length > 0;
}

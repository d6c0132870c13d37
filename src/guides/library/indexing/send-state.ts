// The send state: a JSON file that records what this machine has sent of a library to one knowledge base.
// Clones of a library's folder share one index there. Each sends only its own changes, so a clone that is
// behind never deletes what others have added.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { readJsonFile, writeOrExplain } from "../../../core/files/files.ts";
import { documentKey, type Visibility } from "../../../knowledge/library/library-index.ts";
import type { Listed } from "../documents/catalogue-entry.ts";
import { baseKey, LIBRARY_FORMAT } from "../folder.ts";
import type { Memo } from "../library.ts";

export interface SentPart {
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
export interface Sent {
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
  parts: Partial<Record<Visibility, SentPart>>;
  /**
   * The model and vector length with which every shared section is embedded. Unset while some may lack a
   * vector.
   */
  embeddedBy?: string;
  /** Private documents were withdrawn, but their vectors and dead rows have yet to be removed. */
  needsScrub?: boolean;
}

const fileOf = (memo: Memo, address: string): string => join(memo.folder, `sent-${baseKey(address)}.json`);

export const readSent = (memo: Memo, address: string): Sent | undefined =>
  readJsonFile(fileOf(memo, address));

export function writeSent(memo: Memo, address: string, sent: Omit<Sent, "format">): void {
  writeOrExplain(fileOf(memo, address), JSON.stringify({ ...sent, address, format: LIBRARY_FORMAT }));
}

export function sentAddresses({ folder }: Memo): string[] {
  const files = readdirSync(folder).filter((name) => /^sent-\w+\.json$/.test(name));
  return files.flatMap((name) => readJsonFile<Sent>(join(folder, name))?.address ?? []);
}

/** The keys of the documents that were sent as shared, and are now private. */
export function privateAmong(part: SentPart | undefined, documents: readonly Listed[]): string[] {
  const keys = documents.filter(({ visibility }) => visibility === "private").map(documentKey);
  return keys.filter((key) => part?.hashes[key] !== undefined);
}

export function holdsPrivate({ parts }: Pick<Sent, "parts">, documents: readonly Listed[]): boolean {
  return parts.private !== undefined || privateAmong(parts.team, documents).length > 0;
}

// What this machine has sent of a library to one knowledge base. Clones of a folder share an index, so each
// sends only its own changes, and one that is behind takes nothing away.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { readJsonFile, writeOrExplain } from "../../../core/files/files.ts";
import { documentKey, type Visibility } from "../../../knowledge/library/library-index.ts";
import type { Listed } from "../catalogue.ts";
import { baseKey, LIBRARY_FORMAT } from "../folder.ts";
import type { Memo } from "../library.ts";

export interface SentPart {
  epoch: string;
  /** By each document's key. Empty while it is on its way. */
  hashes: Record<string, string>;
}

export interface Sent {
  format: number;
  /** An older waysign did not note it. */
  address?: string;
  folder: string;
  /** The user has said that the cards and topics go there. */
  isWhole: boolean;
  /** Nothing private is sent. A private part is what an older waysign sent, until that is taken back. */
  parts: Partial<Record<Visibility, SentPart>>;
  /** The model and the length of the vectors that every section has. */
  embeddedBy?: string;
  /** Private pages have been taken back, and their vectors and dead rows have yet to follow. */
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

/** The keys of the pages that were sent as shared ones, and are private now. */
export function privateAmong(part: SentPart | undefined, documents: readonly Listed[]): string[] {
  const keys = documents.filter(({ visibility }) => visibility === "private").map(documentKey);
  return keys.filter((key) => part?.hashes[key] !== undefined);
}

export function holdsPrivate({ parts }: Pick<Sent, "parts">, documents: readonly Listed[]): boolean {
  return parts.private !== undefined || privateAmong(parts.team, documents).length > 0;
}

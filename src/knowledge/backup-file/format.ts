// A backup file is JSON Lines: a header, the records, and a trailer with the SHA-256 of all lines before it.
// Line endings are not hashed, so a copy that was converted to CRLF is still valid.
import * as z from "zod/mini";

export const header = z.object({ waysign_backup: z.int(), waysign: z.string(), made_at: z.string() });
export const trailer = z.object({ end: z.object({ records: z.int(), sha256: z.string() }) });

export const GZIP_MAGIC = Buffer.from([0x1f, 0x8b]);

export function parseLine(line: string | undefined): unknown {
  try {
    return JSON.parse(line ?? "");
  } catch {
    return undefined;
  }
}

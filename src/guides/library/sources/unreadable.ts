// The errors that readers throw for a source that cannot be read, and their conversion into a
// `SourceOutcome`.
import { messageOf, WaysignError } from "../../../core/errors.ts";
import { errorCode } from "../../../core/files/files.ts";
import { clip, oneLine } from "../../../core/text/text.ts";
import { MIB, REASON_CHARS_MAX } from "./limits.ts";
import type { SourceOutcome } from "./source.ts";

/** The message completes "It cannot be read: …", and `next` tells the user what would help. */
export class UnreadableSource extends Error {
  readonly next: string;

  constructor(reason: string, next: string) {
    super(reason);
    this.next = next;
  }
}

/**
 * The file is of no kind that the library takes, such as JSON that holds no bookmarks. It is skipped silently
 * if it was found in a folder, and reported if the user named it.
 */
export class NotASource extends UnreadableSource {}

export const IN_PARTS = "Add it in smaller parts.";

const MISSING = new UnreadableSource("there is no such file or folder", "Check the path.");
const FORBIDDEN = new UnreadableSource("permission is denied", "Check its permissions.");
const BY_SYSTEM_CODE = new Map([
  ["ENOENT", MISSING],
  ["ENOTDIR", MISSING],
  ["EACCES", FORBIDDEN],
  ["EPERM", FORBIDDEN],
  [
    "ELOOP",
    new UnreadableSource("it is a link that leads back to itself", "Name the file that it should lead to."),
  ],
]);

export function tooLarge(bytesMax: number, what = "it"): UnreadableSource {
  return new UnreadableSource(`${what} is larger than ${bytesMax / MIB} MiB`, IN_PARTS);
}

export function unreadableOutcome(address: string, error: unknown): SourceOutcome {
  const known = BY_SYSTEM_CODE.get(errorCode(error)) ?? error;
  const hasNext = known instanceof UnreadableSource || known instanceof WaysignError;
  return {
    kind: "unreadable",
    address,
    reason: clip(oneLine(messageOf(known)).replace(/\.$/, ""), REASON_CHARS_MAX),
    next: hasNext ? known.next : "Check that it opens in another program, and save it again.",
  };
}

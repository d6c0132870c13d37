import type { SchemaRefusal } from "../../migrations/ledger.ts";
import { errorCode } from "./error-code.ts";
import { ADDON_FAULT_CODE } from "./library.ts";
import { isBusy } from "./sqlite.ts";

/** Why the board cannot be used. "no_addon" means that SQLite's native addon did not load. */
export type BoardFaultReason =
  { kind: "busy" | "read_only" | "full" | "damaged" | "no_addon" } | SchemaRefusal;

/**
 * Thrown when the board's storage fails: it is locked, read-only, full or damaged, or has an unusable schema.
 * An expected "no", such as a task that is already held, is returned as a value instead.
 */
export class BoardFault extends Error {
  readonly folder: string;
  readonly reason: BoardFaultReason;

  constructor(folder: string, reason: BoardFaultReason, cause?: unknown) {
    super(`board ${reason.kind}: ${folder}`, { cause });
    this.folder = folder;
    this.reason = reason;
  }

  get allowsReads(): boolean {
    return this.reason.kind === "read_only" || this.reason.kind === "full";
  }
}

export function lacksAddon(error: unknown): boolean {
  return error instanceof BoardFault && error.reason.kind === "no_addon";
}

const REASON_BY_CODE = [
  [/^(SQLITE_(READONLY|CANTOPEN|PERM)|EROFS|EACCES|EPERM|ENOTDIR|EEXIST)/, "read_only"],
  [/^(SQLITE_(FULL|IOERR_(WRITE|SHMSIZE|SHMOPEN|TRUNCATE))|ENOSPC|EDQUOT)/, "full"],
  [/^SQLITE_(CORRUPT|NOTADB)/, "damaged"],
  [ADDON_FAULT_CODE, "no_addon"],
] as const;

/** Runs `work`, and rethrows a storage error as a `BoardFault`. Any other error passes through unchanged. */
export function withBoardFaults<T>(folder: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    const kind = isBusy(error) ? "busy" : REASON_BY_CODE.find(([code]) => code.test(errorCode(error)))?.[1];
    throw kind ? new BoardFault(folder, { kind }, error) : error;
  }
}

/** Runs an optional write, such as a reader's heartbeat. Returns false if a `BoardFault` prevented it. */
export function ifWritable(write: () => unknown): boolean {
  try {
    write();
    return true;
  } catch (error) {
    ignoreBoardFault(error);
    return false;
  }
}

/** Swallows a `BoardFault`, and rethrows any other error. */
export function ignoreBoardFault(error: unknown): undefined {
  if (!(error instanceof BoardFault)) throw error;
}

import type { SchemaRefusal } from "../migrations/ledger.ts";
import { errorCode } from "./error-code.ts";
import { isBusy } from "./sqlite.ts";

export type BoardTrouble = { kind: "busy" | "read_only" | "full" | "damaged" | "no_addon" } | SchemaRefusal;

/** The board itself cannot be used. A refusal of one request is a value, never this. */
export class BoardFault extends Error {
  readonly folder: string;
  readonly trouble: BoardTrouble;

  constructor(folder: string, trouble: BoardTrouble, cause?: unknown) {
    super(`board ${trouble.kind}: ${folder}`, { cause });
    this.folder = folder;
    this.trouble = trouble;
  }

  get allowsReads(): boolean {
    return this.trouble.kind === "read_only" || this.trouble.kind === "full";
  }
}

export function lacksAddon(error: unknown): boolean {
  return error instanceof BoardFault && error.trouble.kind === "no_addon";
}

const TROUBLE_BY_CODE = [
  [/^(SQLITE_(READONLY|CANTOPEN|PERM)|EROFS|EACCES|EPERM|ENOTDIR|EEXIST)/, "read_only"],
  [/^(SQLITE_(FULL|IOERR_(WRITE|SHMSIZE|SHMOPEN|TRUNCATE))|ENOSPC|EDQUOT)/, "full"],
  [/^SQLITE_(CORRUPT|NOTADB)/, "damaged"],
  [/^(MODULE_NOT_FOUND|ERR_DLOPEN_FAILED)/, "no_addon"],
] as const;

/** Runs `work`, and names what went wrong where the board's storage is the cause. */
export function guarded<T>(folder: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    const kind = isBusy(error) ? "busy" : TROUBLE_BY_CODE.find(([code]) => code.test(errorCode(error)))?.[1];
    throw kind ? new BoardFault(folder, { kind }, error) : error;
  }
}

/** For a write that its caller can do without. Returns whether it was made. */
export function ifWritable(write: () => unknown): boolean {
  try {
    write();
    return true;
  } catch (error) {
    ignoreBoardFault(error);
    return false;
  }
}

/** Any other error is thrown again. */
export function ignoreBoardFault(error: unknown): undefined {
  if (!(error instanceof BoardFault)) throw error;
}

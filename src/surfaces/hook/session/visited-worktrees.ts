// The worktrees in which a session has worked. Most events, such as a stop, name no file, yet the board of
// each of those worktrees must get them.

import { mkdirSync, readdirSync, renameSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import type { HostEvent } from "../../../../hooks/event.ts";
import { textsOf } from "../../../../hooks/shared/payload.ts";
import { readJsonFile, replaceFile } from "../../../core/files/files.ts";
import { type Env, waysignFolders } from "../../../core/files/paths.ts";
import { derivedId } from "../../../core/hash.ts";
import { VISITED_WORKTREES } from "../limits.ts";

const FILE_NAME_CHARS_MAX = 200;

/**
 * The list is a state file in the data folder, shared by a session and its subagents. Faults in reading or
 * writing it are ignored, since without it events still reach the board around the host's folder.
 */
export class VisitedWorktrees {
  readonly #file: string;
  /**
   * The file's path between the end of a cleared conversation and the start of the next, whose id is not
   * known yet. It is a function so that other events need no hash.
   */
  readonly #parkedFile: () => string;
  readonly #event: HostEvent;
  #worktrees: string[];

  constructor(event: HostEvent, env: Env) {
    const folder = join(waysignFolders(env, event.cwd).data, "sessions");
    this.#event = event;
    this.#file = join(folder, fileNameFor(event.parent ?? event.session));
    this.#parkedFile = () => join(folder, derivedId(16, "cleared in", event.cwd));
    if (event.kind === "session_start" && event.cleared)
      ignoringFaults(() => renameSync(this.#parkedFile(), this.#file));
    this.#worktrees = textsOf(readJsonFile(this.#file));
  }

  /** The most recently added worktree comes first. */
  get worktrees(): readonly string[] {
    return this.#worktrees;
  }

  add(worktree: string): void {
    if (this.#worktrees.includes(worktree)) return;
    ignoringFaults(() => {
      if (this.#worktrees.length === 0) prepareFolder(dirname(this.#file));
      this.#worktrees = [worktree, ...this.#worktrees].slice(0, VISITED_WORKTREES.worktrees);
      replaceFile(this.#file, JSON.stringify(this.#worktrees));
    });
  }

  /**
   * Call this after every board has handled the event. At a session's end it deletes the file, or parks it
   * for `/clear`.
   */
  close(): void {
    const event = this.#event;
    if (event.kind !== "session_end" || event.parent) return;
    ignoringFaults(() => (event.cleared ? renameSync(this.#file, this.#parkedFile()) : rmSync(this.#file)));
  }
}

/** Hex makes any session id safe as a file name. A hash would make every hook load node:crypto. */
const fileNameFor = (session: string): string =>
  Buffer.from(session).toString("hex").slice(0, FILE_NAME_CHARS_MAX);

/** Creates the folder, and deletes the old files that killed hosts have left in it. */
function prepareFolder(folder: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const file of readdirSync(folder).map((name) => join(folder, name))) {
    const writtenAtMs = statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (Date.now() - writtenAtMs > VISITED_WORKTREES.keptMs) rmSync(file, { force: true });
  }
}

function ignoringFaults(work: () => void): void {
  try {
    work();
  } catch {
    // The file does not exist, or the folder cannot be written.
  }
}

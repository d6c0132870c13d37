// The worktrees in which a session has worked. Most events name no file, and each of those boards must hear them.

import { mkdirSync, readdirSync, renameSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import type { HostEvent } from "../../../../hooks/event.ts";
import { textsOf } from "../../../../hooks/shared/payload.ts";
import { readJsonFile, replaceFile } from "../../../core/files/files.ts";
import { type Env, waysignFolders } from "../../../core/files/paths.ts";
import { derivedId } from "../../../core/hash.ts";
import { VISITED } from "../limits.ts";

const FILE_NAME_CHARS_MAX = 200;

/** A note in the data folder, for a session and its subagents. Without it only the nearest board hears, so no fault here counts. */
export class Visited {
  readonly #note: string;
  /** Where the note waits between the end of a cleared conversation and the start of the next. */
  readonly #duringClear: () => string;
  readonly #event: HostEvent;
  #worktrees: string[];

  constructor(event: HostEvent, env: Env) {
    const folder = join(waysignFolders(env, event.cwd).data, "sessions");
    this.#event = event;
    this.#note = join(folder, fileNameFor(event.parent ?? event.session));
    this.#duringClear = () => join(folder, derivedId(16, "cleared in", event.cwd));
    if (event.kind === "session_start" && event.cleared)
      quietly(() => renameSync(this.#duringClear(), this.#note));
    this.#worktrees = textsOf(readJsonFile(this.#note));
  }

  /** The latest first. */
  get worktrees(): readonly string[] {
    return this.#worktrees;
  }

  add(worktree: string): void {
    if (this.#worktrees.includes(worktree)) return;
    quietly(() => {
      if (this.#worktrees.length === 0) makeRoom(dirname(this.#note));
      this.#worktrees = [worktree, ...this.#worktrees].slice(0, VISITED.worktrees);
      replaceFile(this.#note, JSON.stringify(this.#worktrees));
    });
  }

  /** Once every board has heard the event. */
  close(): void {
    const event = this.#event;
    if (event.kind !== "session_end" || event.parent) return;
    quietly(() => (event.cleared ? renameSync(this.#note, this.#duringClear()) : rmSync(this.#note)));
  }
}

/** Any id is safe as a file name this way. A hash would cost each hook the loading of node:crypto. */
const fileNameFor = (session: string): string =>
  Buffer.from(session).toString("hex").slice(0, FILE_NAME_CHARS_MAX);

/** A host that is killed leaves its note behind. */
function makeRoom(folder: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const note of readdirSync(folder).map((name) => join(folder, name))) {
    const writtenAtMs = statSync(note, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (Date.now() - writtenAtMs > VISITED.keptMs) rmSync(note, { force: true });
  }
}

function quietly(work: () => void): void {
  try {
    work();
  } catch {
    // There is no note, or the folder cannot be written.
  }
}

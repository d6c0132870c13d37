// Stands in for an agent's worktree during a replay. Learning asks it what it would ask git, and it answers
// from the edits and commands in the transcript, or says that it does not know.

import { resolve } from "node:path";
import { pathWithin } from "../../core/files/paths.ts";
import { operandsOf } from "../../fingerprint/classification/programs.ts";
import type { FileChange } from "../../fixes/learning/changes/file-change.ts";
import { runsTests } from "../../fixes/learning/commands/effects.ts";
import type { LineStep } from "../../fixes/learning/commands/shell-line.ts";
import type { SkipReason } from "../../fixes/learning/skips.ts";
import type {
  ChangeTracker,
  SavedBaseline,
  UncommittedPaths,
  Worktree,
  WorktreeChanges,
  WrittenPaths,
} from "../../fixes/learning/worktree.ts";
import { EPISODES_PER_AGENT_MAX } from "../../fixes/limits.ts";
import type { IncomingCommit } from "../../knowledge/model/change.ts";
import { EditLog } from "./edit-log.ts";
import { REPLAYED_ROOT } from "./journal.ts";
import { fileWrittenBy } from "./journal-entries.ts";
import type { OwnFiles } from "./own-files.ts";

/**
 * An edit, the arrival of commits, or (`isBlind`) a step that changed files in a way that the transcript does
 * not show.
 */
type WorktreeEvent = { edit: FileChange } | { isBlind: true } | { arrival: IncomingCommit };

/**
 * Only this many of an agent's latest events are kept. Nothing is learned from a failure that is older than
 * those.
 */
const EVENTS_KEPT_MAX = 500;
const FAST_FORWARD = /^Updating [0-9a-f]+\.\.([0-9a-f]+)$/m;
const NOTHING_CAME = /Already up.to.date|is up to date/;

export class ReplayedWorktree implements Worktree, ChangeTracker {
  readonly root = REPLAYED_ROOT;
  readonly #ownFiles: OwnFiles | undefined;
  #events: WorktreeEvent[] = [];
  #dropped = 0;
  #uncommitted = new EditLog();
  /**
   * Whether `#uncommitted` is known to be complete. A transcript shows that only when the agent reverts
   * files, and it holds only until something else changes them.
   */
  #isReverted = false;
  /**
   * The changes that were uncommitted at each baseline. A baseline is the number of events that came before
   * it.
   */
  readonly #baselines = new Map<string, FileChange[]>();
  readonly #created = new Set<string>();

  constructor(ownFiles: OwnFiles | undefined) {
    this.#ownFiles = ownFiles;
  }

  recordEdit(given: FileChange): void {
    if (given.isUntracked) this.#created.add(given.path);
    const edit = { ...given, isUntracked: this.#created.has(given.path) };
    this.#add({ edit });
    this.#uncommitted.add(edit);
    this.#isReverted &&= edit.isUntracked;
  }

  recordStep(step: LineStep, output: string): void {
    const [subcommand, ...operands] = operandsOf(step);
    const inWorktree = (path: string): string | undefined =>
      pathWithin(this.root, resolve(this.root, step.folder ?? "..", path));
    if (step.program === "git" && subcommand === "commit") this.#uncommitted = new EditLog();
    if (step.effect === "merges" && !NOTHING_CAME.test(output)) {
      const commit = FAST_FORWARD.exec(output)?.[1];
      this.#add({ arrival: commit ? { commit, isLastOfSeveral: true } : {} });
    }
    if (step.program === "git" && step.args.includes("--hard")) this.#revert([""]);
    else if (step.program === "git" && step.effect === "edits" && subcommand !== "apply")
      this.#revert(operands.flatMap((path) => inWorktree(path) ?? []));
    else if ((step.effect === "edits" && !fileWrittenBy(step)) || step.effect === "unknown") {
      this.#add({ isBlind: true });
      const path =
        step.effect === "edits" ? inWorktree(step.outputs[0] ?? step.args.at(-1) ?? "") : undefined;
      if (path) this.#uncommitted.add({ path, stamp: "", lines: [] });
      this.#isReverted = false;
    } else if (step.effect === "changes" && !runsTests(step)) this.#isReverted = false;
  }

  has(): undefined {
    return undefined;
  }

  isTracked(path: string): boolean {
    return this.#ownFiles?.isTracked(path) || (!this.#created.has(path) && !path.startsWith(".."));
  }

  linesOf(path: string): { lines: string[]; isWhole: boolean } {
    const lines = this.#uncommitted.files.find((file) => file.path === path)?.lines ?? [];
    return {
      lines: lines.flatMap((line) => (line.startsWith("+") ? line.slice(1) : [])),
      isWhole: this.#created.has(path) && lines.length > 0,
    };
  }

  head(): undefined {
    return undefined;
  }

  changedSince(): string[] {
    return [];
  }

  hasCommit(): boolean {
    return false;
  }

  commitHolding(): undefined {
    return undefined;
  }

  async changeTracker(): Promise<ChangeTracker> {
    return this;
  }

  takeBaseline(): SavedBaseline {
    const json = String(this.#dropped + this.#events.length);
    this.#baselines.set(json, this.#uncommitted.files);
    const [oldest = ""] = this.#baselines.keys();
    if (this.#baselines.size > 2 * EPISODES_PER_AGENT_MAX) this.#baselines.delete(oldest);
    return { json, uncommitted: this.#knownUncommitted() };
  }

  changesSince(baseline: string): WorktreeChanges | SkipReason {
    const start = Number(baseline) - this.#dropped;
    const since = this.#events.slice(start);
    if (start < 0 || since.some((event) => "isBlind" in event)) return "moved";
    const edits = new EditLog();
    for (const event of since) if ("edit" in event) edits.add(event.edit);
    return {
      files: edits.files,
      leftovers: [],
      arrival: since.findLast((event) => "arrival" in event)?.arrival,
      uncommitted: this.#knownUncommitted(),
      ownChanges: () => this.#baselines.get(baseline) ?? [],
    };
  }

  writtenSince(): WrittenPaths {
    return { files: [], made: [] };
  }

  #revert(paths: readonly string[]): void {
    const isReverted = ({ path, isUntracked }: FileChange): boolean =>
      !isUntracked && paths.some((one) => one === "" || path === one || path.startsWith(`${one}/`));
    const left = this.#uncommitted.files.filter((file) => !isReverted(file));
    this.#uncommitted = new EditLog();
    for (const file of left) this.#uncommitted.add(file);
    this.#add({ isBlind: true });
    this.#isReverted = true;
  }

  #knownUncommitted(): UncommittedPaths {
    return this.#isReverted
      ? new Map(this.#uncommitted.files.map(({ path, isUntracked = false }) => [path, isUntracked]))
      : undefined;
  }

  #add(event: WorktreeEvent): void {
    this.#events.push(event);
    if (this.#events.length <= EVENTS_KEPT_MAX) return;
    this.#events.shift();
    this.#dropped++;
  }
}

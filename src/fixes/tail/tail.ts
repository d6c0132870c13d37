// Records each error of a log once. The mark moves in the transaction that records them.

import { existsSync } from "node:fs";
import { watch } from "chokidar";
import { defineFact } from "../../../coord/facts.ts";
import { derivedId } from "../../core/hash.ts";
import { SECOND } from "../../core/time/duration.ts";
import { Waker } from "../../core/time/waker.ts";
import { callingAgent } from "../../core/workspace/caller/identity.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import type { Occurrence } from "../../knowledge/events.ts";
import { recordFailure } from "../board-copy/failures/failures.ts";
import { occurrenceOf } from "../capture/occurrence.ts";
import type { LogEntry } from "./entries.ts";
import { type Batch, Follower } from "./follower.ts";
import { LogFile, type Mark } from "./log-file.ts";

/** After this long without a line, a log's last entry is taken to be complete. */
const TAIL_QUIET_MS = SECOND;

export interface TailOptions {
  /** A real path. */
  path: string;
  /** Read what is there, and end. */
  once: boolean;
  /** For a log that has no mark yet: leave out what it already holds. */
  fromEnd: boolean;
  signal: AbortSignal;
}

export interface TailStep {
  recorded: Occurrence[];
  offset: number;
}

/** Most lines are plainly no error, and are spared the pipeline. Any other script may hide one. */
const MAY_BE_ERROR =
  /error|exception|fail|fatal|panic|traceback|denied|refused|not found|fault|abort|killed|^\s+at |[^\0-\u024f]/im;
/** As Go programs word an error, with a time before it or not. */
const COMPLAINT = /^[\d\s/:.-]*(?:failed to|unable to|cannot|could not) .*: /i;
/** With its exit code hidden, output counts as a failure only where the text proves one. */
const UNLEVELLED = { command: "log | tee", exitCode: 0 };

export async function* tail(workspace: Workspace, options: TailOptions): AsyncGenerator<TailStep> {
  const { board } = workspace;
  const markFact = defineFact<Mark>(`tail ${derivedId(16, options.path)}`);
  let stored = board.write(() => {
    const end = options.fromEnd && !markFact.read(board) && endOf(options.path);
    if (end) markFact.write(board, end);
    return markFact.read(board);
  });
  let follower = new Follower(options.path, stored);

  function* record(batches: Iterable<Batch>): Generator<TailStep> {
    for (const { entries, mark } of batches) {
      const recorded = entries.flatMap((entry) => failureIn(workspace, entry) ?? []);
      const current = board.write(() => {
        const found = markFact.read(board);
        if (JSON.stringify(found) !== JSON.stringify(stored)) return found;
        for (const occurrence of recorded)
          recordFailure(board, callingAgent(workspace), { sighting: occurrence });
        markFact.write(board, mark);
        return mark;
      });
      stored = current;
      if (current !== mark) {
        // Another `tail` of this log was quicker. This one goes on from where that got to.
        follower.close();
        follower = new Follower(options.path, current);
        return;
      }
      yield { recorded, offset: mark.offset };
      if (options.signal.aborted) return;
    }
  }

  const waker = new Waker();
  const watcher = options.once ? undefined : watch(options.path, { ignoreInitial: true });
  watcher?.on("all", waker.wake).on("error", () => {});
  options.signal.addEventListener("abort", waker.wake);
  try {
    if (options.once) {
      yield* record(follower.catchUp(false));
      // Its writer may be in the middle of the last line.
      if (follower.isMidLine) await waker.wait(TAIL_QUIET_MS);
      return yield* record(follower.finish());
    }
    // Waking by time is also the poll behind the watcher, which misses changes on network drives.
    for (let isQuiet = false; !options.signal.aborted; isQuiet = !(await waker.wait(TAIL_QUIET_MS))) {
      yield* record(follower.catchUp(isQuiet));
    }
  } finally {
    follower.close();
    await watcher?.close();
  }
}

function failureIn(workspace: Workspace, { lines, level }: LogEntry): Occurrence | undefined {
  const output = lines.join("\n");
  const isProven = (): boolean =>
    MAY_BE_ERROR.test(output) && occurrenceOf(workspace, { output, ...UNLEVELLED }) !== undefined;
  const isError = level ? level === "error" : COMPLAINT.test(output) || isProven();
  return isError ? occurrenceOf(workspace, { output }) : undefined;
}

function endOf(path: string): Mark | undefined {
  if (!existsSync(path)) return undefined;
  const file = new LogFile(path);
  try {
    return file.markAt(file.size);
  } finally {
    file.close();
  }
}

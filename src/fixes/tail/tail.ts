// `waysign tail`: follows a log and records each of its errors exactly once. The position in the log is saved
// in the same transaction as the errors, so a restart loses and repeats nothing.

import { existsSync } from "node:fs";
import { watch } from "chokidar";
import { defineFact } from "../../../coord/facts.ts";
import { derivedId } from "../../core/hash.ts";
import { SECOND } from "../../core/time/duration.ts";
import { Waker } from "../../core/time/waker.ts";
import { callingAgent } from "../../core/workspace/caller/identity.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import type { Occurrence } from "../../knowledge/model/events.ts";
import { occurrenceOf } from "../capture/occurrence.ts";
import { recordFailure } from "../recording/record-failure.ts";
import type { LogEntry } from "./entries.ts";
import { type LogBatch, LogFollower } from "./follower.ts";
import { LogFile, type LogPosition } from "./log-file.ts";

/** After this long without a line, a log's last entry is taken to be complete. */
const TAIL_QUIET_MS = SECOND;

export interface TailOptions {
  /** The log's path, with symbolic links resolved. */
  path: string;
  /** Read what the log has now, and stop. */
  once: boolean;
  /** Skip what the log already holds, unless a position is saved for it. */
  fromEnd: boolean;
  signal: AbortSignal;
}

export interface TailStep {
  recorded: Occurrence[];
  offset: number;
}

/**
 * A cheap filter that spares most entries the full analysis. Text outside the Latin script passes it too,
 * since these English words cannot judge that.
 */
const MAY_BE_ERROR =
  /error|exception|fail|fatal|panic|traceback|denied|refused|not found|fault|abort|killed|^\s+at |[^\0-\u024f]/im;
/** An error as Go programs word it ("failed to open x: …"), with or without a timestamp. */
const GO_STYLE_ERROR = /^[\d\s/:.-]*(?:failed to|unable to|cannot|could not) .*: /i;
/**
 * For an entry without a level. Behind a pipe with exit code 0, the analysis finds a failure only if the text
 * proves one.
 */
const UNLEVELLED = { command: "log | tee", exitCode: 0 };

export async function* tail(workspace: Workspace, options: TailOptions): AsyncGenerator<TailStep> {
  const { board } = workspace;
  const positionFact = defineFact<LogPosition>(`tail ${derivedId(16, options.path)}`);
  let stored = board.write(() => {
    const end = options.fromEnd && !positionFact.read(board) && endOf(options.path);
    if (end) positionFact.write(board, end);
    return positionFact.read(board);
  });
  let follower = new LogFollower(options.path, stored);

  function* record(batches: Iterable<LogBatch>): Generator<TailStep> {
    for (const { entries, position } of batches) {
      const recorded = entries.flatMap((entry) => failureIn(workspace, entry) ?? []);
      const current = board.write(() => {
        const found = positionFact.read(board);
        if (JSON.stringify(found) !== JSON.stringify(stored)) return found;
        for (const occurrence of recorded) recordFailure(board, callingAgent(workspace), { occurrence });
        positionFact.write(board, position);
        return position;
      });
      stored = current;
      if (current !== position) {
        // Another `tail` of this log has recorded these entries first. Continue from its position.
        follower.close();
        follower = new LogFollower(options.path, current);
        return;
      }
      yield { recorded, offset: position.offset };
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
      // The last line is incomplete, so give its writer a moment to finish it.
      if (follower.isMidLine) await waker.wait(TAIL_QUIET_MS);
      return yield* record(follower.finish());
    }
    // The timeout also serves as polling, since the file watcher misses changes on network drives.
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
  const isError = level ? level === "error" : GO_STYLE_ERROR.test(output) || isProven();
  return isError ? occurrenceOf(workspace, { output }) : undefined;
}

function endOf(path: string): LogPosition | undefined {
  if (!existsSync(path)) return undefined;
  const file = new LogFile(path);
  try {
    return file.positionAt(file.size);
  } finally {
    file.close();
  }
}

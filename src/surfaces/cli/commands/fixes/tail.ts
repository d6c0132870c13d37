import { accessSync, constants, existsSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { EXIT, messageOf, WaysignError } from "../../../../core/errors.ts";
import { userPath } from "../../../../core/files/paths.ts";
import type { Context } from "../../../../core/operations/context.ts";
import { STOP_SIGNALS } from "../../../../core/system/stop-signals.ts";
import { lines } from "../../../../core/terminal/layout.ts";
import { COLUMNS, truncate } from "../../../../core/terminal/width.ts";
import { oneLine, plural } from "../../../../core/text/text.ts";
import { offerFilter } from "../../../../fixes/board-copy/fixes/offer.ts";
import { worktreeOf } from "../../../../fixes/learning/live/worktree.ts";
import { knownFixes, matchesOf } from "../../../../fixes/matching/known-fixes.ts";
import { tail } from "../../../../fixes/tail/tail.ts";
import { wakeDaemon } from "../../../../knowledge/daemon/wake.ts";
import type { Occurrence } from "../../../../knowledge/model/events.ts";
import { fixNotice } from "../../../../recall/notices/fix-notice.ts";
import { type CliCommand, type Invocation, print, printJson } from "../../command.ts";
import { withContext } from "../../operation-command.ts";

async function follow(context: Context, { options, caller, json, reporter }: Invocation): Promise<number> {
  const path = userPath(String(options.file), caller.env, caller.cwd);
  const once = options.once === true;
  checkLog(path, once);
  if (!existsSync(path)) context.warn(`Waiting for ${path} to appear.`);
  const stopping = new AbortController();
  for (const signal of STOP_SIGNALS) process.once(signal, () => stopping.abort());

  const seen = new Set<string>();
  let total = 0;
  for await (const { recorded, offset } of tail(context.workspace, {
    path,
    once,
    fromEnd: options.fromEnd === true,
    signal: stopping.signal,
  })) {
    total += recorded.length;
    if (recorded.length > 0) wakeDaemon(context.workspace);
    for (const occurrence of recorded) {
      if (seen.has(occurrence.failure.fingerprint)) continue;
      seen.add(occurrence.failure.fingerprint);
      reporter.clear();
      if (!json) await print(describe(context, occurrence));
    }
    if (once) reporter.progress(`Reading the log: ${Math.round(offset / 2 ** 20)} MiB`);
    // Reading a long log never waits, so this gives the signal handlers a turn.
    await nextTurn();
  }
  reporter.clear();
  await (json
    ? printJson({ recorded: total, fingerprints: [...seen] })
    : print(`Recorded ${plural(total, "failure")}.`));
  return EXIT.ok;
}

function describe({ board, workspace }: Context, occurrence: Occurrence): string {
  const { fingerprint, headline } = occurrence.failure;
  const reader = { worktree: worktreeOf(workspace) };
  const known = knownFixes(board, { occurrence }, offerFilter(workspace.config.settings), reader);
  const [match] = matchesOf(
    known.filter(({ misfit }) => !misfit),
    occurrence,
  );
  return lines(truncate(`${fingerprint}  ${oneLine(headline)}`, COLUMNS), match && fixNotice(match));
}

/** A log that is followed need not exist yet, as long as its folder does. */
function checkLog(path: string, mustExist: boolean): void {
  try {
    const isThere = mustExist || existsSync(path);
    accessSync(isThere ? path : dirname(path), constants.R_OK);
    if (isThere && !statSync(path).isFile()) throw new Error("it is not a regular file");
  } catch (cause) {
    throw new WaysignError("bad_input", {
      message: `Cannot follow ${path}: ${messageOf(cause)}.`,
      next: "Name a log file that you can read. For a command's own output, use `waysign run`.",
      cause,
    });
  }
}

export const commands: CliCommand[] = [
  {
    name: "tail",
    summary: "Follow a log file, and record each error in it once.",
    example: "tail --file logs/server.log",
    declare: (command) =>
      command
        .requiredOption("--file <path>", "The log")
        .option("--once", "Read what is new, and end")
        .option("--from-end", "The first time, leave out what it already holds"),
    execute: (invocation) => withContext(invocation, (context) => follow(context, invocation)),
  },
];

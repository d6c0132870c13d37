import { COMMAND_CHARS_MAX } from "../base/limits.ts";
import { homeFolder, pathWithin } from "../base/paths.ts";
import { clip } from "../base/text.ts";
import { analyse } from "../failure/analyse.ts";
import type { Observation } from "../failure/types.ts";
import type { Sighting } from "../knowledge/events.ts";
import type { Workspace } from "../workspace/workspace.ts";

export interface Report extends Observation {
  versions?: Record<string, string>;
}

/** What may be stored of a command's result: redacted and bounded. Undefined when it is no failure. */
export function sight(workspace: Workspace, report: Report): Sighting | undefined {
  const { caller, repository, redact } = workspace;
  const place = { cwd: report.cwd ?? caller.cwd, home: report.home ?? homeFolder(caller.env) };
  const failure = analyse(
    { ...report, ...place, worktree: worktreeOf(place.cwd, repository?.worktree) },
    redact,
  );
  if (!failure) return undefined;
  const versions = Object.entries(report.versions ?? {}).map(([tool, version]) => [
    redact(tool),
    redact(version),
  ]);
  return {
    failure,
    command: report.command ? clip(redact(report.command), COMMAND_CHARS_MAX) : null,
    exitCode: report.exitCode ?? null,
    platform: process.platform,
    versions: Object.fromEntries(versions),
  };
}

/** Output made elsewhere has nothing to do with the caller's worktree. */
function worktreeOf(cwd: string, worktree: string | undefined): string | undefined {
  return worktree && pathWithin(worktree, cwd) !== undefined ? worktree : undefined;
}

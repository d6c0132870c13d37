import { HOOK_LOG_SOURCE, logEntries, logFile } from "../../core/log.ts";
import { clip, plural } from "../../core/text/text.ts";
import { DAY, formatAge, HOUR } from "../../core/time/duration.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { type CheckResult, degraded, note, ok } from "./check.ts";

const MESSAGE_CHARS_MAX = 300;

/**
 * Reports the errors that hooks have logged in the last day. One log covers all of the user's repositories.
 */
export function checkHookFaults({ folders }: Workspace): CheckResult {
  const ageMs = (at: string): number => Date.now() - Date.parse(at);
  const faults = logEntries(folders, HOOK_LOG_SOURCE).filter(({ at }) => ageMs(at) < DAY);
  const last = faults.at(-1);
  if (!last) return ok("None in the last day.");
  return (ageMs(last.at) < HOUR ? degraded : note)(
    `${plural(faults.length, "fault")} in the last day. The latest, ${formatAge(last.at)}: ${clip(last.message, MESSAGE_CHARS_MAX)}`,
    `If another check names its cause, mend that. A fault counts for an hour. All are in ${logFile(folders)}`,
  );
}

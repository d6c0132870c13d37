import { runProgram } from "../../core/system/program.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { notificationCommand } from "../../work/needs/notify-person.ts";
import type { CheckResult } from "./check.ts";
import { degraded, ok } from "./check.ts";

/** A notification is started and not waited for, so a missing program would otherwise go unnoticed. */
export function checkNotifications({ config, caller }: Workspace): CheckResult {
  const command = notificationCommand(config);
  if (!command) return ok("Off.");
  // The first word that is no assignment of a variable is the program. The shell knows where that is.
  const program = command.split(/\s+/).find((word) => word && !/^\w+=/.test(word)) ?? "";
  const isPlain = /^[\w./-]+$/.test(program);
  if (!isPlain || runProgram("/bin/sh", ["-c", 'command -v "$0"', program], { env: caller.env }).status === 0)
    return ok("On.");
  return degraded(
    `The program ${program} was not found.`,
    "Install it, or name another in `notify.command`.",
  );
}

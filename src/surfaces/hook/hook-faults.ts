import type { Payload } from "../../../hooks/event.ts";
import { type Env, waysignFolders } from "../../core/files/paths.ts";
import { createLog, HOOK_LOG_SOURCE } from "../../core/log.ts";
import { explainFault } from "../../core/workspace/faults.ts";
import { callerRedactor } from "../../core/workspace/workspace.ts";

/** Writes the fault to the log. Returns its message and what to do about it, redacted. */
export function logFault(error: unknown, env: Env, host = ""): string {
  const redact = callerRedactor(env);
  const { message, next, code } = explainFault(error);
  createLog(waysignFolders(env, "."), HOOK_LOG_SOURCE, redact)(`${host}: ${message}`);
  // The usual advice for an unexpected fault names a flag of the CLI, which the hook does not have.
  return redact(`${message} ${code === "internal" ? "Run `waysign doctor`." : next}`);
}

/** Logs what a plugin has reported of its resident, which could not say so itself. */
export function logResidentFault({ fault }: Payload, env: Env, host: string): void {
  const what =
    fault === "hung" ? "did not answer in time, and was ended" : "keeps ending, so the program answers";
  createLog(waysignFolders(env, "."), HOOK_LOG_SOURCE, callerRedactor(env))(`${host}: Its resident ${what}.`);
}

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

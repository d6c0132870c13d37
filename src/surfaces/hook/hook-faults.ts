import { type Env, waysignFolders } from "../../core/files/paths.ts";
import { createLog, HOOK_LOG_SOURCE } from "../../core/log.ts";
import { explainFault } from "../../core/workspace/faults.ts";
import { callerRedactor } from "../../core/workspace/workspace.ts";

/** Returns the fault with its remedy, redacted. */
export function logFault(error: unknown, env: Env, host = ""): string {
  const redact = callerRedactor(env);
  const { message, next, code } = explainFault(error);
  createLog(waysignFolders(env, "."), HOOK_LOG_SOURCE, redact)(`${host}: ${message}`);
  // The remedy for an unexpected fault is a flag that the hook does not have.
  return redact(`${message} ${code === "internal" ? "Run `waysign doctor`." : next}`);
}

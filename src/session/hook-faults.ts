import { createLog, HOOK_LOG_SOURCE } from "../base/log.ts";
import { type Env, waysignFolders } from "../base/paths.ts";
import { explainFault } from "../workspace/faults.ts";
import { callerRedactor } from "../workspace/workspace.ts";

/** Returns the fault with its remedy, redacted. */
export function logFault(error: unknown, env: Env, host = ""): string {
  const redact = callerRedactor(env);
  const { message, next, code } = explainFault(error);
  createLog(waysignFolders(env, "."), HOOK_LOG_SOURCE, redact)(`${host}: ${message}`);
  // The remedy for an unexpected fault is a flag that the hook does not have.
  return redact(`${message} ${code === "internal" ? "Run `waysign doctor`." : next}`);
}

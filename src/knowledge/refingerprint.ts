import type { Redact } from "../core/redaction/redact.ts";
import { analyse } from "../fingerprint/analyse.ts";
import { RULES_VERSION } from "../fingerprint/limits.ts";
import type { Failure } from "../fingerprint/types.ts";

/** The failure as this waysign's rules see its excerpt. */
export function underPresentRules(failure: Failure, redact: Redact): Failure {
  if (failure.rulesVersion === RULES_VERSION) return failure;
  const again = analyse({ output: failure.excerpt }, redact);
  // The excerpt does not say which program ran, and rules that see no failure in it must not lose its fixes.
  return again
    ? { ...again, tool: failure.tool, code: again.code ?? failure.code }
    : { ...failure, rulesVersion: RULES_VERSION };
}

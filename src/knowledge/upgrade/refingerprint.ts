import type { Redact } from "../../core/redaction/redact.ts";
import { analyse } from "../../fingerprint/analyse.ts";
import { RULES_VERSION } from "../../fingerprint/limits.ts";
import type { Failure } from "../../fingerprint/types.ts";

/** Analyses a stored failure's excerpt again, if older fingerprint rules than this waysign's produced it. */
export function refingerprint(failure: Failure, redact: Redact): Failure {
  if (failure.rulesVersion === RULES_VERSION) return failure;
  const again = analyse({ output: failure.excerpt }, redact);
  // The tool is kept, because the excerpt does not say which program ran. If the new rules find no failure in
  // the excerpt, the old fingerprint stays, so that its fixes are not lost.
  return again
    ? { ...again, tool: failure.tool, code: again.code ?? failure.code }
    : { ...failure, rulesVersion: RULES_VERSION };
}

// The service redacts everything that it receives, although clients redact too. A client may have older rules
// than the service, or may not be waysign at all.
import type { Redact } from "../../core/redaction/redact.ts";

/** Fields with these names hold ids, hashes or times. Masking one would break whatever refers to it. */
const IDENTIFIER =
  /^(id|\w+Ids?|fingerprints?|former|first|second|episode|marks|keys?|broadKey|anyNameKey|base|at|since|until|quietUntil|priorAt|scope|kind)$/;
/** No valid request is nested this deeply, so anything deeper is replaced by null. */
const DEPTH_MAX = 10;

export function redactedAgain<Value>(value: Value, redact: Redact): Value {
  // The events of a batch often repeat a text, so each distinct text is redacted once.
  const known = new Map<string, string>();
  function text(raw: string): string {
    const redacted = known.get(raw) ?? redact(raw);
    known.set(raw, redacted);
    return redacted;
  }

  function walk(part: unknown, depth: number, isData: boolean): unknown {
    if (typeof part === "string") return text(part);
    if (typeof part !== "object" || part === null) return part;
    if (depth > DEPTH_MAX) return null;
    if (Array.isArray(part)) return part.map((item) => walk(item, depth + 1, isData));
    const entries = Object.entries(part).map(([key, item]) => {
      if (isData) return [text(key), walk(item, depth + 1, true)];
      // In the object `versions` the client chooses the keys too, so both keys and values are redacted.
      return [
        key,
        IDENTIFIER.test(key) ? item : walk(item, depth + 1, key === "versions" && !Array.isArray(item)),
      ];
    });
    return Object.fromEntries(entries);
  }
  return walk(value, 0, false) as Value;
}

// A client may be older than the service's rules, or no waysign at all.
import type { Redact } from "../../core/redaction/redact.ts";

/** Their values must stay as they are, or what refers to them would no longer find them. */
const IDENTIFIER =
  /^(id|\w+Ids?|fingerprints?|former|first|second|episode|marks|keys?|broadKey|anyNameKey|base|at|since|until|quietUntil|priorAt|scope|kind)$/;
/** The formats go no deeper, so what does is no part of them. */
const DEPTH_MAX = 10;

export function redactedAgain<Value>(value: Value, redact: Redact): Value {
  // Batches repeat their texts.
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
      // The keys of `versions` are a client's own words too.
      return [
        key,
        IDENTIFIER.test(key) ? item : walk(item, depth + 1, key === "versions" && !Array.isArray(item)),
      ];
    });
    return Object.fromEntries(entries);
  }
  return walk(value, 0, false) as Value;
}

import { REWRITE_PASSES_MAX } from "../../fingerprint/limits.ts";

/** Rewrites until nothing changes, so that doing it all again changes nothing either. */
export function settle(text: string, rewrite: (text: string) => string): string {
  let current = text;
  for (let pass = 0; pass < REWRITE_PASSES_MAX; pass++) {
    const next = rewrite(current);
    if (next === current) break;
    current = next;
  }
  return current;
}

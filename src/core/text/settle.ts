/** Passes of a rewrite whose result can expose more work. Real text settles in one. */
const REWRITE_PASSES_MAX = 8;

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

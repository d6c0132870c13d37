/** Real text stops changing after one pass. The bound is for text that was crafted not to. */
const REWRITE_PASSES_MAX = 8;

/**
 * Applies `rewrite` until the text stops changing, since one replacement can expose another. That makes
 * redacting and normalising idempotent.
 */
export function rewriteUntilStable(text: string, rewrite: (text: string) => string): string {
  let current = text;
  for (let pass = 0; pass < REWRITE_PASSES_MAX; pass++) {
    const next = rewrite(current);
    if (next === current) break;
    current = next;
  }
  return current;
}

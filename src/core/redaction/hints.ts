// A hint is a short literal that a text must contain for a rule to apply. Testing hints first spares most
// texts most rules.

const TRIGRAM = 3;
const BITS_PER_CHARACTER = 5;
const CHARACTER_MASK = 2 ** BITS_PER_CHARACTER - 1;
const TRIGRAM_MASK = 2 ** (TRIGRAM * BITS_PER_CHARACTER) - 1;

/**
 * Returns a search for the rules of which a text has a hint, ignoring case. There are hundreds of hints, and
 * searching for each is slow. So the text is read once, and each place is compared with the hints that start like it.
 */
export function hintSearch<Rule extends { hints: readonly string[] }>(
  rules: readonly Rule[],
): (text: string) => Rule[] {
  const short: { hint: string; rule: Rule }[] = [];
  const byStart = new Map<number, typeof short>();
  // Most places start no hint, which a table says sooner than the map does.
  const isStart = new Uint8Array(TRIGRAM_MASK + 1);
  for (const rule of rules) {
    for (const hint of rule.hints) {
      const start = roll(roll(roll(0, hint, 0), hint, 1), hint, 2);
      if (hint.length < TRIGRAM) short.push({ hint, rule });
      else if (isStart[start]) byStart.get(start)?.push({ hint, rule });
      else {
        byStart.set(start, [{ hint, rule }]);
        isStart[start] = 1;
      }
    }
  }

  return (text) => {
    const lowerCase = text.toLowerCase();
    const found = new Set<Rule>();
    for (const { hint, rule } of short) if (lowerCase.includes(hint)) found.add(rule);
    for (let end = 0, hash = 0; end < lowerCase.length; end++) {
      hash = roll(hash, lowerCase, end);
      if (!isStart[hash]) continue;
      for (const { hint, rule } of byStart.get(hash) ?? [])
        if (lowerCase.startsWith(hint, end + 1 - TRIGRAM)) found.add(rule);
    }
    return rules.filter((rule) => found.has(rule));
  };
}

/** A rolling hash of the last three characters, made of the low five bits of each. */
function roll(hash: number, text: string, position: number): number {
  return ((hash << BITS_PER_CHARACTER) | (text.charCodeAt(position) & CHARACTER_MASK)) & TRIGRAM_MASK;
}

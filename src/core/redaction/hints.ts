// A hint is a short literal that a text must contain for a rule to apply. Testing hints first spares most
// texts most rules.

/** Up to this length, searching for each hint is faster than building the trigram table. */
const SEARCHED_CHARS_MAX = 100;
const TRIGRAM_BITS = 15;
const TRIGRAM_MASK = 2 ** TRIGRAM_BITS - 1;
const BITS_PER_CHARACTER = TRIGRAM_BITS / 3;
const CHARACTER_MASK = 2 ** BITS_PER_CHARACTER - 1;

/**
 * Returns a test for whether the text contains a lower-case hint, ignoring case. The rules have hundreds of
 * hints, and searching a long text for each is slow. A table of the text's trigrams rules out nearly all.
 */
export function hintsIn(text: string): (hint: string) => boolean {
  const lowerCase = text.toLowerCase();
  if (text.length <= SEARCHED_CHARS_MAX) return (hint) => lowerCase.includes(hint);
  const trigrams = new Uint8Array(TRIGRAM_MASK + 1);
  for (let position = 0, hash = 0; position < lowerCase.length; position++) {
    hash = roll(hash, lowerCase.charCodeAt(position));
    trigrams[hash] = 1;
  }

  return (hint) => {
    for (let position = 0, hash = 0; position < hint.length; position++) {
      hash = roll(hash, hint.charCodeAt(position));
      if (position >= 2 && trigrams[hash] === 0) return false;
    }
    return lowerCase.includes(hint);
  };
}

/** A rolling hash of the last three characters, made of the low five bits of each. */
function roll(hash: number, code: number): number {
  return ((hash << BITS_PER_CHARACTER) | (code & CHARACTER_MASK)) & TRIGRAM_MASK;
}

/** In less text than this, a search for each hint is the faster way. */
const SEARCHED_CHARS_MAX = 1000;
const TRIGRAM_BITS = 15;
const TRIGRAM_MASK = 2 ** TRIGRAM_BITS - 1;
const BITS_PER_CHARACTER = TRIGRAM_BITS / 3;
const CHARACTER_MASK = 2 ** BITS_PER_CHARACTER - 1;

/**
 * Tells whether a text holds a hint, in any case. The rules have some hundreds of hints, and a search for
 * each took a fifth of the whole analysis. One pass that notes the text's trigrams rules out nearly all.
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

/** Only a character's low bits count, and after three steps they have left the hash. */
function roll(hash: number, code: number): number {
  return ((hash << BITS_PER_CHARACTER) | (code & CHARACTER_MASK)) & TRIGRAM_MASK;
}

// SHA-256. Loading node:crypto takes longer than the rest of a hook, so the first few short texts are hashed here.
import { createHash } from "node:crypto";

/** By then, loading it has paid off. */
const OWN_CHARS_MAX = 4096;
const BLOCK_BYTES = 64;
const LENGTH_BYTES = 8;

let charsHashed = 0;

/** In hex. */
export function sha256(text: string): string {
  charsHashed += Math.max(text.length, BLOCK_BYTES);
  return charsHashed > OWN_CHARS_MAX ? createHash("sha256").update(text).digest("hex") : ownSha256(text);
}

function firstPrimes(count: number): number[] {
  const primes: number[] = [];
  for (let candidate = 2; primes.length < count; candidate++) {
    let divisor = 2;
    while (divisor * divisor <= candidate && candidate % divisor !== 0) divisor++;
    if (divisor * divisor > candidate) primes.push(candidate);
  }
  return primes;
}

// The standard defines its constants as the first 32 bits of these roots' fractions.
const fractionBits = (root: number): number => ((root % 1) * 2 ** 32) | 0;
const PRIMES = firstPrimes(64);
const START = PRIMES.slice(0, 8).map((prime) => fractionBits(Math.sqrt(prime)));
const ROUNDS = PRIMES.map((prime) => fractionBits(Math.cbrt(prime)));

const rotate = (word: number, bits: number): number => (word >>> bits) | (word << (32 - bits));

export function ownSha256(text: string): string {
  const bytes = Buffer.from(text);
  const padded = Buffer.alloc(Math.ceil((bytes.length + 1 + LENGTH_BYTES) / BLOCK_BYTES) * BLOCK_BYTES);
  padded.set(bytes);
  padded[bytes.length] = 0x80;
  const message = new DataView(padded.buffer, padded.byteOffset, padded.length);
  message.setBigUint64(padded.length - LENGTH_BYTES, BigInt(bytes.length * 8));

  let state = START;
  for (let offset = 0; offset < padded.length; offset += BLOCK_BYTES)
    state = compress(state, scheduleOf(message, offset));
  return state.map((word) => (word >>> 0).toString(16).padStart(8, "0")).join("");
}

function scheduleOf(message: DataView, offset: number): Int32Array {
  const words = new Int32Array(ROUNDS.length);
  for (let index = 0; index < 16; index++) words[index] = message.getInt32(offset + index * 4);
  for (let index = 16; index < words.length; index++) {
    const far = words[index - 15] ?? 0;
    const near = words[index - 2] ?? 0;
    const mixedFar = rotate(far, 7) ^ rotate(far, 18) ^ (far >>> 3);
    const mixedNear = rotate(near, 17) ^ rotate(near, 19) ^ (near >>> 10);
    words[index] = (words[index - 16] ?? 0) + mixedFar + (words[index - 7] ?? 0) + mixedNear;
  }
  return words;
}

/** The letters are the standard's. */
function compress(state: readonly number[], schedule: Int32Array): number[] {
  let [a = 0, b = 0, c = 0, d = 0, e = 0, f = 0, g = 0, h = 0] = state;
  for (let round = 0; round < ROUNDS.length; round++) {
    const choice = (e & f) ^ (~e & g);
    const majority = (a & b) ^ (a & c) ^ (b & c);
    const input = (ROUNDS[round] ?? 0) + (schedule[round] ?? 0);
    const first = h + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) + choice + input;
    const second = (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + majority;
    h = g;
    g = f;
    f = e;
    e = (d + first) | 0;
    d = c;
    c = b;
    b = a;
    a = (first + second) | 0;
  }
  return [a, b, c, d, e, f, g, h].map((word, index) => (word + (state[index] ?? 0)) | 0);
}

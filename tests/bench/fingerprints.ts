// How well fingerprints and redaction do on the repository's own samples. The rules were tuned on these
// samples, so the figures show what is covered, and are no estimate for unseen output.

import { readFileSync } from "node:fs";
import { createRedactor } from "../../src/core/redaction/redact.ts";
import { analyse } from "../../src/fingerprint/analyse.ts";
import { BARE, DELIMITED, NO_SECRETS } from "../core/redaction/layouts.ts";
import type { Sample } from "../fingerprint/support.ts";
import { seeded } from "./data/words.ts";
import { count, type Options, report } from "./support/measure.ts";

/** Relative to the repository's root, because this file runs as part of a bundle in another folder. */
const SAMPLES_FILE = "tests/fingerprint/fixtures/samples.jsonl";

const LOWER_CASE = "abcdefghijklmnopqrstuvwxyz";
const ALPHANUMERIC = `${LOWER_CASE}${LOWER_CASE.toUpperCase()}0123456789`;

const SECRET_KINDS = [
  { name: "8 small letters", length: 8, alphabet: LOWER_CASE },
  { name: "12 letters and digits", length: 12, alphabet: ALPHANUMERIC },
  { name: "16 with punctuation", length: 16, alphabet: `${ALPHANUMERIC}!#%&*+-.:=?@^_~` },
  { name: "32 hex digits", length: 32, alphabet: "0123456789abcdef" },
  { name: "40 letters and digits", length: 40, alphabet: ALPHANUMERIC },
];

/** A secret has leaked if this many of its characters in a row are left after redaction. */
const LEAKED_CHARS_MIN = 6;

const redact = createRedactor();

export async function fingerprints({ isSmall }: Options): Promise<void> {
  const samples: Sample[] = readFileSync(SAMPLES_FILE, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  reportFingerprints(isSmall ? samples.slice(0, 40) : samples);
  reportRedaction(isSmall ? 1 : 100);
}

/** A family is one failure. "ruby 1" and "ruby 2" are lookalikes: one tool's failures with different fixes. */
function reportFingerprints(samples: Sample[]): void {
  const analysed = samples.map((sample) => {
    const failure = analyse(sample, redact);
    if (!failure) throw new Error(`A sample of "${sample.family}" was not taken for a failure.`);
    return { family: sample.family, ...failure };
  });
  const families = groupBy(analysed, ({ family }) => family);
  const mergedFamilies = new Set(
    groupBy(analysed, ({ fingerprint }) => fingerprint)
      .filter((group) => group.some(({ family }) => family !== group[0].family))
      .flatMap((group) => group.map(({ family }) => family)),
  );
  const names = families.map(([{ family }]) => family);
  const lookalikes = groupBy(names, (name) => name.replace(/ \d+$/, "")).filter((group) => group.length > 1);
  // A family with a single sample cannot split, and would only flatter the figure.
  const repeated = families.filter((group) => group.length > 1);

  report("samples", `${count(samples.length)} outputs of ${count(families.length)} failures`);
  reportShare("repeated failures with one fingerprint", repeated, (group) =>
    group.every(({ fingerprint }) => fingerprint === group[0].fingerprint),
  );
  reportShare("pairs of lookalikes kept apart", lookalikes, (group) =>
    group.every((name) => !mergedFamilies.has(name)),
  );
  reportShare("failures that share no fingerprint", names, (name) => !mergedFamilies.has(name));
  reportShare(
    "excerpts that give the same fingerprint",
    analysed,
    ({ excerpt, fingerprint }) => analyse({ output: excerpt }, redact)?.fingerprint === fingerprint,
  );
}

function reportRedaction(secretsPerLayout: number): void {
  const { pick } = seeded(1);
  const layouts = [...DELIMITED, ...BARE];
  report("redaction", `${layouts.length} layouts`, `${secretsPerLayout} × each kind of secret`);
  const attempts = layouts.flatMap((layout) => Array<string>(secretsPerLayout).fill(layout));
  for (const { name, length, alphabet } of SECRET_KINDS) {
    const newSecret = () => Array.from({ length }, () => pick([...alphabet])).join("");
    reportShare(`hidden in a layout: ${name}`, attempts, (layout) => hides(layout, newSecret));
    reportShare(`hidden without a name: ${name}`, attempts.slice(0, 1000), () =>
      hides("the server refused § twice", newSecret),
    );
  }
  reportShare("texts without a secret left unchanged", NO_SECRETS, (text) => redact(text) === text);
}

/** Whether redaction hides every secret after each § and ¶ of the layout is replaced with a new one. */
function hides(layout: string, newSecret: () => string): boolean {
  const secrets: string[] = [];
  const redacted = redact(
    layout.replace(/[§¶]/g, () => {
      const secret = newSecret();
      secrets.push(secret);
      return secret;
    }),
  );
  return !secrets.flatMap(piecesOf).some((piece) => redacted.includes(piece));
}

function piecesOf(secret: string): string[] {
  return Array.from({ length: secret.length - LEAKED_CHARS_MIN + 1 }, (_, start) =>
    secret.slice(start, start + LEAKED_CHARS_MIN),
  );
}

function reportShare<Item>(what: string, items: readonly Item[], passes: (item: Item) => boolean): void {
  report(what, `${count(items.filter(passes).length)} of ${count(items.length)}`);
}

function groupBy<Item>(items: readonly Item[], keyOf: (item: Item) => string): Item[][] {
  const groups = new Map<string, Item[]>();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return [...groups.values()];
}

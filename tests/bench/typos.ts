// How often a search with one typo finds what was meant, among the failures of the fingerprint samples, and
// how often a word that none of them has is taken for a typo.

import { readFileSync } from "node:fs";
import { isFiller, piecesOf, termsOf, wordsOf } from "../../src/core/search/tokens.ts";
import { analyse } from "../../src/fingerprint/analyse.ts";
import { failureEvent, joinProject, sampleOccurrence } from "../support/events.ts";
import { type Dice, seeded } from "./data/words.ts";
import { withEngine } from "./support/engines.ts";
import { goal, type Options, report } from "./support/measure.ts";

const SHOWN = 3;
const LETTERS = [..."abcdefghijklmnopqrstuvwxyz"];
const MISTYPABLE = /^[a-z][a-z_./-]{3,}$/;

/** Each changes the start of what follows the place of the slip. */
const SLIPS: Record<string, (rest: string, dice: Dice) => string> = {
  added: (rest, dice) => dice.pick(LETTERS) + rest,
  "left out": (rest) => rest.slice(1),
  mistyped: (rest, dice) => dice.pick(LETTERS) + rest.slice(1),
  swapped: (rest) => rest.charAt(1) + rest.charAt(0) + rest.slice(2),
};

function sampleFailures() {
  const lines = readFileSync("tests/fingerprint/fixtures/samples.jsonl", "utf8").trim().split("\n");
  const failures = lines
    .map((line) => analyse(JSON.parse(line), (text) => text))
    .filter((one) => one?.signature);
  return [...new Map(failures.map((failure) => [failure.fingerprint, failure])).values()];
}

/** Neighbouring words of one message, and the same with a slip in one of them. */
function mistypedWords(messages: readonly string[], length: number, slip: string, dice: Dice) {
  for (;;) {
    const words = wordsOf(dice.pick(messages));
    const meant = words.slice(dice.below(words.length)).slice(0, length);
    const index = dice.below(length);
    const word = meant[index];
    if (meant.length < length || meant.every(isFiller) || !MISTYPABLE.test(word)) continue;
    const at = dice.below(word.length);
    const typed = word.slice(0, at) + SLIPS[slip](word.slice(at), dice);
    if (typed !== word) return { meant, text: meant.with(index, typed).join(" ") };
  }
}

export function typos({ engines, isSmall }: Options): Promise<void> {
  // Both engines give the same answers, and a server gives them sooner.
  return withEngine(engines.at(-1), async ({ knowledge }) => {
    const { projectId, push } = await joinProject(knowledge);
    const failures = sampleFailures().slice(0, isSmall ? 50 : undefined);
    await push(...failures.map((one) => failureEvent("", { sighting: sampleOccurrence("", one) })));
    const termsIn = ({ headline, signature }) => new Set([...termsOf(headline), ...termsOf(signature)]);
    const find = (text: string) =>
      knowledge.similar({ projectId, query: { kind: "words", text }, onlyFixed: false, limit: SHOWN });
    const [dice, queries] = [seeded(5), isSmall ? 2 : 100];
    const messages = failures.map(({ headline }) => headline);

    report(`${failures.length} failures`, `${queries} queries for each figure`);
    for (const length of [1, 2, 3]) {
      const hits = Object.fromEntries(Object.keys(SLIPS).map((slip) => [slip, 0]));
      for (const slip of Object.keys(SLIPS))
        for (let turn = 0; turn < queries; turn++) {
          const { meant, text } = mistypedWords(messages, length, slip, dice);
          const found = (await find(text)).map(termsIn);
          if (found.some((terms) => meant.every((word) => isFiller(word) || terms.has(word)))) hits[slip]++;
        }
      const share =
        Object.values(hits).reduce((sum, count) => sum + count) / (queries * Object.keys(SLIPS).length);
      const figures = Object.entries(hits).map(([slip, count]) => `${slip} ${count}`);
      report(`  queries of length ${length}`, ...figures, goal("19 of 20", share >= 0.95));
    }

    const known = new Set(failures.flatMap((failure) => [...termsIn(failure)]));
    const prose = [...piecesOf(readFileSync("docs/concepts.md", "utf8"))].map(({ text }) =>
      text.toLowerCase(),
    );
    const absent = [...new Set(prose)].filter((word) => /^[a-z]{3,}$/.test(word) && !known.has(word));
    for (const length of [1, 2]) {
      let hits = 0;
      for (let turn = 0; turn < queries; turn++)
        if ((await find(Array.from({ length }, () => dice.pick(absent)).join(" "))).length > 0) hits++;
      report(`  absent words, ${length} at a time`, `${hits} found something`);
    }
  });
}

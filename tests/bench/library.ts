// Keyword queries over the library's index, with nothing in a cache of ours.

import { seeded, wordAt } from "./data/words.ts";
import { elapsedMs, WALL } from "./support/clocks.ts";
import { withEngine } from "./support/engines.ts";
import { ms, type Options, report, timeInTurns } from "./support/measure.ts";

const VOCABULARY = 200_000;
const SECTIONS_PER_CARD = 10;
/** About as many as fill `LIBRARY.batchChars`. */
const CARDS_PER_CALL = 160;
const LIBRARY_ID = "benchmark-library-0000";
const VIEW = { namespaces: ["default"], areNamed: false, own: [] };

function madeUp(sections: number, queries: number) {
  const { below, rank, pick } = seeded(1);
  const words = (count: number) => Array.from({ length: count }, () => wordAt(rank(VOCABULARY))).join(" ");
  const cards = Array.from({ length: sections / SECTIONS_PER_CARD }, (_, index) => ({
    ...{ namespace: "default", id: `card-${index}`, visibility: "team" as const, revision: "1" },
    head: { kind: "card" as const, title: words(3), source: "", path: "", tags: [] },
    sections: Array.from({ length: SECTIONS_PER_CARD }, (__, part) => ({
      name: `§${part}`,
      text: words(20 + below(80)),
      cites: [],
    })),
  }));
  const question = () => {
    const text = pick(pick(cards).sections).text.split(" ");
    return Array.from({ length: 2 + below(5) }, () => pick(text)).join(" ");
  };
  return { cards, questions: Array.from({ length: queries }, question) };
}

export async function library({ isSmall, engines }: Options): Promise<void> {
  const sections = isSmall ? 500 : 100_000;
  const { cards, questions } = madeUp(sections, isSmall ? 10 : 500);
  for (const engine of engines) {
    await withEngine(engine, async ({ knowledge }) => {
      const indexMs = await elapsedMs(async () => {
        for (let start = 0; start < cards.length; start += CARDS_PER_CALL)
          await knowledge.libraryPut({
            libraryId: LIBRARY_ID,
            documents: cards.slice(start, start + CARDS_PER_CALL),
            dropped: [],
          });
      });
      const find = async (text: string) => {
        const { found } = await knowledge.libraryFind({ view: VIEW, text, limit: 20 });
        if (found.length === 0) throw new Error(`Nothing was found for: ${text}`);
      };
      const { p50, p95 } = (await timeInTurns(WALL, questions, { find })).find;
      report(
        `${engine}, ${sections} sections`,
        `p50 ${ms(p50)}`,
        `p95 ${ms(p95)} (goal 50)`,
        `indexed in ${Math.round(indexMs / 1000)} s`,
      );
    });
  }
}

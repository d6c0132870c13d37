// Exact lookup and approximate search in one project, which is filled the way that boards fill it.

import { PUSH_EVENTS_MAX } from "../../src/knowledge/limits.ts";
import { fingerprintOf, joinProject } from "../support/events.ts";
import { madeUpFailure, madeUpFix } from "./data/events.ts";
import { DISTORTIONS, type MadeUpQuery, madeUpQueries, madeUpSignatures } from "./data/failures.ts";
import { seeded } from "./data/words.ts";
import { elapsedMs } from "./support/clocks.ts";
import { type Engine, runAlone, withEngine } from "./support/engines.ts";
import { count, goal, ms, type Options, ratio, report, timeInTurns } from "./support/measure.ts";
import { openTrigrams, type Trigrams } from "./support/trigrams.ts";

const FAILURES_PER_FIX = 250;
const SHOWN = 3;

type Project = Awaited<ReturnType<typeof joinProject>>;

function sizesFor(engine: string, { isSmall, upTo = 1_000_000 }: Options): number[] {
  if (isSmall) return [500];
  return engine === "embedded" || upTo <= 100_000 ? [Math.min(upTo, 100_000)] : [100_000, upTo];
}

/** At a million, each of the baseline's queries takes seconds. */
const queryCount = (size: number): number => (size > 100_000 ? 100 : 200);

export async function search(options: Options): Promise<void> {
  for (const name of options.engines) {
    await withEngine(name, async (engine) => {
      const project = await joinProject(engine.knowledge);
      const trigrams = await openTrigrams(engine.url);
      let stored = 0;
      for (const size of sizesFor(name, options)) {
        const signatures = madeUpSignatures(size);
        const added = signatures.slice(stored);
        const fillMs = await elapsedMs(() => fill(engine, project, added));
        await trigrams.add(added);
        stored = size;
        report(
          `${name}, ${count(size)} failures`,
          `filled at ${count((added.length / fillMs) * 1000)} a second`,
          `times are ${engine.stopwatch.kind} time`,
        );
        await exact(engine, project, signatures, options.isSmall ? 10 : 2000);
        await approximate(
          engine,
          project,
          trigrams,
          madeUpQueries(signatures, options.isSmall ? 8 : queryCount(size)),
        );
      }
      await trigrams.close();
    });
  }
}

async function fill({ url }: Engine, project: Project, signatures: readonly string[]): Promise<void> {
  const dice = seeded(3);
  for (let start = 0; start < signatures.length; start += PUSH_EVENTS_MAX) {
    const batch = signatures.slice(start, start + PUSH_EVENTS_MAX);
    const fixed = batch.filter((_, index) => index % FAILURES_PER_FIX === 0);
    const { refusals } = await project.push(
      ...batch.map((signature) => madeUpFailure(signature, dice)),
      ...fixed.map((signature) => madeUpFix(signature, dice)),
    );
    if (refusals.length > 0) throw new Error(`An event was refused: ${refusals[0].reason}`);
  }
  // Autovacuum would do it in the middle of the measurement. The embedded driver does its own.
  if (url) await runAlone(url, "VACUUM ANALYZE");
}

async function exact(
  { db, knowledge, stopwatch }: Engine,
  { projectId }: Project,
  signatures: readonly string[],
  lookups: number,
): Promise<void> {
  const dice = seeded(4);
  // Every other one has a fix. Each contender draws its own, so that none finds pages that another has read.
  const draw = (turn: number): string => {
    const index = dice.below(signatures.length);
    return fingerprintOf(signatures[turn % 2 ? index : index - (index % FAILURES_PER_FIX)]);
  };
  const turns = Array.from({ length: lookups }, (_, turn) => turn);
  const { select, lookUp, history } = await timeInTurns(stopwatch, turns, {
    select: (turn) =>
      db.query("SELECT * FROM failures WHERE project_id = $1 AND fingerprint = $2", [projectId, draw(turn)]),
    async lookUp(turn) {
      const answer = await knowledge.lookUp({ projectId, value: draw(turn), limit: SHOWN });
      if (answer?.field !== "fingerprint") throw new Error("A stored failure was not found.");
    },
    history: (turn) => knowledge.failure({ projectId, fingerprint: draw(turn) }),
  });
  const against = (p95: number): string =>
    `p95 ${ms(p95)}, ${ratio(p95 / select.p95)} SELECT's ${ms(select.p95)}`;
  report("  exact lookup, with its fixes", against(lookUp.p95), goal("3x", lookUp.p95 <= 3 * select.p95));
  report("  the same with its history, as for `show`", against(history.p95));
}

async function approximate(
  { knowledge, stopwatch }: Engine,
  { projectId }: Project,
  trigrams: Trigrams,
  queries: readonly MadeUpQuery[],
): Promise<void> {
  const similar = (text: string, onlyFixed: boolean) =>
    knowledge.similar({ projectId, query: { kind: "failure", text }, onlyFixed, limit: SHOWN });
  const hits = { ours: [] as string[], plain: [] as string[] };
  const { ours, fixed } = await timeInTurns(stopwatch, queries, {
    async ours({ kind, text, wanted }) {
      if ((await similar(text, false)).some(({ signature }) => signature === wanted)) hits.ours.push(kind);
    },
    fixed: ({ text }) => similar(text, true),
  });
  report("  approximate search", `p50 ${ms(ours.p50)}`, `p95 ${ms(ours.p95)}`);
  report("  the same among those with a fix", `p50 ${ms(fixed.p50)}`, `p95 ${ms(fixed.p95)}`);
  // Afterwards, since between such slow queries our pool would close its connections.
  const { plain } = await timeInTurns(stopwatch, queries, {
    async plain({ kind, text, wanted }) {
      if ((await trigrams.nearest(text, SHOWN)).includes(wanted)) hits.plain.push(kind);
    },
  });
  const speed = plain.p95 / ours.p95;
  const times = [`p50 ${ms(plain.p50)}`, `p95 ${ms(plain.p95)}`];
  report("  plain pg_trgm", ...times, `ours is ${ratio(speed)} as fast at p95`, goal("20x", speed >= 20));

  const recallOf = (found: readonly string[], kinds: readonly string[]): number =>
    (100 * found.filter((kind) => kinds.includes(kind)).length) /
    queries.filter(({ kind }) => kinds.includes(kind)).length;
  const recalls = (...kinds: string[]): string =>
    `${recallOf(hits.ours, kinds).toFixed(1)}%, pg_trgm ${recallOf(hits.plain, kinds).toFixed(1)}%`;
  const kinds = Object.keys(DISTORTIONS);
  const isClose = recallOf(hits.ours, kinds) >= recallOf(hits.plain, kinds) - 1;
  report(`  recall@3 of ${queries.length} queries`, recalls(...kinds), goal("within a point", isClose));
  for (const kind of kinds) report(`    ${kind}`, recalls(kind));
}

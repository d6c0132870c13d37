// Events from a board's outbox into the knowledge base, through the real daemon, and what that daemon costs.

import { setTimeout as sleep } from "node:timers/promises";
import { enqueue, type OutboxEvent, pruneOutbox } from "../../coord/outbox.ts";
import { DAY, SECOND } from "../../src/core/time/duration.ts";
import type { Workspace } from "../../src/core/workspace/workspace.ts";
import { wakeDaemon } from "../../src/knowledge/daemon/wake.ts";
import type { Database } from "../../src/knowledge/drivers/database.ts";
import { PUSH_EVENTS_MAX } from "../../src/knowledge/limits.ts";
import { madeUpFailure } from "./data/events.ts";
import { madeUpSignatures } from "./data/failures.ts";
import { seeded } from "./data/words.ts";
import { including } from "./support/clocks.ts";
import { withEngine } from "./support/engines.ts";
import { drain, withMachine } from "./support/machine.ts";
import { count, goal, megabytes, type Options, ratio, report, sum } from "./support/measure.ts";
import { cpuMsSoFar, peakResidentBytes, residentBytes } from "./support/usage.ts";

/** The same share at every size, so that sizes compare. The others are repeats, mostly of a few failures. */
const EVENTS_PER_NEW_FAILURE = 10;
const REPORTED_AT = [10_000, 30_000, 100_000, 300_000, 600_000];
const DAEMON_BYTES_MAX: Record<string, number> = { embedded: 400e6, server: 120e6 };

interface Round {
  events: number;
  flushMs: number;
  bareMs: number;
}

export async function flush({ isSmall, engines, upTo = 1_000_000 }: Options): Promise<void> {
  const [total, perRound] = isSmall ? [500, 500] : [upTo, 10_000];
  for (const name of engines) {
    await withEngine(name, ({ db, url, stopwatch }) =>
      withMachine(url, async (machine) => {
        const cwd = machine.repository("shop");
        const workspace = await machine.workspace(cwd);
        wakeDaemon(workspace);
        machine.json(cwd, "sync");
        await db.query("CREATE TABLE bare (id text PRIMARY KEY, kind text, format integer, payload jsonb)");
        const { pid } = machine.json<{ pid: number }>(cwd, "daemon", "status");
        const stretch: Round[] = [];
        let sent = 0;
        for (const events of madeUpRounds(total, perRound)) {
          fillOutbox(workspace, events);
          const flushMs = await including(pid, stopwatch).time(() => drain(workspace));
          stretch.push({
            events: events.length,
            flushMs,
            bareMs: await stopwatch.time(() => insertBare(db, events)),
          });
          sent += events.length;
          if (sent !== total && !REPORTED_AT.includes(sent)) continue;
          reportRates(`${name}, up to ${count(sent)} events, ${stopwatch.kind} time`, stretch.splice(0));
          reportMemory(name, pid);
        }
        const { occurrences } = machine.json<{ occurrences: number }>(cwd, "stats");
        if (occurrences !== total) throw new Error(`${occurrences} of ${total} events have arrived.`);
        await reportIdle(pid, isSmall ? SECOND / 10 : 30 * SECOND);
      }),
    );
  }
}

function* madeUpRounds(total: number, perRound: number): Generator<OutboxEvent[]> {
  const dice = seeded(7);
  const signatures = madeUpSignatures(total / EVENTS_PER_NEW_FAILURE);
  for (let sent = 0; sent < total; sent += perRound) {
    yield Array.from({ length: perRound }, (_, offset) => {
      const newest = Math.floor((sent + offset) / EVENTS_PER_NEW_FAILURE);
      const index = offset % EVENTS_PER_NEW_FAILURE === 0 ? newest : dice.rank(newest);
      return madeUpFailure(signatures[index], dice);
    });
  }
}

function fillOutbox({ board }: Workspace, events: readonly OutboxEvent[]): void {
  board.write(({ wallMs }) => {
    // As if each round were a week's work. No board keeps a million sent events.
    pruneOutbox(board, wallMs + 8 * DAY, 0);
    for (const event of events) enqueue(board, event);
  });
}

/** One row for each event, in batches of the same size. */
async function insertBare(db: Database, events: readonly OutboxEvent[]): Promise<void> {
  for (let start = 0; start < events.length; start += PUSH_EVENTS_MAX) {
    const rows = JSON.stringify(events.slice(start, start + PUSH_EVENTS_MAX));
    const sql = "INSERT INTO bare SELECT * FROM jsonb_populate_recordset(NULL::bare, $1::text::jsonb)";
    await db.transaction((transaction) => transaction.query(sql, [rows]));
  }
}

function reportRates(label: string, rounds: readonly Round[]): void {
  const events = sum(rounds.map((round) => round.events));
  const ours = (events * SECOND) / sum(rounds.map(({ flushMs }) => flushMs));
  const bare = (events * SECOND) / sum(rounds.map(({ bareMs }) => bareMs));
  const figures = [`${count(ours)} a second`, `bare inserts ${count(bare)}`, ratio(ours / bare)];
  report(label, ...figures, goal("0.25x", ours >= bare / 4));
}

function reportMemory(engine: string, pid: number): void {
  const [now, limit] = [residentBytes(pid), DAEMON_BYTES_MAX[engine]];
  const peak = peakResidentBytes(pid) ?? now;
  report("  the daemon", megabytes(now), `peak ${megabytes(peak)}`, goal(megabytes(limit), peak < limit));
}

async function reportIdle(pid: number, idleMs: number): Promise<void> {
  // The first stretch lets it finish what the last round has left to do.
  await sleep(idleMs);
  const beforeMs = cpuMsSoFar(pid);
  await sleep(idleMs);
  const used = `${cpuMsSoFar(pid) - beforeMs} ms of CPU in ${idleMs / SECOND} s`;
  report("  the daemon when idle", used, megabytes(residentBytes(pid)));
}

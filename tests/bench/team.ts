// Many boards of one project, all syncing at once through one real service. The boards are in this process.

import { cpSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { WaysignError } from "../../src/core/errors.ts";
import { SECOND } from "../../src/core/time/duration.ts";
import { withJitter } from "../../src/core/time/retry.ts";
import { callingAgent } from "../../src/core/workspace/caller/identity.ts";
import { projectName } from "../../src/core/workspace/project.ts";
import type { Workspace } from "../../src/core/workspace/workspace.ts";
import { fixesFor } from "../../src/fixes/board-copy/fixes/fix-copy.ts";
import { recordFailure } from "../../src/fixes/recording/record-failure.ts";
import { recordFix } from "../../src/fixes/recording/record-fix.ts";
import { sync } from "../../src/fixes/sync/sync.ts";
import type { OpenConnection } from "../../src/knowledge/connect.ts";
import { DAEMON_RETRY_MS } from "../../src/surfaces/daemon/limits.ts";
import { madeUpOccurrence } from "./data/events.ts";
import { madeUpSignatures } from "./data/failures.ts";
import { seeded } from "./data/words.ts";
import { elapsedMs } from "./support/clocks.ts";
import { count, goal, ms, type Options, report, spreadOf } from "./support/measure.ts";
import { type Site, withService } from "./support/service.ts";

const EVENTS_PER_SYNC = 20;
const RETRIES_MAX = 20;

interface Member {
  workspace: Workspace;
  connection: OpenConnection;
  retries: number;
}

export async function team({ isSmall, engines }: Options): Promise<void> {
  if (!engines.includes("server")) return report("It needs a PostgreSQL server.");
  await withService(async (site) => {
    await runTeam(site, 1, isSmall ? 2 : 50);
    await runTeam(site, isSmall ? 4 : 200, isSmall ? 1 : 3);
  });
}

async function runTeam({ machine, connect, stopwatch }: Site, boards: number, rounds: number): Promise<void> {
  const repository = machine.repository(`shop-${boards}`);
  const members: Member[] = [];
  for (let index = 0; index < boards; index++) {
    const clone = `${repository}-${index}`;
    cpSync(repository, clone, { recursive: true });
    const workspace = await machine.workspace(clone, { WAYSIGN_MACHINE: `desk-${index}` });
    members.push({ workspace, connection: connect(), retries: 0 });
    await syncOf(members[index]);
  }

  const times: number[] = [];
  const events = boards * rounds * EVENTS_PER_SYNC;
  const [dice, signatures] = [seeded(8), madeUpSignatures(events)];
  const work = async (member: Member): Promise<void> => {
    const { workspace } = member;
    for (let round = 0; round < rounds; round++) {
      workspace.board.write(() => {
        const agent = callingAgent(workspace);
        for (let event = 0; event < EVENTS_PER_SYNC; event++)
          recordFailure(workspace.board, agent, {
            occurrence: madeUpOccurrence(signatures[dice.rank(events)]),
          });
      });
      times.push(await elapsedMs(() => syncOf(member)));
    }
  };
  const startMs = performance.now();
  const costMs = await stopwatch.time(() => Promise.all(members.map(work)));
  const tookMs = performance.now() - startMs;
  const perSecond = (number: number): string => count((number / tookMs) * SECOND);
  const { p50, p99 } = spreadOf(times);
  const rates = `${perSecond(events)} events and ${perSecond(times.length)} syncs a second`;
  const retries = members.reduce((total, member) => total + member.retries, 0);
  report(`${boards} at once`, rates, `a sync p50 ${ms(p50)}`, `p99 ${ms(p99)}`, `${retries} tried again`);
  report(`  ${stopwatch.kind} time of all sides`, `${ms(costMs / times.length)} a sync`);

  const spreadMs = await elapsedMs(() => spreadFix(members, signatures[0]));
  const { project } = await sync(members[0].workspace, members[0].connection);
  const { occurrences } = await members[0].connection.knowledge.stats({ projectId: project.id });
  const arrived = `${count(occurrences)} of ${count(events)} events arrived`;
  report("  a fix is on every board after", ms(spreadMs), arrived, goal("no loss", occurrences === events));
  await Promise.all(members.map(({ connection }) => connection.knowledge.close()));
  if (occurrences !== events) throw new Error("Events were lost or doubled.");
}

/** When every board asks as soon as the first has sent it. */
async function spreadFix(members: readonly Member[], signature: string): Promise<void> {
  const occurrence = madeUpOccurrence(signature);
  const { workspace } = members[0];
  recordFix(workspace.board, callingAgent(workspace), projectName(workspace), occurrence, {
    text: "Run npm ci",
    global: false,
  });
  await syncOf(members[0]);
  await Promise.all(members.slice(1).map(syncOf));
  if (members.some((member) => fixesFor(member.workspace.board, occurrence.failure.fingerprint).length !== 1))
    throw new Error("A board lacks the fix.");
}

/** Tries again when the service is overloaded, as the daemon does. */
async function syncOf(member: Member): Promise<void> {
  try {
    await sync(member.workspace, member.connection);
  } catch (error) {
    const isAway = error instanceof WaysignError && error.code === "knowledge_unavailable";
    if (!isAway || ++member.retries > RETRIES_MAX) throw error;
    await sleep(withJitter(DAEMON_RETRY_MS.first));
    await syncOf(member);
  }
}

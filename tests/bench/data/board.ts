// A board that has been in use for a while.

import { addAgent } from "../../../coord/agents/heartbeat.ts";
import { addPost } from "../../../coord/agents/posts.ts";
import { claimTask } from "../../../coord/tasks/claims.ts";
import { finishTask } from "../../../coord/tasks/status-changes.ts";
import { PRIORITIES, type Priority } from "../../../coord/tasks/task.ts";
import { callingAgent } from "../../../src/core/workspace/caller/identity.ts";
import { projectName } from "../../../src/core/workspace/project.ts";
import type { Workspace } from "../../../src/core/workspace/workspace.ts";
import { occurrenceOf } from "../../../src/fixes/capture/occurrence.ts";
import { recordFailure } from "../../../src/fixes/recording/record-failure.ts";
import { recordFix } from "../../../src/fixes/recording/record-fix.ts";
import { addNamedTask } from "../../../src/work/tasks/add.ts";
import { madeUpOccurrence } from "./events.ts";
import { madeUpSentence, madeUpSignatures } from "./failures.ts";
import { seeded, wordAt } from "./words.ts";

export interface MadeUpTask {
  title: string;
  description: string;
  priority: Priority;
  /** By number, from 1. */
  after: number[];
  isDone: boolean;
}

const TASKS_PER_AGENT = 200;
const FAILURES_PER_FIX = 5;

/** The first third are done, and one in five needs one of the twenty before it. */
export function madeUpTasks(count: number): MadeUpTask[] {
  const dice = seeded(5);
  return Array.from({ length: count }, (_, index) => ({
    title: madeUpSentence(dice, 4 + dice.below(5)),
    description: madeUpSentence(dice, 10 + dice.below(60)),
    priority: dice.below(2) ? "normal" : dice.pick(PRIORITIES),
    after: index % 5 === 4 ? [index - dice.below(Math.min(index, 20))] : [],
    isDone: index < count / 3,
  }));
}

/** For each task there is also a post and a failure. `head` is the commit at which work was finished. */
export function fillBoard(workspace: Workspace, tasks: readonly MadeUpTask[], head: string): void {
  const { board } = workspace;
  const dice = seeded(6);
  const place = { worktree: workspace.requireRepository().worktree, branch: "main" };
  const project = projectName(workspace);
  board.write(() => {
    const agents = Array.from({ length: Math.ceil(tasks.length / TASKS_PER_AGENT) }, (_, index) =>
      addAgent(board, `agent-${index}`, place),
    );
    for (const [index, { isDone, ...fields }] of tasks.entries()) {
      const agent = dice.pick(agents);
      addNamedTask(board, agent, fields);
      addPost(board, agent, madeUpSentence(dice, 8));
      if (!isDone) continue;
      claimTask(board, agent, index + 1);
      finishTask(board, index + 1, {
        agent,
        reason: madeUpSentence(dice, 8),
        work: { head, uncommitted: [] },
      });
    }
    for (const [index, agent] of agents.entries()) claimTask(board, agent, tasks.length - index);
    for (const [index, signature] of madeUpSignatures(tasks.length).entries()) {
      const [agent, occurrence] = [dice.pick(agents), madeUpOccurrence(signature)];
      recordFailure(board, agent, { occurrence });
      if (index % FAILURES_PER_FIX === 0)
        recordFix(board, agent, project, occurrence, { text: madeUpSentence(dice, 12), global: false });
    }
  });
}

export const PASSES = Array.from(
  { length: 40 },
  (_, index) => `ok ${index + 1} - ${wordAt(index)} works`,
).join("\n");

/** The output of a failure for which another agent has recorded a fix. */
export function knownFailure(workspace: Workspace, round: number): string {
  const output = `${PASSES}\nTypeError: Cannot read properties of undefined (reading '${wordAt(round)}')
    at total (src/cart.js:12:20)\n    at Test.run (node:internal/test_runner/test:797:25)\n`;
  const occurrence = occurrenceOf(workspace, { command: "npm test", exitCode: 1, output });
  if (!occurrence) throw new Error("The made-up output is no failure.");
  const draft = { text: "Await the cart before reading it", global: false };
  recordFix(workspace.board, callingAgent(workspace), projectName(workspace), occurrence, draft);
  return output;
}

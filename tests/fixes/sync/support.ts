// Real boards against a real knowledge base, in one process so that the test decides the order.
import { outboxCounts } from "../../../coord/outbox.ts";
import { callingAgent } from "../../../src/core/workspace/caller/identity.ts";
import { projectName } from "../../../src/core/workspace/project.ts";
import { fixesFor } from "../../../src/fixes/board-copy/fixes/fix-copy.ts";
import { recordFailure } from "../../../src/fixes/recording/record-failure.ts";
import { recordFix, reviseFix, voteOnFix } from "../../../src/fixes/recording/record-fix.ts";
import { reviewFix } from "../../../src/fixes/recording/review-fix.ts";
import { sync } from "../../../src/fixes/sync/sync.ts";
import { fingerprintOf, sampleOccurrence } from "../../support/events.ts";
import { Sandbox } from "../../support/sandbox.ts";

export function newProject() {
  const box = new Sandbox({ firstStart: true });
  return { box, repo: box.repo({}, `https://git.example/${crypto.randomUUID()}`) };
}

export function boardsOf(knowledge) {
  async function member(box, cwd, env = {}) {
    const workspace = await box.workspace(cwd, { env });
    const agent = callingAgent(workspace);
    const fixes = (headline = "boom") => fixesFor(workspace.board, fingerprintOf(headline));
    return {
      workspace,
      fixes,
      fail: (headline = "boom") =>
        recordFailure(workspace.board, agent, { occurrence: sampleOccurrence(headline) }),
      fix: (text, headline = "boom", global = false) =>
        recordFix(workspace.board, agent, projectName(workspace), sampleOccurrence(headline), {
          text,
          global,
        }).fix,
      revise: (fix, text) => reviseFix(workspace.board, agent, fix, { text, global: false }),
      judge: (fix, verdict, version = fix) =>
        reviewFix(workspace.board, agent, fix, { verdict, version, global: false }),
      vote: (outcome, fix = fixes()[0]) => voteOnFix(workspace.board, agent, fix, outcome).fix,
      pending: () => outboxCounts(workspace.board).pending,
      sync: (changes = {}, { address = "ours", mayMove = false } = {}) =>
        sync(workspace, { knowledge: { ...knowledge, ...changes }, address }, { mayMove }),
    };
  }

  async function pair() {
    const { box, repo } = newProject();
    return [
      await member(box, repo, { WAYSIGN_MACHINE: "desk" }),
      await member(box, box.clone(repo), { WAYSIGN_MACHINE: "laptop" }),
    ];
  }

  return { member, pair };
}

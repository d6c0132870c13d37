// A real SQLite board with two agents, and no knowledge base or child process.
import { eventsAfter } from "../../../coord/outbox.ts";
import { analyse } from "../../../src/fingerprint/analyse.ts";
import { fixById } from "../../../src/fixes/board-copy/fixes/fix-copy.ts";
import { emit, sourceOf } from "../../../src/fixes/recording/emit.ts";
import { observedFix } from "../../../src/fixes/recording/observed-fix.ts";
import { recordFailure } from "../../../src/fixes/recording/record-failure.ts";
import { recordFix } from "../../../src/fixes/recording/record-fix.ts";
import { testBoard } from "../../support/board.ts";

const PROJECT = "shop";

export function occurrenceFrom(output, command = "npm test") {
  const failure = analyse({ command, output, exitCode: 1 }, (text) => text);
  return { failure, command, exitCode: 1, platform: "linux", versions: {} };
}

export const NO_REGION = occurrenceFrom("Error: no region is set\n    at load (src/settings.js:3:9)");
export const NO_PORT = occurrenceFrom("Error: no port is free\n    at listen (src/server.js:8:3)");

export const draft = (text, global = false) => ({ text, global });

export function boardWithAgents() {
  const { board, world, join } = testBoard();
  const [east, west] = [join("east"), join("west")];
  return {
    board,
    world,
    join,
    east,
    west,
    hit: (agent, occurrence = NO_REGION) => recordFailure(board, agent, { occurrence }),
    /** East records a fix in words. */
    record: (text, occurrence = NO_REGION) => recordFix(board, east, PROJECT, occurrence, draft(text)).fix,
    /** East's change is stored as learning would store it. */
    learn(occurrence, change, settings = { "learning.diffs": true }) {
      const { wallMs } = world.time;
      const observed = {
        projectId: PROJECT,
        occurrence,
        change: { files: [], commands: [], marks: [], deadEnds: [], tookMs: 0, ...change },
        source: sourceOf(east, wallMs),
        authorId: east.id,
        isNeededByOthers: false,
      };
      const payload = observedFix(observed, settings, wallMs);
      emit(board, { kind: "fix", payload });
      return fixById(board, payload.fixId);
    },
    /** The fix as the board's copy has it now. */
    stored: (fix) => fixById(board, fix.id),
    queued: (...kinds) => eventsAfter(board, 0, kinds).map(({ payload }) => payload),
  };
}

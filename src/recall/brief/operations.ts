import * as z from "zod/mini";
import { defineOperation } from "../../core/operations/operation.ts";
import { knownFailure, mutedFailures } from "../../fixes/board-copy/mutes.ts";
import { worktreeOf } from "../../fixes/learning/live/worktree.ts";
import { wakeDaemon } from "../../knowledge/daemon/wake.ts";
import { briefLines } from "./compose-brief.ts";

export const brief = defineOperation({
  name: "brief",
  summary: "See what a new agent in this worktree is told at its start.",
  input: z.object({}),
  run({ workspace, board }) {
    wakeDaemon(workspace);
    const lines = briefLines({ board, settings: workspace.config.settings, worktree: worktreeOf(workspace) });
    const muted = mutedFailures(board).map((failure) => ({
      failure,
      headline: knownFailure(board, failure)?.headline ?? null,
    }));
    return { lines: lines.map(({ text, fix, failure }) => ({ text, fix, failure })), muted };
  },
});

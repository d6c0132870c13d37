// How a user stays in charge of what waysign does unasked.

import * as z from "zod/mini";
import { agentByName } from "../../../coord/agents/agent.ts";
import { WaysignError } from "../../core/errors.ts";
import { AGENT_NAME_CHARS_MAX, NOTICES_KEPT_MAX, NOTICES_SHOWN_DEFAULT } from "../../core/limits.ts";
import type { Context } from "../../core/operations/context.ts";
import { count, fingerprint, flag, text } from "../../core/operations/fields.ts";
import { defineOperation } from "../../core/operations/operation.ts";
import { isoTime } from "../../core/time/duration.ts";
import { isDisabledByVariable, setSwitch } from "../../core/workspace/switch.ts";
import { mutedFailures, setMuted } from "../../fixes/board-copy/failures/mutes.ts";
import { sentNotices } from "../../fixes/board-copy/notices.ts";
import { worktreeOf } from "../../fixes/learning/live/worktree.ts";
import { wakeDaemon } from "../../knowledge/daemon/wake.ts";
import { briefLines } from "../../recall/brief/brief.ts";
import { rememberRepository } from "../init/known-repositories.ts";

export const on = defineOperation({
  name: "on",
  summary: "Let hooks, capture and MCP tools act in this repository.",
  input: z.object({}),
  run(context) {
    if (isDisabledByVariable(context.workspace.caller.env))
      context.warn("WAYSIGN_DISABLE is set, and keeps it off wherever it is inherited.");
    return turn(context, "on");
  },
});

export const off = defineOperation({
  name: "off",
  summary: "Stop them here, in every worktree. Nothing is deleted.",
  input: z.object({}),
  run: (context) => turn(context, "off"),
});

export const mute = defineOperation({
  name: "mute",
  summary: "Tell no agent of a failure's fixes unasked, or list the muted.",
  input: z
    .object({ fingerprint: z.optional(fingerprint), undo: flag("Let its notices through again") })
    .check(
      z.refine((input) => input.fingerprint !== undefined || !input.undo, "needs a fingerprint to undo"),
    ),
  run({ board }, input) {
    if (input.fingerprint) setMuted(board, input.fingerprint, !input.undo);
    return { muted: mutedFailures(board) };
  },
});

export const brief = defineOperation({
  name: "brief",
  summary: "See what a new agent in this worktree is told at its start.",
  input: z.object({}),
  run({ workspace, board }) {
    wakeDaemon(workspace);
    const lines = briefLines({ board, settings: workspace.config.settings, worktree: worktreeOf(workspace) });
    return { lines: lines.map(({ text, fix, failure }) => ({ text, fix, failure })) };
  },
});

export const notices = defineOperation({
  name: "notices",
  summary: "See what each agent was told unasked.",
  input: z.object({
    agent: z.optional(text("Only this agent's", AGENT_NAME_CHARS_MAX)),
    limit: z.optional(count(`The latest this many (default: ${NOTICES_SHOWN_DEFAULT})`, 1, NOTICES_KEPT_MAX)),
  }),
  run({ board }, { agent: name, limit = NOTICES_SHOWN_DEFAULT }) {
    const agent = name === undefined ? undefined : agentByName(board, name);
    if (name !== undefined && !agent) {
      throw new WaysignError("not_found", {
        message: "No agent has that name.",
        next: "See who is here with `waysign status --all`.",
      });
    }
    return {
      notices: sentNotices(board, limit, agent).map(({ atMs, ...notice }) => ({
        ...notice,
        at: isoTime(atMs),
      })),
    };
  },
});

function turn({ workspace }: Context, state: "on" | "off"): { on: boolean } {
  setSwitch(workspace.requireRepository(), state);
  rememberRepository(workspace);
  return { on: state === "on" };
}

import * as z from "zod/mini";
import { agentByName } from "../../../coord/agents/agent.ts";
import { WaysignError } from "../../core/errors.ts";
import { AGENT_NAME_CHARS_MAX } from "../../core/limits.ts";
import { count, fingerprint, flag, text } from "../../core/operations/fields.ts";
import { defineOperation } from "../../core/operations/operation.ts";
import { isoTime } from "../../core/time/duration.ts";
import { mutedFailures, setMuted } from "../../fixes/board-copy/mutes.ts";
import { NOTICES_KEPT_MAX } from "../../fixes/limits.ts";
import { NOTICES_SHOWN_DEFAULT } from "./limits.ts";
import { sentNotices } from "./notice-log.ts";

export const mute = defineOperation({
  name: "mute",
  summary: "Stop notices about a failure, or list the muted failures.",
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

export const notices = defineOperation({
  name: "notices",
  summary: "See the notices that each agent was shown.",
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

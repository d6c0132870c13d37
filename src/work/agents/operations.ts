// Operations for joining and leaving the board. Reading `context.agent` registers the caller and records a
// heartbeat, which is all that `register` and `heartbeat` need to do.
import * as z from "zod/mini";
import { leaveBoard } from "../../../coord/leave.ts";
import { text } from "../../core/operations/fields.ts";
import { defineOperation } from "../../core/operations/operation.ts";
import { NOTE_CHARS_MAX } from "../../knowledge/limits.ts";
import { taskView } from "../tasks/views.ts";
import { agentView } from "./views.ts";

export const register = defineOperation({
  name: "register",
  summary: "Join the board, and learn your name.",
  input: z.object({}),
  run: ({ agent, board }) => ({ agent: agentView(board, agent) }),
});

export const heartbeat = defineOperation({
  ...register,
  name: "heartbeat",
  summary: "Show that you are still at work, and keep what you hold.",
});

export const leave = defineOperation({
  name: "leave",
  summary: "Leave the board, and give back your tasks and reservations.",
  input: z.object({ reason: z.optional(text("Why, for whoever takes your tasks", NOTE_CHARS_MAX)) }),
  run({ agent, board }, { reason = "its holder left" }) {
    const released = leaveBoard(board, agent, reason);
    return { agent: agentView(board, { ...agent, ended: true }), released: released.map(taskView) };
  },
});

import { heartbeat, leave, register } from "../../../../work/agents/operations.ts";
import { renderLeft, renderRegistered } from "../../../../work/agents/render.ts";
import { inbox, send } from "../../../../work/mail/operations.ts";
import { renderInbox, renderSent } from "../../../../work/mail/render.ts";
import { post } from "../../../../work/posts/operations.ts";
import { renderPosted } from "../../../../work/posts/render.ts";
import { conflicts } from "../../../../work/radar/operations.ts";
import { renderConflicts } from "../../../../work/radar/render.ts";
import { reserve, unreserve } from "../../../../work/reservations/operations.ts";
import { renderReserved, renderUnreserved } from "../../../../work/reservations/render.ts";
import type { CliCommand } from "../../command.ts";
import { operationCommand } from "../../operation-command.ts";

export const commands: CliCommand[] = [
  operationCommand(post, {
    example: 'post "schema is in, tests next"',
    positional: ["text"],
    render: renderPosted,
  }),
  operationCommand(send, {
    example: 'send T-002 "I renamed Cart.total"',
    positional: ["to", "text"],
    render: renderSent,
  }),
  operationCommand(inbox, { example: "inbox --wait 5m", render: renderInbox }),
  operationCommand(reserve, {
    example: "reserve src/api 'docs/*.md'",
    positional: ["paths"],
    render: renderReserved,
  }),
  operationCommand(unreserve, {
    example: "unreserve src/api",
    positional: ["paths"],
    render: renderUnreserved,
  }),
  operationCommand(conflicts, {
    example: "conflicts",
    render: (result) => renderConflicts(result.conflicts),
  }),
  operationCommand(register, {
    example: "register --as reviewer",
    render: renderRegistered,
  }),
  operationCommand(heartbeat, {
    example: "heartbeat",
    render: ({ agent }) => `${agent.name} is ${agent.state}.`,
  }),
  operationCommand(leave, {
    example: 'leave "Out of context"',
    positional: ["reason"],
    render: renderLeft,
  }),
];

import { heartbeat, leave, post, register } from "../../operations/board/agents.ts";
import { conflicts } from "../../operations/board/conflicts.ts";
import { inbox, send } from "../../operations/board/mail.ts";
import { reserve, unreserve } from "../../operations/board/reservations.ts";
import { renderConflicts, renderInbox, renderReservations, renderSent } from "../../render/board.ts";
import { lines, wrap } from "../../render/text/layout.ts";
import type { CliCommand } from "../command.ts";
import { operationCommand } from "../operation-command.ts";

export const commands: CliCommand[] = [
  operationCommand(post, {
    example: 'post "schema is in, tests next"',
    positional: ["text"],
    render: (result) => `Posted as ${result.post.agent}.`,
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
    render: ({ reservations }) => renderReservations(reservations),
  }),
  operationCommand(unreserve, {
    example: "unreserve src/api",
    positional: ["paths"],
    render: ({ ended, reservations }) =>
      lines(
        wrap(ended.length > 0 ? `Ended: ${ended.join(", ")}` : "No reservation has ended."),
        renderReservations(reservations),
      ),
  }),
  operationCommand(conflicts, {
    example: "conflicts",
    render: (result) => renderConflicts(result.conflicts),
  }),
  operationCommand(register, {
    example: "register --as reviewer",
    render: ({ agent }) => `You are ${agent.name}.`,
  }),
  operationCommand(heartbeat, {
    example: "heartbeat",
    render: ({ agent }) => `${agent.name} is ${agent.state}.`,
  }),
  operationCommand(leave, {
    example: 'leave "Out of context"',
    positional: ["reason"],
    render: ({ agent, released }) =>
      wrap(
        `${agent.name} has left${released.length > 0 ? `, and given back ${released.map(({ id }) => id).join(", ")}` : ""}.`,
      ),
  }),
];

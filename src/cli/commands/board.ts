import { heartbeat, post, register } from "../../operations/board/agents.ts";
import { status } from "../../operations/board/status.ts";
import { claim, done, taskAdd } from "../../operations/board/tasks.ts";
import type { CliCommand } from "../command.ts";
import { operationCommand } from "../operation-command.ts";
import { renderStatus } from "../render/status.ts";
import { wrap } from "../terminal/layout.ts";

export const commands: CliCommand[] = [
  operationCommand(status, { example: "status", render: renderStatus }),
  operationCommand(claim, {
    example: "claim T-001",
    positional: ["task"],
    render: ({ task }) => wrap(`${task.holder} holds ${task.id}: ${task.title}`),
  }),
  operationCommand(post, {
    example: 'post "schema is in, tests next"',
    positional: ["text"],
    render: (result) => `Posted as ${result.post.agent}.`,
  }),
  operationCommand(done, {
    example: 'done T-001 "Refunds work, with tests"',
    positional: ["task", "summary"],
    render: ({ task }) => wrap(`${task.id} is done: ${task.title}`),
  }),
  operationCommand(taskAdd, {
    example: 'task add "Add refunds"',
    positional: ["title"],
    render: ({ task }) => wrap(`Added ${task.id}: ${task.title}`),
  }),
  operationCommand(register, {
    example: "register --as reviewer",
    render: ({ agent }) => `You are ${agent.name}.`,
  }),
  operationCommand(heartbeat, {
    example: "heartbeat",
    render: ({ agent }) => `${agent.name} is ${agent.state}.`,
  }),
];

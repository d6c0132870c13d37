// The schema of a board's request to the team's list, and the form in which the list keeps what it says.
import * as z from "zod/mini";
import { AGENT_STATES } from "../../../coord/agents/agent.ts";
import { boardOfAgent, teamAgentId } from "../../../coord/ids.ts";
import { EXCHANGE_MAX, ROSTER_MAX, TASKS_MAX } from "../../../coord/limits.ts";
import type { ExchangeRequest, SharedLine, SharedMessage } from "../../../coord/sharing/protocol.ts";
import { derivedId } from "../../core/hash.ts";
import * as field from "../calls/fields.ts";
import {
  agentId,
  headSchema,
  id,
  lineSchema,
  planSchema,
  taskNumber,
  text,
  upTo,
} from "../model/task-schemas.ts";

const message: z.ZodMiniType<SharedMessage> = z.object({
  uid: id,
  agentId: id,
  agent: text,
  recipientId: z.nullable(agentId),
  text,
  atMs: field.wholeNumber,
  wakes: z.nullable(z.enum(["always", "within_budget"])),
  taskUid: z.nullable(id),
});

const rosterAgent = z.object({
  id,
  name: text,
  host: text,
  branch: z.nullable(text),
  state: z.enum(AGENT_STATES),
  isPerson: z.boolean(),
  silentMs: field.wholeNumber,
  reservations: upTo(
    z.object({ path: field.name, globs: field.names(), taskUid: z.nullable(id) }),
    ROSTER_MAX.reservations,
  ),
});

export interface ListRequest extends ExchangeRequest {
  projectId: string;
  /** Only the service sets this. */
  token?: { name: string; isReadOnly: boolean };
}

export const requestSchema: z.ZodMiniType<ListRequest> = z.object({
  projectId: field.name,
  boardKey: id,
  machine: field.name,
  cursor: z.object({ listId: z.nullable(field.name), changeNumber: field.wholeNumber }),
  leaseMs: field.wholeNumber,
  failedMsAgo: z.optional(field.wholeNumber),
  roster: z.object({ sequence: field.wholeNumber, stamp: id, agents: upTo(rosterAgent, ROSTER_MAX.agents) }),
  waiting: upTo(lineSchema, EXCHANGE_MAX.lines),
  messages: upTo(message, EXCHANGE_MAX.messages),
  proposal: z.optional(
    z.object({
      heads: upTo(headSchema, TASKS_MAX),
      lines: z.array(lineSchema),
      plans: z.array(planSchema),
      runnersUp: z.optional(upTo(taskNumber, EXCHANGE_MAX.runnersUp)),
      isHistory: z.optional(z.boolean()),
    }),
  ),
});

/** A request whose agents have the ids and names by which the whole team knows them. */
export interface BoardRequest extends ListRequest {
  boardId: string;
}

export function withTeamNames(request: ListRequest): BoardRequest {
  const { boardKey, machine, waiting, messages, proposal } = request;
  const boardId = derivedId(16, "board", boardKey);
  const teamId = (plain: string): string => (boardOfAgent(plain) ? plain : teamAgentId(boardId, plain));
  function signed<Row extends { agentId: string | null; agent: string }>(row: Row): Row {
    if (row.agentId === null || boardOfAgent(row.agentId)) return row;
    return { ...row, agentId: teamId(row.agentId), agent: `${row.agent}@${machine}` };
  }
  const signedLine = (line: SharedLine): SharedLine => ({
    ...signed(line),
    callerId: line.callerId && teamId(line.callerId),
  });
  return {
    ...request,
    boardId,
    waiting: waiting.map(signedLine),
    messages: messages.map(signed),
    proposal: proposal && { ...proposal, lines: proposal.lines.map(signedLine) },
  };
}

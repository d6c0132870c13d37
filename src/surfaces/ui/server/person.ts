// The page acts on the board as a person, under a name of its own. Viewing the page therefore keeps no agent
// live, and nothing done there is attributed to the worktree's agent.

import { type Agent, agentByHandle } from "../../../../coord/agents/agent.ts";
import { addAgent, recordHeartbeat } from "../../../../coord/agents/heartbeat.ts";
import { SILENT } from "../../../core/operations/context.ts";
import type { Caller, Workspace } from "../../../core/workspace/workspace.ts";
import type { KnowledgeContext } from "../../../knowledge/context.ts";
import { LocalContext } from "../../local-context.ts";
import type { PageOrigin } from "./origin.ts";

const DEFAULT_NAME = "person";

const nameOf = ({ as }: Caller): string => as ?? DEFAULT_NAME;
const handleOf = (caller: Caller): string => `page:${nameOf(caller)}`;

/** Returns the person's record among the board's agents. It does not exist until their first action. */
export const personIn = ({ board, caller }: Workspace): Agent | undefined =>
  agentByHandle(board, handleOf(caller));

class PersonContext extends LocalContext {
  #person: Agent | undefined;

  override get agent(): Agent {
    const { board, caller } = this.workspace;
    const presence = { worktree: null, branch: null, host: "page", handle: handleOf(caller), isPerson: true };
    this.#person ??= board.write(() => {
      const known = personIn(this.workspace);
      return known ? recordHeartbeat(board, known, presence) : addAgent(board, nameOf(caller), presence);
    });
    return this.#person;
  }

  override get author(): Agent {
    return this.agent;
  }

  override get isPerson(): boolean {
    return true;
  }

  override heartbeatIfRegistered(): void {}

  /** The page shows the person's mail by itself. */
  protected override knownAgent(): undefined {}
}

export async function asPerson<Result>(
  origin: PageOrigin,
  work: (context: KnowledgeContext) => Promise<Result>,
): Promise<Result> {
  const context = new PersonContext(await origin.open(), SILENT);
  try {
    return await work(context);
  } finally {
    await context.close();
  }
}

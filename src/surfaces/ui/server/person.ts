// Whoever uses the page is a person. Looking on keeps no agent alive, and an act is never put down to one.

import { type Agent, agentByHandle } from "../../../../coord/agents/agent.ts";
import { addAgent, checkIn } from "../../../../coord/agents/check-in.ts";
import { SILENT } from "../../../core/operations/context.ts";
import { type Caller, Workspace } from "../../../core/workspace/workspace.ts";
import type { KnowledgeContext } from "../../../knowledge/context.ts";
import { LocalContext } from "../../local-context.ts";

const USUAL_NAME = "person";

const nameOf = ({ as }: Caller): string => as ?? USUAL_NAME;
const handleOf = (caller: Caller): string => `page:${nameOf(caller)}`;

/** Undefined until the person's first act. */
export const personIn = ({ board, caller }: Workspace): Agent | undefined =>
  agentByHandle(board, handleOf(caller));

class PersonContext extends LocalContext {
  #person: Agent | undefined;

  override get agent(): Agent {
    const { board, caller } = this.workspace;
    const presence = { worktree: null, branch: null, host: "page", handle: handleOf(caller) };
    this.#person ??= board.write(() => {
      const known = personIn(this.workspace);
      return known ? checkIn(board, known, presence) : addAgent(board, nameOf(caller), presence);
    });
    return this.#person;
  }

  override noteReader(): void {}
}

/** The settings are read afresh each time, as for a command. */
export async function asPerson<Result>(
  caller: Caller,
  work: (context: KnowledgeContext) => Promise<Result>,
): Promise<Result> {
  const context = new PersonContext(await Workspace.open(caller), SILENT);
  try {
    return await work(context);
  } finally {
    await context.close();
  }
}

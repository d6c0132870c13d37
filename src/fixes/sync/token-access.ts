// Tells whether the caller's token for a team's service only reads, in which case its writes stay on the board.
import { defineFact } from "../../../coord/facts.ts";
import { derivedId } from "../../core/hash.ts";
import { knowledgeLocationOf } from "../../core/workspace/knowledge-location.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { ifReachable, type KnowledgeContext } from "../../knowledge/context.ts";
import type { Access } from "../../knowledge/model/access.ts";

/** The access of the token that last synced, with a short hash by which to know that token again. */
const lastToken = defineFact<{ hash: string; access: Access }>("token access");

function tokenHash(workspace: Workspace): string | undefined {
  const location = knowledgeLocationOf(workspace);
  return location.kind === "service" ? derivedId(12, location.url, location.secret ?? "") : undefined;
}

/** A token's access never changes, so a later write can know it without waiting for the service. */
export function rememberAccess(workspace: Workspace, access: Access | undefined): void {
  const { board } = workspace;
  const hash = access && tokenHash(workspace);
  if (access && hash && lastToken.read(board)?.hash !== hash) lastToken.write(board, { hash, access });
}

/** Whether the caller's token only reads. It asks the service only about a token that is new to the board. */
export async function onlyReads(context: KnowledgeContext): Promise<boolean> {
  const hash = context.service ? undefined : tokenHash(context.workspace);
  if (!hash) return false;
  const known = lastToken.read(context.board);
  const identify = async () => (await context.knowledge()).identify({});
  return (known?.hash === hash ? known : await ifReachable(identify))?.access === "read";
}

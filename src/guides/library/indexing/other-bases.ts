// Deals with the knowledge bases of the user's other projects. One library serves all projects, so a card may
// become private in one project after it was sent to the knowledge base of another.

import { WaysignError } from "../../../core/errors.ts";
import {
  EMBEDDED,
  type KnowledgeLocation,
  parseLocation,
} from "../../../core/settings/knowledge-location.ts";
import {
  addressOf,
  knowledgeLocationAt,
  knowledgeLocationOf,
  withSecret,
} from "../../../core/workspace/knowledge-location.ts";
import type { Workspace } from "../../../core/workspace/workspace.ts";
import { connect } from "../../../knowledge/connect.ts";
import type { Catalogue } from "../catalogue.ts";
import type { Library } from "../library.ts";
import { refresh } from "./refresh.ts";
import { holdsPrivate, readSent, sentAddresses } from "./send-state.ts";

/**
 * Removes documents that are now private from every server and service except the one at `ownAddress`, which
 * `refreshIndexes` handles. Returns a warning for each one that still has some.
 */
export async function takeBackElsewhere(
  library: Library,
  ownAddress: string,
  { documents }: Catalogue,
): Promise<string[]> {
  if (!library.hasPages) return [];
  const [{ workspace }, memo, warnings] = [library, library.memo(), [] as string[]];
  const named = namedBases(workspace);
  for (const address of new Set([...named.keys(), ...sentAddresses(memo)])) {
    const sent = address === ownAddress ? undefined : readSent(memo, address);
    if (!sent || !holdsPrivate(sent, documents)) continue;
    const base = knowledgeLocationAt(workspace, address) ?? named.get(address);
    if (base?.kind === "embedded") continue;
    const stillThere = `Private pages are still indexed in ${address}, until you search in a project that uses it.`;
    // A service is not called without a token, because it would count the failed attempt against this
    // machine's IP address.
    if (!base || (base.kind === "service" && !base.secret)) warnings.push(stillThere);
    else
      await refreshIn(library, base).then(
        (more) => warnings.push(...more),
        (error: unknown) => {
          if (!(error instanceof WaysignError)) throw error;
          warnings.push(`${stillThere} ${error.message}`);
        },
      );
  }
  return warnings;
}

/**
 * The address of a server or service that receives this library's shared cards. Undefined if there is none,
 * or if the caller's project uses one of them.
 */
export function otherProjectsServer(library: Library): string | undefined {
  if (!library.hasPages) return undefined;
  const [{ workspace }, memo] = [library, library.memo()];
  const embedded = addressOf(workspace, EMBEDDED);
  const bound = [...namedBases(workspace).keys(), ...sentAddresses(memo)].filter(
    (address) => address !== embedded && readSent(memo, address)?.isWhole,
  );
  return bound.includes(addressOf(workspace, knowledgeLocationOf(workspace))) ? undefined : bound[0];
}

async function refreshIn(library: Library, base: KnowledgeLocation): Promise<string[]> {
  const connection = await connect(library.workspace, () => {}, { base });
  return (await refresh(library, connection).finally(() => connection.knowledge.close())).warnings;
}

/** The servers and services that the settings name for any project, keyed by address. */
function namedBases(workspace: Workspace): Map<string, KnowledgeLocation> {
  const { settings } = workspace.config;
  const defaults = [settings["database.url"], settings["service.url"]].map((url) => parseLocation(url ?? ""));
  return new Map(
    [...settings.knowledge_bases.map(({ base }) => base), ...defaults].flatMap((base) =>
      base && base.kind !== "embedded" ? [[addressOf(workspace, base), withSecret(workspace, base, [])]] : [],
    ),
  );
}

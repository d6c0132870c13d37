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
import type { LibraryCatalogue } from "../catalogue.ts";
import type { Library } from "../library.ts";
import { refreshIndexes } from "./refresh.ts";
import { holdsPrivate, readSendState, sentAddresses } from "./send-state.ts";

/**
 * Removes documents that are now private from every server and service except the one at `ownAddress`, which
 * `refreshIndexes` handles. Returns a warning for each one that still has some.
 */
export async function withdrawPrivateElsewhere(
  library: Library,
  ownAddress: string,
  { documents }: LibraryCatalogue,
): Promise<string[]> {
  if (!library.hasDocuments) return [];
  const { workspace } = library;
  const state = library.state();
  const warnings: string[] = [];
  const named = configuredKnowledgeBases(workspace);
  for (const address of new Set([...named.keys(), ...sentAddresses(state)])) {
    const sendState = address === ownAddress ? undefined : readSendState(state, address);
    if (!sendState || !holdsPrivate(sendState, documents)) continue;
    const location = knowledgeLocationAt(workspace, address) ?? named.get(address);
    if (location?.kind === "embedded") continue;
    const stillThere = `Private documents are still indexed in ${address}, until you search in a project that uses it.`;
    // A service is not called without a token, because it would count the failed attempt against this
    // machine's IP address.
    if (!location || (location.kind === "service" && !location.secret)) warnings.push(stillThere);
    else
      await refreshIn(library, location).then(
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
  if (!library.hasDocuments) return undefined;
  const { workspace } = library;
  const state = library.state();
  const embedded = addressOf(workspace, EMBEDDED);
  const bound = [...configuredKnowledgeBases(workspace).keys(), ...sentAddresses(state)].filter(
    (address) => address !== embedded && readSendState(state, address)?.isWhole,
  );
  return bound.includes(addressOf(workspace, knowledgeLocationOf(workspace))) ? undefined : bound[0];
}

async function refreshIn(library: Library, location: KnowledgeLocation): Promise<string[]> {
  const connection = await connect(library.workspace, () => {}, { location });
  return (await refreshIndexes(library, connection).finally(() => connection.knowledge.close())).warnings;
}

/** The servers and services that the settings name for any project, keyed by address. */
function configuredKnowledgeBases(workspace: Workspace): Map<string, KnowledgeLocation> {
  const { settings } = workspace.config;
  const defaults = [settings["database.url"], settings["service.url"]].map((url) => parseLocation(url ?? ""));
  return new Map(
    [...settings.knowledge_bases.map(({ base }) => base), ...defaults].flatMap((location) =>
      location && location.kind !== "embedded"
        ? [[addressOf(workspace, location), withSecret(workspace, location, [])]]
        : [],
    ),
  );
}

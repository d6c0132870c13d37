// Decides from the settings which knowledge base a call uses, and with which password or token.
import { join } from "node:path";
import type { Env, Folders } from "../files/paths.ts";
import {
  EMBEDDED,
  type KnowledgeLocation,
  parseLocation,
  publicText,
  type RemoteLocation,
  secretVariable,
} from "../settings/knowledge-location.ts";
import { matchesProject } from "../text/project-patterns.ts";
import { projectOrigin, rootCommits } from "./project.ts";
import { nameFromRoot, ROOT_PREFIX } from "./project-names.ts";
import type { Workspace } from "./workspace.ts";

/** Set for a daemon when it is started, to tell it which knowledge base it serves. */
export const DAEMON_LOCATION_VARIABLE = "WAYSIGN_DAEMON_BASE";

/**
 * The variables that hold the secret of the default knowledge base, which is `database.url` or `service.url`.
 */
export const DEFAULT_SECRET_VARIABLES = {
  server: ["WAYSIGN_DATABASE_PASSWORD", "PGPASSWORD"],
  service: ["WAYSIGN_SERVICE_TOKEN"],
};

export const embeddedFolder = (folders: Folders): string => join(folders.data, "database");

/**
 * A project's entry in `knowledge_bases` wins over any variable, so that a private project never goes to
 * another server.
 */
export function knowledgeLocationOf(workspace: Workspace): KnowledgeLocation {
  return withOwnSecret(workspace, mappedLocation(workspace) ?? defaultLocation(workspace));
}

function withOwnSecret(workspace: Workspace, location: KnowledgeLocation): KnowledgeLocation {
  if (location.kind === "embedded") return location;
  const isDefault = publicText(location) === publicText(defaultLocation(workspace));
  return withSecret(workspace, location, isDefault ? [workspace.caller.env, workspace.config.secrets] : []);
}

/**
 * Adds the secret from the variable that is named after this address. Failing that, the default variables are
 * looked up in `defaults`.
 */
export function withSecret(
  { caller, config }: Workspace,
  location: RemoteLocation,
  defaults: readonly Env[],
): RemoteLocation {
  const values = [caller.env, config.secrets].flatMap((env) => [
    env[secretVariable(location)],
    ...(defaults.includes(env) ? DEFAULT_SECRET_VARIABLES[location.kind].map((name) => env[name]) : []),
  ]);
  const secret = values.find(Boolean);
  return { ...location, secret: location.kind === "service" ? secret?.trim() : secret };
}

/** A location without its secret, as it is shown to people and as a board stores it. */
export function addressOf({ folders }: Workspace, location: KnowledgeLocation): string {
  return location.kind === "embedded"
    ? `the embedded database in ${embeddedFolder(folders)}`
    : publicText(location);
}

/**
 * The location for an address that a board has stored. A server's address is stored without its options, so
 * it is found only while the settings still name it.
 */
export function knowledgeLocationAt(workspace: Workspace, address: string): KnowledgeLocation | undefined {
  const named = [
    knowledgeLocationOf(workspace),
    defaultLocation(workspace),
    EMBEDDED,
    parseLocation(address.startsWith("http") ? address : ""),
  ];
  const location = named.find((one) => one && addressOf(workspace, one) === address);
  return location && withOwnSecret(workspace, location);
}

/**
 * The name under which `knowledge_bases` lists this repository. It is never the setting `project`, since a
 * cloned repository could then choose its own server.
 */
export function mappedName(workspace: Workspace): string | undefined {
  return projectOrigin(workspace) ?? rootCommits(workspace).map(nameFromRoot)[0];
}

/**
 * This repository's entry in `knowledge_bases`. An exact name wins, then the glob with the most literal
 * characters, and then the last.
 */
function mappedLocation(workspace: Workspace): KnowledgeLocation | undefined {
  const entries = workspace.config.settings.knowledge_bases;
  if (entries.length === 0 || !workspace.repository) return undefined;
  // An entry that was made before the repository had an origin names its root commit, and still counts.
  const byRoot = entries.some(({ projects }) => projects.startsWith(ROOT_PREFIX))
    ? rootCommits(workspace)
    : [];
  const name = mappedName(workspace) ?? "";
  const spelled = ({ projects }: { projects: string }): number => projects.replaceAll("*", "").length;
  const globs = entries.filter(({ projects }) => matchesProject(projects, name));
  const entry =
    entries.findLast(({ projects }) => projects === name) ??
    entries.findLast(({ projects }) => byRoot.map(nameFromRoot).includes(projects)) ??
    globs.sort((first, second) => spelled(first) - spelled(second)).at(-1);
  return entry?.base;
}

/**
 * The default knowledge base. If both a database and a service are set, the source with the higher priority
 * wins.
 */
function defaultLocation({ caller, config }: Workspace): KnowledgeLocation {
  const given = config.sources.findLast(({ key }) => key === "database.url" || key === "service.url");
  return parseLocation(caller.env[DAEMON_LOCATION_VARIABLE] ?? given?.text ?? EMBEDDED.kind) ?? EMBEDDED;
}

// Which knowledge base a call belongs to.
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

/** Tells a daemon which one it serves, in place of the default. */
export const DAEMON_LOCATION_VARIABLE = "WAYSIGN_DAEMON_BASE";

/** For the default knowledge base, whatever its address. */
export const DEFAULT_SECRET_VARIABLES = {
  server: ["WAYSIGN_DATABASE_PASSWORD", "PGPASSWORD"],
  service: ["WAYSIGN_SERVICE_TOKEN"],
};

export const embeddedFolder = (folders: Folders): string => join(folders.data, "database");

/** A project's own entry comes before any variable, so that a private one stays where it was put. */
export function knowledgeLocationOf(workspace: Workspace): KnowledgeLocation {
  return withOwnSecret(workspace, mappedBase(workspace) ?? defaultBase(workspace));
}

function withOwnSecret(workspace: Workspace, base: KnowledgeLocation): KnowledgeLocation {
  if (base.kind === "embedded") return base;
  const isDefault = publicText(base) === publicText(defaultBase(workspace));
  return withSecret(workspace, base, isDefault ? [workspace.caller.env, workspace.config.secrets] : []);
}

/** The one for this very address, or else a default one from `defaults`. */
export function withSecret(
  { caller, config }: Workspace,
  base: RemoteLocation,
  defaults: readonly Env[],
): RemoteLocation {
  const values = [caller.env, config.secrets].flatMap((env) => [
    env[secretVariable(base)],
    ...(defaults.includes(env) ? DEFAULT_SECRET_VARIABLES[base.kind].map((name) => env[name]) : []),
  ]);
  const secret = values.find(Boolean);
  return { ...base, secret: base.kind === "service" ? secret?.trim() : secret };
}

/** As it is shown to people, and as a board remembers it. */
export function addressOf({ folders }: Workspace, base: KnowledgeLocation): string {
  return base.kind === "embedded" ? `the embedded database in ${embeddedFolder(folders)}` : publicText(base);
}

/** The one at an address that a board remembers. A server's is stored without its options, so the settings must still name it. */
export function knowledgeLocationAt(workspace: Workspace, address: string): KnowledgeLocation | undefined {
  const named = [
    knowledgeLocationOf(workspace),
    defaultBase(workspace),
    EMBEDDED,
    parseLocation(address.startsWith("http") ? address : ""),
  ];
  const base = named.find((one) => one && addressOf(workspace, one) === address);
  return base && withOwnSecret(workspace, base);
}

/** What a mapping knows this repository by. Never `project:`, by which a clone could choose a server. */
export function mappedName(workspace: Workspace): string | undefined {
  return projectOrigin(workspace) ?? rootCommits(workspace).map(nameFromRoot)[0];
}

/** An exact name comes first, and then the glob that spells out the most. Of equal ones, the last. */
function mappedBase(workspace: Workspace): KnowledgeLocation | undefined {
  const entries = workspace.config.settings.knowledge_bases;
  if (entries.length === 0 || !workspace.repository) return undefined;
  // An entry made before the repository had an origin still holds.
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

/** Of a database and a service, the one that was given later. */
function defaultBase({ caller, config }: Workspace): KnowledgeLocation {
  const given = config.sources.findLast(({ key }) => key === "database.url" || key === "service.url");
  return parseLocation(caller.env[DAEMON_LOCATION_VARIABLE] ?? given?.text ?? EMBEDDED.kind) ?? EMBEDDED;
}

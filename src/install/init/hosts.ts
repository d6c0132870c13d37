// Turns what a host's adapter under hooks/ declares into the list of files that `init` manages for it.

import { existsSync } from "node:fs";
import { join } from "node:path";
import type { HostSetup, SetupEntry, SetupTarget, SharedEntry } from "../../../hooks/setup.ts";
import { homeFolder } from "../../core/files/paths.ts";
import { shippedPlugin, shippedSkills } from "../../core/package.ts";
import { isOnPath } from "../../core/system/program.ts";
import { readTextFile } from "../../core/workspace/user-files.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { MARK, type ManagedFile, MODE, ownFile, sharedFile } from "./managed-file.ts";
import type { PreexistingEmpties } from "./preexisting-empties.ts";
import { setupTarget } from "./setup-target.ts";

export type InstallScope = SetupTarget["scope"];

/** The files that connect one host in one scope: the user's own settings, or the project's. */
export interface HostConnection {
  host: HostSetup;
  site: SetupTarget;
  /** The files that configure the host's hooks and MCP server. */
  files: ManagedFile[];
  /** The skill files. They are listed apart, because several hosts may share them. */
  skills: ManagedFile[];
}

/** Looks for the host's folder or its program on PATH. It never starts the host. */
export function isInstalled({ caller: { env } }: Workspace, host: HostSetup): boolean {
  return (
    existsSync(host.userFolder(env, homeFolder(env))) || host.programs.some((name) => isOnPath(name, env))
  );
}

export function connectionOf(
  workspace: Workspace,
  host: HostSetup,
  scope: InstallScope,
  empties: PreexistingEmpties,
): HostConnection {
  const site = setupTarget(workspace, host, scope);
  const entries = host.entries(site);
  const filesOf = (...kinds: SetupEntry["kind"][]): string[] => [
    ...new Set(entries.filter(({ kind }) => kinds.includes(kind)).map(({ file }) => file)),
  ];
  // A user's settings file may later hold API keys, so only its owner may read it.
  const mode = scope === "user" ? MODE.private : MODE.plain;
  const shared = filesOf("item", "key").map((path) =>
    sharedFile(
      path,
      entries.filter((entry): entry is SharedEntry => entry.file === path),
      mode,
      empties,
    ),
  );
  const plugins = filesOf("plugin").map((path) => pluginFile(path, host, site));
  return { host, site, files: [...plugins, ...shared], skills: filesOf("skills").flatMap(skillFiles) };
}

/** Whether the host's own files have any of waysign's entries, even an outdated one. */
export function isConnected({ files }: HostConnection): boolean {
  return files.some(({ path, remove, isCommon }) => {
    if (isCommon) return false;
    const { text } = readTextFile(path);
    return remove(text) !== text;
  });
}

function pluginFile(path: string, host: HostSetup, site: SetupTarget): ManagedFile {
  // A project's plugin is committed, so it must not depend on one user's settings.
  const isResident = site.scope === "project" || site.resident !== "off";
  const head = `// ${MARK}\nconst WAYSIGN_HOOK = ${JSON.stringify(site.hook)};\nconst WAYSIGN_RESIDENT = ${isResident};\n\n`;
  return ownFile(path, "plugin", head + shippedPlugin(host.name));
}

/** The marker goes into the front matter as a YAML comment, where it takes none of the model's context. */
function skillFiles(folder: string): ManagedFile[] {
  return shippedSkills().map(([name, text]) =>
    ownFile(join(folder, name, "SKILL.md"), "skill", text.replace("\n", `\n# ${MARK}\n`)),
  );
}

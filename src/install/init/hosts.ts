// From what a host's folder under hooks/ declares, to the files that waysign manages for it.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Entry, HostSetup, SharedEntry, Site } from "../../../hooks/setup.ts";
import { IF_ON } from "../../../hooks/shared/contract.ts";
import { homeFolder } from "../../core/files/paths.ts";
import { shippedPlugin, shippedSkills } from "../../core/package.ts";
import { SETTING_ENTRIES } from "../../core/settings/settings.ts";
import { launcherPath, type Program } from "../../core/system/launchers.ts";
import { isOnPath } from "../../core/system/program.ts";
import { shellLine } from "../../core/text/text.ts";
import { readTextFile } from "../../core/workspace/user-files.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import type { FoundEmpty } from "./found-empty.ts";
import { MARK, type ManagedFile, MODE, ownFile, sharedFile } from "./managed-file.ts";

export type Scope = Site["scope"];

/** One host, in one scope. */
export interface Connection {
  host: HostSetup;
  site: Site;
  /** Its hooks and its MCP server. */
  files: ManagedFile[];
  /** Which other hosts may share. */
  skills: ManagedFile[];
}

const VARIABLES = [
  ...["WAYSIGN_HOME", "WAYSIGN_AGENT", "WAYSIGN_BOARD", "WAYSIGN_DISABLE"],
  ...SETTING_ENTRIES.flatMap(([, { variable }]) => variable ?? []),
];

/** No host is started to find out. */
export function isInstalled({ caller: { env } }: Workspace, host: HostSetup): boolean {
  return (
    existsSync(host.userFolder(env, homeFolder(env))) || host.programs.some((name) => isOnPath(name, env))
  );
}

export function connectionOf(
  workspace: Workspace,
  host: HostSetup,
  scope: Scope,
  empties: FoundEmpty,
): Connection {
  const { caller, folders, repository } = workspace;
  // Files that are committed can name no path of this machine.
  const program = (name: Program): string => (scope === "user" ? launcherPath(folders, name) : name);
  const flags = scope === "user" ? [IF_ON] : [];
  const hook = [program("waysign-hook"), host.name, ...flags];
  const home = homeFolder(caller.env);
  const site: Site = {
    scope,
    root: scope === "user" ? home : workspace.requireRepository().worktree,
    userFolder: resolve(caller.cwd, host.userFolder(caller.env, home)),
    env: caller.env,
    hookLine: shellLine(hook),
    mcp: { command: program("waysign"), args: ["mcp", ...flags] },
    variables: VARIABLES,
    board: repository && workspace.boardFolder,
  };

  const entries = host.entries(site);
  const filesOf = (...kinds: Entry["kind"][]): string[] => [
    ...new Set(entries.filter(({ kind }) => kinds.includes(kind)).map(({ file }) => file)),
  ];
  // A user's settings come to hold keys.
  const mode = scope === "user" ? MODE.private : MODE.plain;
  const shared = filesOf("item", "key").map((path) =>
    sharedFile(
      path,
      entries.filter((entry): entry is SharedEntry => entry.file === path),
      mode,
      empties,
    ),
  );
  const plugins = filesOf("plugin").map((path) => pluginFile(path, host, hook));
  return { host, site, files: [...plugins, ...shared], skills: filesOf("skills").flatMap(skillFiles) };
}

/** Whether any of waysign's entries is there, current or not. */
export function isConnected({ files }: Connection): boolean {
  return files.some(({ path, remove }) => {
    const { text } = readTextFile(path);
    return remove(text) !== text;
  });
}

function pluginFile(path: string, host: HostSetup, hook: readonly string[]): ManagedFile {
  const head = `// ${MARK}\nconst WAYSIGN_HOOK = ${JSON.stringify(hook)};\n\n`;
  return ownFile(path, "plugin", head + shippedPlugin(host.name));
}

/** In the front matter, the mark costs the model nothing. */
function skillFiles(folder: string): ManagedFile[] {
  return shippedSkills().map(([name, text]) =>
    ownFile(join(folder, name, "SKILL.md"), "skill", text.replace("\n", `\n# ${MARK}\n`)),
  );
}

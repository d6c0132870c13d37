// Generates the launchers: two shell scripts at a fixed path that hosts call, and that start waysign with the
// Node that ran `init`. src/core/system/launchers.ts has their paths.

import { CLI_PATH, HOOK_PATH } from "../../core/package.ts";
import { launcherPath, type Program } from "../../core/system/launchers.ts";
import { shellLine } from "../../core/text/text.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { MARK, type ManagedFile, MODE, ownFile } from "./managed-file.ts";

const SCRIPTS: Record<Program, string> = { waysign: CLI_PATH, "waysign-hook": HOOK_PATH };
const XDG_VARIABLES = ["XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"];

export function launchers(workspace: Workspace): ManagedFile[] {
  return (Object.keys(SCRIPTS) as Program[]).map((program) =>
    ownFile(
      launcherPath(workspace.folders, program),
      "launcher",
      launcherText(workspace, program),
      MODE.program,
    ),
  );
}

function launcherText(workspace: Workspace, program: Program): string {
  return `#!/bin/sh
# ${MARK}
${folderDefaults(workspace)}waysign_node=${shellLine([process.execPath])}
waysign_script=${shellLine([SCRIPTS[program]])}
if [ -f "$waysign_script" ]; then
  [ -x "$waysign_node" ] || waysign_node=node
  exec "$waysign_node" "$waysign_script" "$@"
fi
# It may have been installed again elsewhere.
found=$(command -v ${program}) && ! [ "$found" -ef "$0" ] && exec "$found" "$@"
exit 127
`;
}

/**
 * Shell lines that default waysign's folder variables to their values during `init`. A host that is started
 * from a desktop, or that clears the environment, must still reach the same folders.
 */
function folderDefaults({ caller: { env }, folders }: Workspace): string {
  const values = env.WAYSIGN_HOME
    ? [["WAYSIGN_HOME", folders.data]]
    : XDG_VARIABLES.map((name) => [name, env[name]]);
  return values
    .map(([name, value]) => (value ? `[ -n "$${name}" ] || export ${name}=${shellLine([value])}\n` : ""))
    .join("");
}

// The manual steps that `init` prints for the user, apart from those that belong to a particular host.
import { dirname } from "node:path";
import type { HostSetup, ManualStep } from "../../../hooks/setup.ts";
import { SETUPS } from "../../../hooks/setups.ts";
import { launcherPath } from "../../core/system/launchers.ts";
import { isOnPath } from "../../core/system/program.ts";
import { shellLine } from "../../core/text/text.ts";
import { readTextFile } from "../../core/workspace/user-files.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import type { ManagedFile } from "./managed-file.ts";

export function generalSteps(
  { repository, caller, folders }: Workspace,
  hosts: readonly HostSetup[],
  platform = process.platform,
): ManualStep[] {
  const names = SETUPS.map(({ name }) => name).join(", ");
  const bin = dirname(launcherPath(folders, "waysign"));
  return [
    platform === "win32" && {
      text: "The hooks and launchers need a POSIX shell, and may not start on Windows. Run waysign and your agents in WSL.",
    },
    hosts.length === 0 && { text: `No host was found. Name yours with --host: ${names}.` },
    !repository && { text: "Run `waysign on` in each repository where it should act." },
    !isOnPath("waysign", caller.env) && {
      text: "Agents are told of the waysign command, which is not on PATH. Add this to your shell's profile:",
      lines: [`export PATH="$PATH":${shellLine([bin])}`],
    },
  ].filter((step) => step !== false);
}

export function takenOverSteps(files: readonly ManagedFile[]): ManualStep[] {
  const taken = files.filter(({ path, isTakenOver }) => isTakenOver?.(readTextFile(path).text ?? ""));
  return [...new Set(taken.map(({ path }) => path))].map((path) => ({
    text: `${path} is your own, and was left alone. Move it aside to get waysign's.`,
  }));
}

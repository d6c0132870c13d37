// Plans all that `uninstall` would do. Everything is read and checked before anything is changed.
import { hasAddon } from "../../../coord/sqlite/library.ts";
import type { ManualStep } from "../../../hooks/setup.ts";
import { CLI_PATH } from "../../core/package.ts";
import { plural, shellLine } from "../../core/text/text.ts";
import { checkWritable } from "../../core/workspace/user-files.ts";
import { Workspace } from "../../core/workspace/workspace.ts";
import { stopAllDaemons } from "../../knowledge/daemon/control.ts";
import type { PlannedChange } from "../init/change.ts";
import { planUndo } from "../init/plan.ts";
import { checkOwnFolders, deleteStored, type StoredData, storedIn, unknownFilesIn } from "./data.ts";
import { findTraces, type RepositoryTraces } from "./repositories.ts";

export interface UninstallRequest {
  repositories: readonly string[];
  deletesData: boolean;
}

export interface UninstallPlan {
  repositories: string[];
  changes: PlannedChange[];
  stored: StoredData[];
  /** Paths in or near waysign's folders that are not known to be waysign's, and are never deleted. */
  untouched: string[];
  warnings: string[];
  steps: ManualStep[];
  apply(): Promise<void>;
}

export async function planUninstall(
  workspace: Workspace,
  { repositories, deletesData }: UninstallRequest,
): Promise<UninstallPlan> {
  const { caller, folders } = workspace;
  if (deletesData) checkOwnFolders(folders, caller.env);
  const outside = await Workspace.open({ ...caller, ignoresRepository: true });
  const undo = planUndo(outside, { hosts: [], scope: "user", gitHooks: false });
  const traces = await findTraces(workspace, repositories);
  // Several repositories may share one folder of git hooks, so keep only one change for each path.
  const local = [
    ...new Map(traces.flatMap(({ changes }) => changes).map((change) => [change.path, change])).values(),
  ];
  for (const { path } of local) checkWritable(path);

  const changes = [...undo.changes, ...local];
  const findStored = (): StoredData[] => [...storedIn(folders), ...traces.flatMap(({ stored }) => stored)];
  const stored = findStored();
  const ours = [...stored, ...changes].map(({ path }) => path);
  const namedBoard = caller.env.WAYSIGN_BOARD ? [workspace.boardFolder] : [];

  async function apply(): Promise<void> {
    // Remove the hooks before stopping the daemons, or a hook could start one again.
    undo.apply();
    for (const change of local) change.apply();
    // A daemon's lock cannot be read without the SQLite addon. A daemon left running still exits by itself,
    // when it is idle or its folder is deleted.
    if (hasAddon()) await stopAllDaemons(folders);
    // List the data again, because a daemon may have written more as it stopped.
    if (deletesData) deleteStored(findStored(), folders);
  }

  return {
    repositories: traces.map(({ worktree }) => worktree),
    changes,
    stored,
    untouched: deletesData ? [...unknownFilesIn(folders, ours), ...namedBoard] : [],
    warnings: deletesData ? traces.flatMap(unsentWarning) : [],
    steps: [...traces.flatMap(projectStep), ...CLOSING_STEPS],
    apply,
  };
}

function unsentWarning({ worktree, unsentEvents }: RepositoryTraces): string[] {
  if (unsentEvents === 0) return [];
  return [
    `The board of ${worktree} has ${plural(unsentEvents, "unsent event")}. For a team to get them, run \`waysign sync\` there first.`,
  ];
}

function projectStep({ worktree, hasProjectFiles }: RepositoryTraces): ManualStep[] {
  if (!hasProjectFiles) return [];
  const line = `cd ${shellLine([worktree])} && waysign init --undo --project`;
  return [
    {
      text: "A project's own files connect waysign for its whole team. If they should go too:",
      lines: [line],
    },
  ];
}

const CLOSING_STEPS: ManualStep[] = [
  { text: "Restart agents that are running." },
  {
    text: "Remove the package. Where one project has it, leave out --global:",
    lines: [`${/[\\/]\.?pnpm[\\/]/.test(CLI_PATH) ? "pnpm" : "npm"} remove --global waysign`],
  },
];

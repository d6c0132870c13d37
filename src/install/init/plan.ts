// Plans all that `init` or `init --undo` would do. Every file is read and checked before any is written.

import type { HostSetup, ManualStep } from "../../../hooks/setup.ts";
import { SETUPS } from "../../../hooks/setups.ts";
import { WaysignError } from "../../core/errors.ts";
import { pathWithin } from "../../core/files/paths.ts";
import { type SwitchState, setSwitch, switchFile, switchState } from "../../core/workspace/switch.ts";
import { checkWritable, targetOf } from "../../core/workspace/user-files.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { type ChangeDirection, changesOf, type PlannedChange } from "./change.ts";
import { installGitHook, removeGitHook } from "./git-hook.ts";
import { connectionOf, type HostConnection, type InstallScope, isConnected, isInstalled } from "./hosts.ts";
import { launchers } from "./launchers.ts";
import type { ManagedFile } from "./managed-file.ts";
import { PreexistingEmpties } from "./preexisting-empties.ts";
import { generalSteps, takenOverSteps } from "./steps.ts";

export interface InitRequest {
  /** The hosts to act on. If empty, an install takes those that are installed, and an undo takes all. */
  hosts: readonly string[];
  scope: InstallScope;
  gitHooks: boolean;
}

export interface InitStep extends ManualStep {
  /** The host that the step is for, or undefined for a general step. */
  host: HostSetup | undefined;
}

export interface InitPlan {
  hosts: HostSetup[];
  changes: PlannedChange[];
  steps: InitStep[];
  apply(): void;
}

export function planInstall(workspace: Workspace, { hosts: named, scope, gitHooks }: InitRequest): InitPlan {
  const empties = new PreexistingEmpties(workspace.folders);
  const hosts = SETUPS.filter((host) =>
    named.length > 0 ? named.includes(host.name) : isInstalled(workspace, host),
  );
  const connections = hosts.map((host) => connectionOf(workspace, host, scope, empties));
  const hostFiles = connections.flatMap(filesOf);
  if (scope === "project") checkInside(workspace, hostFiles);
  const files = [...launchers(workspace), ...hostFiles];
  const gitHook = gitHooks ? installGitHook(workspace, empties) : { changes: [], steps: [] };
  const changes = [
    ...allChanges(files, "install", empties),
    ...gitHook.changes,
    ...switchTo(workspace, "on"),
  ];
  const general = [...generalSteps(workspace, hosts), ...takenOverSteps(files), ...gitHook.steps];
  const steps = [
    ...general.map((step) => ({ ...step, host: undefined })),
    ...connections.flatMap(({ host, site }) => host.steps(site).map((step) => ({ ...step, host }))),
  ];
  return planOf({ hosts, changes, steps }, empties);
}

/** If neither a host nor the git hook is named, everything in the scope is removed. */
export function planUndo(workspace: Workspace, { hosts: named, scope, gitHooks }: InitRequest): InitPlan {
  const empties = new PreexistingEmpties(workspace.folders);
  const isWhole = named.length === 0 && !gitHooks;
  const all = SETUPS.map((host) => connectionOf(workspace, host, scope, empties));
  const leaving = all.filter(({ host }) => isWhole || named.includes(host.name));
  const staying = all.filter((connection) => !leaving.includes(connection) && isInUse(connection));
  const neededPaths = new Set(staying.flatMap(filesOf).map(({ path }) => path));
  const hostFiles = leaving.flatMap(filesOf).filter(({ path }) => !neededPaths.has(path));
  // All hosts share the launchers and the repository's on/off switch, so these go only with the last host in
  // the user's settings.
  const isLast = scope === "user" && leaving.length > 0 && staying.length === 0;
  const hasGitHook = gitHooks || ((isWhole || isLast) && workspace.repository !== undefined);
  const changes = [
    ...allChanges(hostFiles, "remove", empties),
    ...(hasGitHook ? removeGitHook(workspace, empties, gitHooks || scope === "project") : []),
    ...(isLast ? [...allChanges(launchers(workspace), "remove", empties), ...clearOnSwitch(workspace)] : []),
  ];
  return planOf({ hosts: leaving.filter(isConnected).map(({ host }) => host), changes, steps: [] }, empties);
}

/** Removes what a user's `init` left in a repository: the git hook's line and the `on` switch. */
export function undoInRepository(workspace: Workspace, empties: PreexistingEmpties): PlannedChange[] {
  return [...removeGitHook(workspace, empties, false), ...clearOnSwitch(workspace)];
}

function filesOf({ files, skills }: HostConnection): ManagedFile[] {
  return [...files, ...skills];
}

function planOf(plan: Omit<InitPlan, "apply">, empties: PreexistingEmpties): InitPlan {
  for (const { path } of plan.changes) checkWritable(path);
  function apply(): void {
    if (plan.changes.length > 0) empties.save();
    for (const change of plan.changes) change.apply();
  }
  return { ...plan, apply };
}

function allChanges(
  files: readonly ManagedFile[],
  direction: ChangeDirection,
  empties: PreexistingEmpties,
): PlannedChange[] {
  const distinct = new Map(files.map((file) => [file.path, file]));
  return [...distinct.values()].flatMap((file) => changesOf(file, direction, empties));
}

/** Like `isConnected`, but a host whose settings cannot be read is assumed to be connected. */
export function isInUse(connection: HostConnection): boolean {
  try {
    return isConnected(connection);
  } catch {
    return true;
  }
}

function switchTo({ repository }: Workspace, state: SwitchState): PlannedChange[] {
  const before = switchState(repository);
  if (!repository || before === state) return [];
  const actions = { unset: "remove", on: before === "unset" ? "create" : "edit", off: "edit" } as const;
  const apply = (): void => setSwitch(repository, state);
  return [{ path: switchFile(repository), action: actions[state], purpose: "on in this repository", apply }];
}

/** Clears the switch if it is `on`. An `off` stays, because the user set it deliberately. */
function clearOnSwitch(workspace: Workspace): PlannedChange[] {
  return switchState(workspace.repository) === "on" ? switchTo(workspace, "unset") : [];
}

/**
 * Throws if a project file is a link out of the worktree. A cloned repository could use one to redirect a
 * write.
 */
function checkInside(workspace: Workspace, files: readonly ManagedFile[]): void {
  const { worktree } = workspace.requireRepository();
  const stray = files.find(({ path }) => pathWithin(worktree, targetOf(path)) === undefined);
  if (!stray) return;
  throw new WaysignError("bad_config", {
    message: `${stray.path} is a link that leads out of the repository.`,
    next: "Nothing changed. Leave out --project, or name the other hosts with --host.",
    details: { file: stray.path },
  });
}

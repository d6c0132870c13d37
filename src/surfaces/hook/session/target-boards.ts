// Finds the boards on which an event must be handled: that of the repository around the host's folder
// ("home"), those of the repositories that the event's tool works in, and those on which the session has
// worked before.

import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { agentByHandle } from "../../../../coord/agents/agent.ts";
import { boardFile } from "../../../../coord/open.ts";
import type { HostEvent } from "../../../../hooks/event.ts";
import { findRepository, type Repository } from "../../../core/git/repository.ts";
import { sessionHandle } from "../../../core/workspace/caller/identity.ts";
import { isActive, switchState } from "../../../core/workspace/switch.ts";
import { type Caller, Workspace } from "../../../core/workspace/workspace.ts";
import { otherRepositoriesOf } from "../tools/tool-repositories.ts";
import type { HookOrigin } from "./session-agent.ts";
import { VisitedWorktrees } from "./visited-worktrees.ts";

export interface TargetBoard {
  workspace: Workspace;
  /**
   * The event happened outside this board's repository. The board then learns only that an agent which it
   * already knows is at work, or has stopped.
   */
  isElsewhere: boolean;
}

/** What the process that handles an event adds to it. */
export type HookCaller = Pick<Caller, "env" | "keptBoards">;

interface HookCall {
  origin: HookOrigin;
  event: HostEvent;
  caller: HookCaller;
}

/**
 * Yields the boards, with the one that the event concerns most first. Yields none where waysign is not
 * active.
 */
export async function* targetBoardsOf(
  origin: HookOrigin,
  event: HostEvent,
  caller: HookCaller,
): AsyncGenerator<TargetBoard> {
  const [call, { env }] = [{ origin, event, caller }, caller];
  const nearest = findRepository(event.cwd, env);
  const isOff = switchState(nearest) === "off";
  const home = isOff ? undefined : await openHome(call, nearest);
  const tool = "tool" in event && !isOff ? event.tool : undefined;
  const others = tool ? otherRepositoriesOf(tool, event.cwd, home?.repository, env) : [];
  const touched = (await Promise.all(others.map((other) => openIfInUse(call, other)))).flatMap(
    (one) => one ?? [],
  );
  const isCommandElsewhere = tool?.kind === "shell" && touched.length > 0;

  const visited = new VisitedWorktrees(event, env);
  const yielded = new Set<string>();
  for (const workspace of home ? [...touched, home] : touched) {
    if (yielded.has(workspace.boardFolder)) continue;
    yielded.add(workspace.boardFolder);
    visited.add(workspace.requireRepository().worktree);
    yield { workspace, isElsewhere: workspace === home && isCommandElsewhere };
  }
  for (const worktree of visited.worktrees.filter((path) => path !== home?.repository?.worktree)) {
    const workspace = await openIfInUse(call, findRepository(worktree, env));
    if (workspace && !yielded.has(workspace.boardFolder)) yield { workspace, isElsewhere: true };
  }
  visited.close();
}

/**
 * Opens the repository around the host's folder. If an enclosing repository already knows the session, that
 * one is opened instead, so that an agent which steps into a submodule stays on its board.
 */
async function openHome(call: HookCall, nearest: Repository | undefined): Promise<Workspace | undefined> {
  for (const outer of repositoriesAround(nearest)) {
    const workspace = await openIfInUse(call, outer);
    if (workspace && knowsSession(workspace, call)) return workspace;
    workspace?.close();
  }
  return open(call, nearest);
}

/**
 * Opens a repository only if it has a board already or waysign is turned on there, so that an agent's visit
 * creates no board. An error in opening it is ignored, since it must not break the hook for the other
 * repositories.
 */
async function openIfInUse(
  call: HookCall,
  repository: Repository | undefined,
): Promise<Workspace | undefined> {
  const workspace = await open(call, repository).catch(() => undefined);
  const isInUse =
    workspace && (existsSync(boardFile(workspace.boardFolder)) || switchState(repository) === "on");
  return isInUse ? workspace : undefined;
}

async function open(
  { origin, event, caller }: HookCall,
  repository: Repository | undefined,
): Promise<Workspace | undefined> {
  const acts = repository && isActive(caller.env, repository, { needsOn: origin.installedFor === "user" });
  return acts ? Workspace.open({ ...caller, cwd: event.cwd, repository, hasDeadline: true }) : undefined;
}

function repositoriesAround(inner: Repository | undefined): Repository[] {
  const outer = inner && findRepository(dirname(inner.worktree), inner.env);
  if (!outer || outer.commonDir === inner.commonDir) return [];
  return [outer, ...repositoriesAround(outer)];
}

function knowsSession(workspace: Workspace, { origin, event }: HookCall): boolean {
  try {
    const handle = sessionHandle(origin.host.name, event.parent ?? event.session);
    return agentByHandle(workspace.board, handle) !== undefined;
  } catch {
    return false;
  }
}

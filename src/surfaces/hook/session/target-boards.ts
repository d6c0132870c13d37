// The boards that must hear an event: the one around the host's folder, those that its tool works in, and those
// that its session has worked in before.

import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { agentByHandle } from "../../../../coord/agents/agent.ts";
import { boardFile } from "../../../../coord/open.ts";
import type { HostEvent } from "../../../../hooks/event.ts";
import type { Env } from "../../../core/files/paths.ts";
import { findRepository, type Repository } from "../../../core/git/repository.ts";
import { sessionHandle } from "../../../core/workspace/caller/identity.ts";
import { isActive, switchState } from "../../../core/workspace/switch.ts";
import { Workspace } from "../../../core/workspace/workspace.ts";
import { otherRepositoriesOf } from "../tools/tool-repositories.ts";
import type { Origin } from "./session-agent.ts";
import { Visited } from "./visited-worktrees.ts";

export interface Listener {
  workspace: Workspace;
  /** The event happened elsewhere. It only tells this board that an agent whom it knows is at work, or has stopped. */
  isBystander: boolean;
}

/** One call of the hook. */
interface Firing {
  origin: Origin;
  event: HostEvent;
  env: Env;
}

/** None where waysign is not to act. The first is the one that the event concerns most. */
export async function* listenersOf(origin: Origin, event: HostEvent, env: Env): AsyncGenerator<Listener> {
  const firing = { origin, event, env };
  const nearest = findRepository(event.cwd, env);
  const isOff = switchState(nearest) === "off";
  const home = isOff ? undefined : await openHome(firing, nearest);
  const tool = "tool" in event && !isOff ? event.tool : undefined;
  const others = tool ? otherRepositoriesOf(tool, event.cwd, home?.repository, env) : [];
  const touched = (await Promise.all(others.map((other) => openIfInUse(firing, other)))).flatMap(
    (one) => one ?? [],
  );
  const isCommandElsewhere = tool?.kind === "shell" && touched.length > 0;

  const visited = new Visited(event, env);
  const heard = new Set<string>();
  for (const workspace of home ? [...touched, home] : touched) {
    if (heard.has(workspace.boardFolder)) continue;
    heard.add(workspace.boardFolder);
    visited.add(workspace.requireRepository().worktree);
    yield { workspace, isBystander: workspace === home && isCommandElsewhere };
  }
  for (const worktree of visited.worktrees.filter((path) => path !== home?.repository?.worktree)) {
    const workspace = await openIfInUse(firing, findRepository(worktree, env));
    if (workspace && !heard.has(workspace.boardFolder)) yield { workspace, isBystander: true };
  }
  visited.close();
}

/** The repository around the host's folder. An agent that steps into a submodule stays on its session's board. */
async function openHome(firing: Firing, nearest: Repository | undefined): Promise<Workspace | undefined> {
  for (const outer of repositoriesAround(nearest)) {
    const workspace = await openIfInUse(firing, outer);
    if (workspace && knowsSession(workspace, firing)) return workspace;
    workspace?.close();
  }
  return open(firing, nearest);
}

/** What is wrong with another repository is no concern of this one, and none gets a board by a visit. */
async function openIfInUse(
  firing: Firing,
  repository: Repository | undefined,
): Promise<Workspace | undefined> {
  const workspace = await open(firing, repository).catch(() => undefined);
  const isInUse =
    workspace && (existsSync(boardFile(workspace.boardFolder)) || switchState(repository) === "on");
  return isInUse ? workspace : undefined;
}

async function open(
  { origin, event, env }: Firing,
  repository: Repository | undefined,
): Promise<Workspace | undefined> {
  const acts = repository && isActive(env, repository, { needsOn: origin.installedFor === "user" });
  return acts ? Workspace.open({ cwd: event.cwd, repository, env, isHurried: true }) : undefined;
}

function repositoriesAround(inner: Repository | undefined): Repository[] {
  const outer = inner && findRepository(dirname(inner.worktree), inner.env);
  if (!outer || outer.commonDir === inner.commonDir) return [];
  return [outer, ...repositoriesAround(outer)];
}

function knowsSession(workspace: Workspace, { origin, event }: Firing): boolean {
  try {
    const handle = sessionHandle(origin.host.name, event.parent ?? event.session);
    return agentByHandle(workspace.board, handle) !== undefined;
  } catch {
    return false;
  }
}

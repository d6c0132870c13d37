import { existsSync, renameSync } from "node:fs";
import { WaysignError } from "../../core/errors.ts";
import { EMBEDDED } from "../../core/settings/knowledge-location.ts";
import type { Progress } from "../../core/terminal/progress.ts";
import { retrying } from "../../core/time/retry.ts";
import { embeddedFolder } from "../../core/workspace/knowledge-location.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { daemonKnowledge } from "../../knowledge/daemon/client.ts";
import { stopDaemon } from "../../knowledge/daemon/control.ts";
import { takeLock } from "../../knowledge/daemon/lock.ts";
import { daemonPaths, makeFolders } from "../../knowledge/daemon/paths.ts";
import { checkFolder, isDamage } from "../../knowledge/drivers/embedded-faults.ts";
import { damagedName } from "./damaged-name.ts";

/**
 * Moves a damaged embedded database aside, or returns null if it is intact or does not exist. Each board
 * refills the new database at its next sync.
 */
export async function repairDatabase(
  workspace: Workspace,
  progress: Progress,
): Promise<{ moved_to: string } | null> {
  const folder = embeddedFolder(workspace.folders);
  if (!existsSync(folder) || !(await isDamaged(workspace, folder, progress))) return null;
  const aside = `${folder}-${damagedName()}`;
  // Retry, because a hook may start a new daemon after the old one is stopped and before the lock is taken.
  await retrying(
    () => moveUnderLock(workspace, folder, aside),
    () => 0,
  );
  return { moved_to: aside };
}

async function isDamaged(workspace: Workspace, folder: string, progress: Progress): Promise<boolean> {
  try {
    checkFolder(folder);
    // Restart the daemon first. A running one could answer from its cache and miss damage to the files.
    await stopDaemon(daemonPaths(workspace, EMBEDDED));
    await daemonKnowledge(workspace, progress).verify({});
    return false;
  } catch (error) {
    if (isDamage(error)) return true;
    throw error;
  }
}

async function moveUnderLock(workspace: Workspace, folder: string, aside: string): Promise<void> {
  const place = daemonPaths(workspace, EMBEDDED);
  await stopDaemon(place);
  makeFolders(place);
  const lock = takeLock(place.lock);
  if (!lock) {
    throw new WaysignError("knowledge_unavailable", {
      message: "A daemon holds the damaged database.",
      next: "Nothing changed. Run `waysign repair` again.",
    });
  }
  try {
    renameSync(folder, aside);
  } finally {
    lock.close();
  }
}

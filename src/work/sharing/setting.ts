// Turns a board's sharing on and off as its callers' setting `tasks.shared` says. Hooks run this, so it reaches
// no server.

import { membershipOf, startSharing, stopSharing } from "../../../coord/membership.ts";
import type { Context } from "../../core/operations/context.ts";
import { SETTINGS } from "../../core/settings/settings.ts";
import { knowledgeLocationOf } from "../../core/workspace/knowledge-location.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";

export interface SettingOptions {
  /**
   * The caller has its user's variables, so a missing WAYSIGN_SHARED_TASKS means "off". A host may start a hook
   * or an MCP server without them, and a daemon has none of its callers'.
   */
  hasVariables?: boolean;
}

/** Returns whether this has ended the sharing. */
export function followSetting(workspace: Workspace, { hasVariables = false }: SettingOptions = {}): boolean {
  const { board, config, repository } = workspace;
  const membership = membershipOf(board);
  const isWanted = config.settings["tasks.shared"];
  if (!membership && !isWanted) return false;

  const source = config.sources.findLast(({ key }) => key === "tasks.shared")?.source;
  const isByVariable = source === SETTINGS["tasks.shared"].variable;
  const hasTeam = (): boolean =>
    repository !== undefined && knowledgeLocationOf(workspace).kind !== "embedded";
  if (isWanted) {
    if (membership ? membership.isByVariable && !isByVariable : hasTeam())
      startSharing(board, { isByVariable });
    return false;
  }
  // Only a caller that would have seen the setting can tell that it is gone.
  const isGone =
    isByVariable || !membership?.isByVariable || (hasVariables && (source !== "default" || hasTeam()));
  if (isGone) stopSharing(board);
  return isGone;
}

/** As `followSetting`, for an operation, whose caller can be warned. */
export function applySetting(context: Context, options?: SettingOptions): void {
  if (!followSetting(context.workspace, options)) return;
  context.warn(
    "`tasks.shared` is off here, so this board has stopped sharing its tasks. It keeps a copy, but its claims no longer hold against other machines.",
  );
}

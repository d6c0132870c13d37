import type { Board } from "../../../coord/board.ts";
import { plural } from "../../core/text/text.ts";
import { formatAge } from "../../core/time/duration.ts";
import { knowledgeLocationOf } from "../../core/workspace/knowledge-location.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { syncState } from "../../knowledge/sync-state.ts";
import { HOW_TO_JOIN_IN } from "../../work/sharing/open-list.ts";
import { type SharingView, sharingView } from "../../work/sharing/views.ts";
import { type CheckResult, degraded, note, ok } from "./check.ts";

export function checkSharedTasks(workspace: Workspace, board: Board | undefined): CheckResult {
  const sharing = board && sharingView(board);
  const hasTeam = knowledgeLocationOf(workspace).kind !== "embedded";
  if (sharing) return checkSharing(sharing, hasTeam);
  if (workspace.config.settings["tasks.shared"]) {
    return hasTeam
      ? ok("They will be shared from the next command on.")
      : note(
          "`tasks.shared` is on, but this project has no team, so they stay on this board.",
          "`waysign team join` joins one.",
        );
  }
  return board && syncState.read(board)?.hasSharedTasks
    ? note("Your team keeps one list of tasks, and this board has not joined in.", HOW_TO_JOIN_IN)
    : ok("They stay on this board.");
}

function checkSharing({ synced_at, pending, read_only, error }: SharingView, hasTeam: boolean): CheckResult {
  if (!hasTeam) {
    return degraded(
      "This board shares its tasks, but the settings here name no server or service, so nothing can be claimed from here.",
      "`waysign team join` saves the address for every caller.",
    );
  }
  const last = synced_at ? `last brought up to date ${formatAge(synced_at)}` : "not fetched yet";
  const waiting = pending > 0 ? `, with ${plural(pending, "change")} still to send` : "";
  const state = `Shared with the team, ${last}${waiting}.`;
  if (error) return degraded(`${state} ${error}`, "`waysign sync` tries again.");
  return read_only
    ? note(`${state} This token only reads.`, "To claim tasks, join with a token that may write.")
    : ok(state);
}

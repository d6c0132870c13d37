import type { ResultOf } from "../../core/operations/operation.ts";
import { lines, wrap } from "../../core/terminal/layout.ts";
import { plural } from "../../core/text/text.ts";
import type { syncFixes } from "../operations/sync.ts";

export function renderFixesSynced(result: ResultOf<typeof syncFixes>): string {
  const { pushed, pulled, pending, set_aside, moved_from, knowledge_base, project } = result;
  return lines(
    moved_from &&
      wrap(
        `Moved this board from ${moved_from} to ${knowledge_base}, and sent it the fixes of ${project}, with the failures that this board holds. \`waysign team join\` brings its whole history.`,
      ),
    `Sent ${plural(pushed, "event")} and fetched ${plural(pulled, "fix", "fixes")}.`,
    pending > 0 && `${plural(pending, "event")} still to send.`,
    set_aside > 0 && `${plural(set_aside, "event")} set aside, which the knowledge base cannot accept.`,
    ...result.warnings.map((warning) => wrap(warning)),
  );
}

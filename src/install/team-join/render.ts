import type { ResultOf } from "../../core/operations/operation.ts";
import { lines, sections, wrap } from "../../core/terminal/layout.ts";
import { describePlan, type teamJoin } from "./operations.ts";
import { describeSharing } from "./shared-tasks.ts";

export function renderJoin(result: ResultOf<typeof teamJoin>): string {
  const copy = result.from ? " The old knowledge base keeps its copy." : "";
  return sections(
    lines(
      ...describePlan(result)
        .split("\n")
        .map((line) => wrap(line, "  ").trimStart()),
    ),
    result.joined
      ? wrap(
          `Joined.${copy} Run \`waysign sync\` once in any other clone that you have used on this machine.`,
        )
      : "Nothing was sent. To join, a person adds --yes.",
    result.shares_tasks === false &&
      wrap(
        `Tasks stay on this board. Join with --share-tasks to keep one list with the team. That sends ${describeSharing(result.tasks)}.`,
      ),
  );
}

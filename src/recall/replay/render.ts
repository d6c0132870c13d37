import type { ResultOf } from "../../core/operations/operation.ts";
import { paint } from "../../core/terminal/colour.ts";
import { lines, quotation, sections, wrap } from "../../core/terminal/layout.ts";
import { percent, plural } from "../../core/text/text.ts";
import { figureTable } from "../../fixes/render/stats.ts";
import type { replay } from "./operations.ts";

type Replay = ResultOf<typeof replay>;

export function renderReplay(result: Replay): string {
  const { transcripts, skipped_files: skipped, damaged_lines: damaged, confidence } = result;
  const read = Object.entries(transcripts).map(([host, count]) => plural(count, `${host} transcript`));
  const spread = Object.entries(confidence).map(([level, count]) => `${count} ${level}`);
  return sections(
    lines(
      wrap(`Read ${read.join(", ") || "no transcript"}, for the last ${plural(result.days, "day")}.`),
      skipped > 0 && `Skipped ${plural(skipped, "file")}: unreadable, compressed, or no transcript.`,
      damaged > 0 && `Skipped ${plural(damaged, "damaged line")}.`,
    ),
    renderRecurring(result),
    figureTable([
      ["Failures", result.error_events, `in ${plural(result.projects, "project")}`],
      ["Repeats", result.repeat_failures, "had happened before in their project"],
      ["Fixes observed", result.fixes_observed, ""],
      ["Notices", result.told.notices, "would have followed a command"],
      ["Briefs", result.told.briefs, `of ${plural(result.sessions, "session")} would have begun with one`],
      ["Repeat hit rate", percent(result.repeat_failure_hit_rate), "of repeats had a fix by then"],
      ["No match", percent(result.no_match_rate), "of failures got no suggestion"],
      [
        "Top 1",
        percent(result.top1_hit_rate),
        `of ${result.judged} judged: the first suggestion was the fix`,
      ],
      ["Top 3", percent(result.top3_hit_rate), "one of the first three was"],
      ["False positives", percent(result.false_positive_rate), "of the confident ones: none of three was"],
      ["Collisions", percent(result.collision_rate), "of later fixes had nothing of the earlier ones"],
      ["Leakage", percent(result.scope_leakage), "of suggestions came from another project"],
    ]),
    `Confidence: ${spread.join(", ")}.`,
    wrap(describeKept(result)),
  );
}

function renderRecurring({ recurring }: Replay): string {
  if (recurring.length === 0) return "No cause with a fix came back in a second session.";
  const hasOthers = recurring.some(({ is_here }) => !is_here);
  const entries = recurring.map(({ error, remedy, sessions, is_here }) =>
    lines(
      `In ${plural(sessions, "session")}${hasOthers && is_here ? " of this project" : ""}:`,
      quotation(`${error}\n→ ${remedy}`),
    ),
  );
  return lines(paint("bold", "What your agents keep hitting, and what got them past it"), ...entries);
}

function describeKept({ kept }: Replay): string {
  if (!kept) return "Nothing was stored. With --keep, this project's fixes are.";
  const others = `Left out ${kept.left_out} of other projects. Run this in each of those, or name a removed worktree of this one with --also.`;
  return `Stored ${plural(kept.fixes, "fix", "fixes")}. ${kept.left_out > 0 ? others : ""}`;
}

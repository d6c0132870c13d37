import type { ResultOf } from "../../core/operations/operation.ts";
import { lines, table } from "../../core/terminal/layout.ts";
import { formatAge } from "../../core/time/duration.ts";
import type { timeline } from "./operations.ts";

export function renderTimeline({ entries, more }: ResultOf<typeof timeline>): string {
  if (entries.length === 0) return "The timeline has no entry here.";
  const shown = table(
    [{ title: "WHEN", align: "right" }, { title: "AGENT" }, { title: "WHAT" }, { title: "", shrinks: true }],
    entries.map(({ at, agent, kind, text }) => [formatAge(at), agent, kind, text]),
  );
  return lines(shown, more && "There are older ones. Skip to them with --offset.");
}

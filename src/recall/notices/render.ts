import type { ResultOf } from "../../core/operations/operation.ts";
import { paint } from "../../core/terminal/colour.ts";
import { lines, quotation, sections, wrap } from "../../core/terminal/layout.ts";
import { formatAge } from "../../core/time/duration.ts";
import type { notices } from "./operations.ts";

export function renderNotices(result: ResultOf<typeof notices>): string {
  const shown = result.notices.map(({ agent, at, occasion, text }) =>
    lines(
      paint("bold", wrap(`To ${agent}, ${formatAge(at)}, at ${occasion.replace("_", " ")}:`)),
      quotation(text),
    ),
  );
  return sections(...shown) || "No agent has been shown a notice.";
}

import type { ResultOf } from "../../core/operations/operation.ts";
import { paint } from "../../core/terminal/colour.ts";
import { lines, quotation, wrap } from "../../core/terminal/layout.ts";
import type { brief } from "./operations.ts";

export function renderBrief({ lines: shown }: ResultOf<typeof brief>): string {
  if (shown.length === 0)
    return wrap(
      "The brief is empty. A cause gets a line once three sessions have hit it, and two have got past it, unless it is muted or its fix is rejected.",
    );
  const entries = shown.map(({ text, fix, failure }) =>
    lines(
      quotation(text),
      paint("dim", `  Take it out: ${fix ? `waysign reject ${fix}, or ` : "waysign "}mute ${failure}`),
    ),
  );
  return lines(...entries);
}

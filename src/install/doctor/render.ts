import type { ResultOf } from "../../core/operations/operation.ts";
import { paint } from "../../core/terminal/colour.ts";
import { lines, sections, wrap } from "../../core/terminal/layout.ts";
import { plural } from "../../core/text/text.ts";
import type { doctor } from "./operations.ts";

const COLOURS = { ok: "green", ready: "green", note: "dim", degraded: "yellow", failed: "red" } as const;
const STATE_COLUMNS = 9;
const NAME_COLUMNS = 13;
const INDENT = " ".repeat(STATE_COLUMNS + NAME_COLUMNS);

export function renderDoctor({ state: verdict, checks }: ResultOf<typeof doctor>): string {
  const rows = checks.map(({ state, name, message, remedy }) => {
    const label = paint(COLOURS[state], state.padEnd(STATE_COLUMNS)) + name.padEnd(NAME_COLUMNS);
    return lines(
      label + wrap(message, INDENT).trimStart(),
      remedy && paint("cyan", wrap(`→ ${remedy}`, INDENT)),
    );
  });
  const notes = checks.filter(({ state }) => state === "note").length;
  return sections(
    lines(...rows),
    `waysign: ${paint(COLOURS[verdict], verdict)}${notes > 0 ? `, with ${plural(notes, "note")}` : ""}`,
  );
}

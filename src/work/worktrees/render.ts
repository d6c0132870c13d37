import { paint } from "../../core/terminal/colour.ts";
import { type Cell, lines, sections, table, wrap } from "../../core/terminal/layout.ts";
import { truncate } from "../../core/terminal/width.ts";
import { oneLine } from "../../core/text/text.ts";
import type { Overview } from "./overview.ts";
import { nameOf, type WorktreeView } from "./views.ts";
import {
  conflictingFiles,
  leftOutOfOrder,
  type MergeStep,
  mergeSteps,
  ORDER_RULE,
  openTasksFirst,
  testVerdict,
} from "./wording.ts";

const NAME_COLUMNS_MAX = 42;
const INDENT = "    ";

const COLUMNS = [
  { title: "BRANCH", shrinks: true, isName: true },
  { title: "BASE", shrinks: true, isName: true },
  ...["AHEAD", "BEHIND", "DIRTY", "CONFLICTS"].map((title) => ({ title, align: "right" as const })),
  { title: "TESTS" },
  { title: "TASKS", shrinks: true },
];

const TEST_COLOURS = { failed: "red", outdated: "yellow", passed: "green", unknown: "dim" } as const;

export function renderWorktrees(overview: Overview): string {
  if (overview.worktrees.length === 0) return "This repository has no worktree.";
  const steps = mergeSteps(overview);
  return sections(
    table(COLUMNS, overview.worktrees.map(rowOf)),
    steps.length > 0 && lines(paint("bold", `Order of merging: ${ORDER_RULE}`), ...steps.map(renderStep)),
    lines(...leftOutOfOrder(overview).map((sentence) => wrap(sentence))),
  );
}

function rowOf(view: WorktreeView): Cell[] {
  const { branch, base, ahead, behind, dirty, last_check } = view;
  const tests = last_check && testVerdict(last_check);
  return [
    branch ?? `${nameOf(view)} (detached)`,
    base ?? "-",
    ...[ahead, behind, dirty, conflictingFiles(view)].map((count) => String(count ?? "-")),
    tests ? { text: tests, colour: TEST_COLOURS[tests] } : "-",
    openTasksFirst(view).join(" "),
  ];
}

function renderStep({ view, isReady, doubt, reasons }: MergeStep, place: number): string {
  const number = `${place + 1}. `.padEnd(INDENT.length);
  const title = truncate(oneLine(nameOf(view)), NAME_COLUMNS_MAX, "middle");
  const verdict = isReady ? paint("green", "ready") : paint("yellow", "not ready");
  return lines(
    `${number}${title}: ${verdict}${doubt ? ` (${doubt})` : ""}`,
    ...reasons.map((sentence) => wrap(sentence, INDENT)),
  );
}

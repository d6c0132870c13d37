// Groups a plan's lines into sections by their headings, and finds its phases.
import type { Priority } from "../../../../../../coord/tasks/task.ts";
import { oneLine } from "../../../../../core/text/text.ts";
import type { Phase, PlanStatus } from "../../plan.ts";
import { priorityOfGroup } from "./fields.ts";
import { type Line, marginOf } from "./lines.ts";

export interface Section {
  /** Undefined for the lines before the first heading. */
  heading?: Line;
  title: string;
  level: number;
  /** The lines up to the next heading of any level. */
  lines: Line[];
  parent?: Section;
  phase?: Phase;
  /** What its heading, or one above it, gives to its tasks. */
  priority?: Priority;
  /** It says in what order the tasks go, as "Dependencies & Execution Order" does, and holds none itself. */
  isAboutOrder: boolean;
}

/** The place of one task in the file, which is a list item or a heading. */
export interface Entry {
  line: Line;
  text: string;
  body: Line[];
  status?: PlanStatus;
  parentIndex?: number;
  phase?: Phase;
  /** The priority of the group that it is in. */
  priority?: Priority;
}

export interface Entries {
  entries: Entry[];
  /** Lines that look like tasks and are none. */
  leftOut: Line[];
  whyLeftOut: string;
}

const PHASE =
  /^[\W\d_]{0,12}(?:[Pp]hase|[Ss]tage|[Ww]ave|PHASE|STAGE|WAVE) (?:\d|[IVX]+\b|[A-Z]\d*\b)|^Final Phase/;
const ABOUT_ORDER = /^[\W\d_]{0,12}(\w+ )?(dependenc|execution order|parallel)/i;
const CHECK_WORDS = [
  "(?:automated |manual )?verification",
  String.raw`(?:\w+ )?(?:success|acceptance|exit) criteria`,
  "definition of done",
];
/** A heading or a label over checks of some work, as against the work itself. */
export const CHECKS = new RegExp(String.raw`^\W{0,4}(?:${CHECK_WORDS.join("|")})\W{0,4}$`, "i");
const BOLD_LINE = /^\*\*[^*]+\*\*:?$/;
/** A bold line that names a phase counts as a heading below all real ones. */
const BOLD_LEVEL = 7;

export const phaseCalled = (title: string): Phase | undefined =>
  PHASE.test(title) ? { title: title.replaceAll("**", "") } : undefined;

/** Returns the sections in the order of the file. */
export function outline(lines: readonly Line[]): Section[] {
  const margin = marginOf(lines);
  let current: Section = { title: "", level: 0, lines: [], isAboutOrder: false };
  const sections = [current];
  for (const line of lines) {
    // A heading that is indented belongs to the list item above it.
    const level = line.indent <= margin + 1 ? levelOf(line) : undefined;
    if (level === undefined) {
      current.lines.push(line);
      continue;
    }
    let parent = current;
    while (parent.parent && parent.level >= level) parent = parent.parent;
    const title = oneLine(line.text);
    const isTitle = level === 1 && sections.length === 1;
    const isAboutOrder = parent.isAboutOrder || (!isTitle && !parent.phase && ABOUT_ORDER.test(title));
    current = {
      heading: line,
      title,
      level,
      lines: [],
      parent,
      phase: phaseCalled(title) ?? parent.phase,
      priority: priorityOfGroup(title) ?? parent.priority,
      isAboutOrder,
    };
    sections.push(current);
  }
  return sections;
}

function levelOf({ kind, text, level }: Line): number | undefined {
  return kind === "text" && BOLD_LINE.test(text) && PHASE.test(text) ? BOLD_LEVEL : level;
}

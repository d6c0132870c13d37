// Finds the tasks of a plan that has them as headings. All that is below such a heading describes its task.
import { groupedBy } from "../../groups.ts";
import { checkTaskCount, isClosed, type PlanStatus } from "../../plan.ts";
import { labelOf, numberOf } from "./ids.ts";
import { type Line, leadingBox } from "./lines.ts";
import type { Entries, Entry, Section } from "./outline.ts";

const STEP = /^\W{0,4}Step \d/i;
const SENTENCE_END = /[.:!?。]\W{0,2}$/;

const boxesOf = (lines: readonly Line[]): Line[] => lines.filter(({ kind }) => kind === "checkbox");

/** Returns undefined if the plan's headings only group its tasks. */
export function headingEntries(sections: readonly Section[]): Entries | undefined {
  // A first heading that is the only one of its level is the plan's title.
  const isTitle = sections[1]?.level === 1 && sections.filter(({ level }) => level === 1).length === 1;
  const candidates = sections.slice(isTitle ? 2 : 1);
  const tasks = new Set(
    withIds(candidates) ?? withIds(sections) ?? withSteps(candidates) ?? withoutItems(candidates, sections),
  );
  if (tasks.size === 0) return undefined;
  checkTaskCount(tasks.size);

  const entries: Entry[] = [];
  const leftOut: Line[] = [];
  /** The index of the task that each section belongs to. */
  const owners = new Map<Section | undefined, number | undefined>();
  for (const section of sections) {
    const { heading, lines, parent, phase, title } = section;
    const outer = owners.get(parent);
    const isTask = heading && tasks.has(section);
    owners.set(section, isTask ? entries.length : outer);
    const owner = outer === undefined ? undefined : entries[outer];
    if (isTask)
      entries.push({ ...leadingBox(title), line: heading, body: [...lines], parentIndex: outer, phase });
    else if (owner && heading) for (const line of [heading, ...lines]) owner.body.push(line);
    else for (const box of boxesOf(lines)) leftOut.push(box);
  }
  for (const entry of entries) entry.status ??= statusOfSteps(entry.body);
  return { entries, leftOut, whyLeftOut: "this plan's tasks are headings, and these are under none of them" };
}

/** Headings such as "Task 3: Refunds", unless checkboxes with further ids show that they are only groups. */
function withIds(sections: readonly Section[]): Section[] | undefined {
  const idOf = ({ title }: Section): string | undefined =>
    labelOf(leadingBox(title).text, { isHeading: true }).id;
  const tasks = sections.filter(idOf);
  const numbers = new Set(tasks.flatMap((task) => idOf(task) ?? []).map(numberOf));
  const itemIds = sections
    .flatMap(({ lines }) => boxesOf(lines))
    .flatMap(({ text }) => labelOf(text).id ?? []);
  return tasks.length > 0 && itemIds.every((id) => numbers.has(numberOf(id))) ? tasks : undefined;
}

/** Headings whose checkboxes mostly make no sense alone: they are numbered steps, or are repeated. */
function withSteps(sections: readonly Section[]): Section[] | undefined {
  const tasks = sections.filter(({ lines }) => boxesOf(lines).length > 0);
  const steps = tasks.flatMap(({ lines }) => [...new Set(boxesOf(lines).map(({ text }) => text))]);
  const alike = groupedBy(steps, (step) => step);
  const dependent = steps.filter((step) => STEP.test(step) || alike.get(step)?.length !== 1);
  return tasks.length > 1 && dependent.length * 2 > steps.length ? tasks : undefined;
}

/** The innermost headings, if the plan has no list, and below its headings has sentences or nothing. */
function withoutItems(candidates: readonly Section[], sections: readonly Section[]): Section[] {
  const lines = sections.flatMap((section) => section.lines);
  if (lines.some(({ kind }) => kind === "checkbox")) return [];
  const steps = candidates.filter(({ title }) => STEP.test(title));
  if (steps.length > 1) return steps;
  const texts = lines.filter(({ kind }) => kind === "text");
  const isProse = texts.filter(({ text }) => SENTENCE_END.test(text)).length * 2 >= texts.length;
  if (!isProse || lines.some(({ kind }) => kind === "bullet")) return [];
  const parents = new Set(sections.map(({ parent }) => parent));
  const innermost = candidates.filter((section) => section.title && !parents.has(section));
  return innermost.length > 1 ? innermost : [];
}

function statusOfSteps(body: readonly Line[]): PlanStatus | undefined {
  const steps = boxesOf(body);
  return steps.length > 0 && steps.every(({ status }) => isClosed(status)) ? "done" : undefined;
}

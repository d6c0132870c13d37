// Finds the tasks of a plan that has them as headings. All that is below such a heading describes its task.
import { groupedBy } from "../../../../../core/groups.ts";
import { checkTaskCount, isClosed, type PlanStatus } from "../../plan.ts";
import { labelOf, numberOf } from "./ids.ts";
import { type Line, leadingBox, SENTENCE_END } from "./lines.ts";
import { CHECKS, type Entries, type Entry, type Section } from "./outline.ts";

const STEP = /^\W{0,4}Step \d/i;

const boxesOf = (lines: readonly Line[]): Line[] => lines.filter(({ kind }) => kind === "checkbox");

/** Returns undefined if the plan's headings only group its tasks. */
export function headingEntries(sections: readonly Section[], hasTable: boolean): Entries | undefined {
  // A first heading that is the only one of its level is the plan's title.
  const isTitle = sections[1]?.level === 1 && sections.filter(({ level }) => level === 1).length === 1;
  const candidates = sections.slice(isTitle ? 2 : 1);
  const tasks = new Set(
    withIds(candidates) ??
      withIds(sections) ??
      withChecks(candidates) ??
      withSteps(candidates) ??
      (hasTable ? [] : withoutItems(candidates, sections)),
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
    const place = { parentIndex: outer, phase, priority: parent?.priority };
    if (isTask) entries.push({ ...leadingBox(title), line: heading, body: [...lines], ...place });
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

/** Headings whose only checkboxes are checks of their work, such as those under "Success criteria". */
function withChecks(sections: readonly Section[]): Section[] | undefined {
  const checked = new Set<Section>();
  const withOtherBoxes = new Set<Section | undefined>();
  for (const section of sections) {
    let owner = section;
    while (owner.parent && CHECKS.test(owner.title)) owner = owner.parent;
    const label = section.lines.findIndex(({ text }) => CHECKS.test(text));
    const firstBox = section.lines.findIndex(({ kind }) => kind === "checkbox");
    if (firstBox < 0) continue;
    if (owner !== section || (label >= 0 && label < firstBox)) checked.add(owner);
    else for (let one: Section | undefined = section; one; one = one.parent) withOtherBoxes.add(one);
  }
  const tasks = sections.filter((section) => checked.has(section));
  const isPhase = ({ phase, parent }: Section): boolean => phase !== undefined && phase !== parent?.phase;
  // A phase is work even if it has no checks, and checkboxes outside the phases are then about them all.
  const all = tasks.every(isPhase) ? sections.filter(isPhase) : tasks;
  const hasOtherWork = (all === tasks ? sections : all).some((section) => withOtherBoxes.has(section));
  return tasks.length > 1 && !hasOtherWork ? all : undefined;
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

// Finds the tasks of a plan that has them as list items or lines.

import { outlineNumberOf } from "../../outline-number.ts";
import { checkTaskCount } from "../../plan.ts";
import { labelOf } from "./ids.ts";
import { type Line, marginOf } from "./lines.ts";
import { type Entries, type Entry, phaseCalled, type Section } from "./outline.ts";

interface ItemRule {
  isItem(line: Line, section: Section, parent: Entry | undefined): boolean;
  /** The kind of line that its author may have meant as a task, and that is named if it is left out. */
  doubtful: Line["kind"];
  whyLeftOut: string;
}

/** A plan counts as one with ids if it has at least this many of them for each of its outermost items. */
const ID_SHARE_MIN = 1 / 3;

/** A heading over a list of what is finished. */
const DONE = /^\W{0,4}(?:recently )?(?:done|completed|finished)\W{0,4}$/i;

const hasId = ({ text }: Line): boolean => labelOf(text).id !== undefined;

export function itemEntries(sections: readonly Section[]): Entries {
  const { isItem, doubtful, whyLeftOut } = ruleForIds(sections) ?? ruleForMarkers(sections);
  const entries: Entry[] = [];
  const leftOut: Line[] = [];
  for (const section of sections) {
    /** The index of the item that has each outline number. Kiro does not indent "2.1" under "2.". */
    const numbered = new Map<string | undefined, number>();
    let open: { entry: Entry; index: number }[] = [];
    for (const line of section.lines) {
      // As in Markdown, text right below an item continues it, however it is indented.
      const isBelowItem = open.at(-1)?.entry.line.number === line.number - 1;
      const continues = line.kind === "text" && isBelowItem && !isItem(line, section, undefined);
      if (line.kind !== "blank" && !continues)
        open = open.filter(({ entry }) => entry.line.kind !== "text" && entry.line.indent < line.indent);
      const { entry: parent, index: parentIndex } = open.at(-1) ?? {};
      if (isItem(line, section, parent)) {
        const phase = parent?.phase ?? phaseCalled(line.text) ?? section.phase;
        const status =
          line.status ?? (line.kind === "bullet" && DONE.test(section.title) ? "done" : undefined);
        const number = outlineNumberOf(line.text);
        const entry: Entry = {
          line,
          text: line.text,
          status,
          body: [],
          parentIndex: parentIndex ?? numbered.get(number.outer),
          phase,
          priority: section.priority,
        };
        if (number.own && line.kind === "checkbox") numbered.set(number.own, entries.length);
        open.push({ entry, index: entries.length });
        checkTaskCount(entries.push(entry));
      } else if (parent) parent.body.push(line);
      else if (line.kind === doubtful) leftOut.push(line);
    }
  }
  return { entries, leftOut, whyLeftOut };
}

/**
 * The rule for a plan whose items have ids, as Spec Kit's do. A checkbox without an id is a step of the item
 * that it is nested under. Otherwise it is a task only beside tasks, and not in a list such as "Validation".
 */
function ruleForIds(sections: readonly Section[]): ItemRule | undefined {
  const boxes = sections.flatMap(({ lines }) => lines.filter(({ kind }) => kind === "checkbox"));
  const bullets = sections.flatMap(({ lines, isAboutOrder }) =>
    isAboutOrder ? [] : lines.filter(({ kind }) => kind === "bullet"),
  );
  const items = boxes.some(hasId) ? boxes : [...bullets, ...boxes];
  const withId = new Set(items.filter(hasId));
  const margin = marginOf(items);
  const outermost = items.filter(({ indent }) => indent === margin);
  if (withId.size === 0 || withId.size < outermost.length * ID_SHARE_MIN) return undefined;
  const withTasks = new Set(
    sections.filter((one) => one.phase || one.lines.some((line) => withId.has(line))),
  );
  return {
    isItem: (line, section, parent) =>
      withId.has(line) ||
      (line.kind === "checkbox" && withTasks.has(section) && !(parent && withId.has(parent.line))),
    doubtful: "checkbox",
    whyLeftOut: "this plan's tasks have ids, and these have none",
  };
}

/**
 * If the plan has checkboxes, only those are tasks. If it has headings and a list, the list's items are.
 * Otherwise every list item is, and every line of text that is not under one.
 */
function ruleForMarkers(sections: readonly Section[]): ItemRule {
  const has = (kind: Line["kind"]): boolean =>
    sections.some(({ lines }) => lines.some((line) => line.kind === kind));
  const rule = (isItem: ItemRule["isItem"]): ItemRule => ({
    isItem,
    doubtful: "bullet",
    whyLeftOut: "in a checklist, an item without a checkbox is a note",
  });
  if (has("checkbox")) return rule(({ kind }) => kind === "checkbox");
  if (has("bullet") && sections.length > 1) return rule(({ kind }) => kind === "bullet");
  return rule(({ kind }, _, parent) => kind === "bullet" || (kind === "text" && !parent));
}

// Says what the mark in a checkbox means. Plans agree only on `[ ]` and `[x]`, so many have a legend.
import type { PlanStatus } from "../../plan.ts";
import { statusCalled } from "../words.ts";

export type Legend = ReadonlyMap<string, PlanStatus>;

/**
 * Some tools write `[-]` for a cancelled task, but Kiro and many legends write it for one in progress. Work
 * that is wrongly cancelled would never be done, so that takes a legend or a title that is struck out.
 */
const USUAL_MARKS: [RegExp, PlanStatus][] = [
  [/[x✓✔☑☒✅]/iu, "done"],
  [/[-~/]/, "doing"],
  [/!/, "blocked"],
];
/** As in "`[~]` = in progress". At the start of a line or item it is a checkbox, unless it is quoted. */
const LEGEND_ENTRY =
  /(?<![-*+.] |^[ \t]{0,20})(?<box>\[[-~/>?!]\])[`*]{0,2}[ =:|–—-]{1,4}(?<first>\w+)(?<second> \w+)?/gm;

export function legendIn(source: string): Legend {
  const legend = new Map<string, PlanStatus>();
  for (const { groups: { box = "", first = "", second = "" } = {} } of source.matchAll(LEGEND_ENTRY)) {
    const status = statusCalled(first + second) ?? statusCalled(first);
    if (status && !legend.has(box)) legend.set(box, status);
  }
  return legend;
}

/** Returns undefined for an empty checkbox. */
export function statusOfBox(box: string, title: string, legend?: Legend): PlanStatus | undefined {
  const usual = USUAL_MARKS.find(([mark]) => mark.test(box))?.[1];
  if (usual === "doing" && title.startsWith("~~")) return "cancelled";
  return legend?.get(box) ?? usual;
}

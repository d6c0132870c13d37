import { cleanPlan } from "../../../../src/work/tasks/import/clean.ts";
import { readPlan } from "../../../../src/work/tasks/import/formats/read-plan.ts";
import { orderTasks } from "../../../../src/work/tasks/import/merging/prerequisites.ts";

export const NOW_MS = Date.parse("2026-03-01T00:00:00Z");

/** Reads a text, or a source as the CLI gives it. */
export function read(source, { tag = undefined, redact = (text) => text } = {}) {
  const given = typeof source === "string" ? { text: source } : source;
  return cleanPlan(readPlan(given, { tag, nowMs: NOW_MS, nameOf: (path) => path }), redact);
}

export const titlesOf = (source) => read(source).tasks.map(({ title }) => title);

/** What each task waits for, by id or title, as in `{ T002: "T001" }`. */
export function orderOf(source) {
  const name = ({ id, title }) => id ?? title;
  const { needs } = orderTasks(read(source).tasks);
  return Object.fromEntries(
    [...needs].map(([task, all]) => [name(task), [...all].map(name).sort().join(" ")]),
  );
}

export const jsonLines = (...records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

/** An issue of beads. `after` has the ids of those that block it. */
export function bead(id, { after = [], parent = undefined, ...fields } = {}) {
  const link = (type) => (other) => ({ issue_id: id, depends_on_id: other, type });
  const dependencies = [...after.map(link("blocks")), ...(parent ? [parent] : []).map(link("parent-child"))];
  return {
    id,
    title: `Work on ${id}`,
    status: "open",
    priority: 2,
    issue_type: "task",
    dependencies,
    ...fields,
  };
}

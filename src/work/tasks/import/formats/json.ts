// Parses JSON, and tells from its shape which tracker has written it.
import { lineAt } from "../../../../core/text/text.ts";
import { badPlan, type Plan } from "../plan.ts";
import type { SourceFile } from "../source.ts";
import { backlogRecords, readBacklogJson } from "./backlog.ts";
import { isBeadsIssue, readBeads } from "./beads.ts";
import { GH_COMMAND, isGitHubIssue, readGitHub } from "./github.ts";
import { isObject } from "./records.ts";
import { readTaskMaster, taskMasterLists } from "./task-master.ts";

/** A title may start with a bracket too, as in `[x] Ship` or `{name} is not replaced`. */
const JSON_START = /^\s*(\{\s*["}]|\{[ \t]*[\r\n]|\[\s*[{"]|\[[ \t]*[\r\n]|\[[\d\s,.-]*\]\s*$)/;
/** JSON Lines, and values one after another as jq prints them, each start at the beginning of a line. */
const NEXT_VALUE = /(?<=[\r\n])(?=\ufeff?[{[])/;

export const isJson = ({ path = "", text }: SourceFile): boolean =>
  JSON_START.test(text) || /\.json[c5l]?$/i.test(path);

export function readJson(text: string, { tag, nowMs }: { tag?: string; nowMs: number }): Plan {
  const values = parseValues(text);
  const fromBacklog = values.map(backlogRecords);
  if (fromBacklog.some(Boolean)) return readBacklogJson(fromBacklog.flat());
  const lists = taskMasterLists(values.length === 1 && values[0]);
  if (lists.size > 0) return readTaskMaster(lists, tag);
  const records = values.flatMap(unwrapped);
  if (records.some(isBeadsIssue)) return readBeads(records, nowMs);
  if (records.length === 0)
    throw badPlan("The export has no tasks", "Check the filters that it was made with.");
  if (records.every(isGitHubIssue)) return readGitHub(records);
  throw badPlan(
    "This is JSON, but not an export of beads, Task Master, Backlog.md or GitHub issues",
    `Give one of those, as from \`${GH_COMMAND}\`, or a Markdown plan.`,
  );
}

/** beads can be set to wrap its output in an object that names the version of its schema. */
function unwrapped(value: unknown): unknown {
  return isObject(value) && "schema_version" in value && "data" in value ? value.data : value;
}

function parseValues(text: string): unknown[] {
  const whole = parse(text);
  if (whole !== undefined) return [whole];
  const values: unknown[] = [];
  let offset = 0;
  for (const part of text.split(NEXT_VALUE)) {
    const value = parse(part);
    if (value !== undefined) values.push(value);
    else if (part.trim()) {
      const next = "Export it again, or look for a missing end or git's conflict markers.";
      throw badPlan("the JSON that starts here is not valid", next, lineAt(text, offset));
    }
    offset += part.length;
  }
  return values;
}

function parse(json: string): unknown {
  try {
    return JSON.parse(json.trim());
  } catch {
    return undefined;
  }
}

// Combines a folder's playbook files into one redacted set. A file with a serious problem is left out as a
// whole, and the other files are kept.
import type { Redact } from "../../../core/redaction/redact.ts";
import { ENTRY_LISTS, NO_PLAYBOOKS, type PlaybookProblem, type Playbooks } from "../playbooks.ts";
import { crossCheck } from "./cross-checks.ts";
import { parsePlaybook } from "./parse.ts";

/** A file's text, or the reason why it could not be read. */
export type PlaybookText = { path: string; text: string } | PlaybookProblem;

/** Fields that hold ids or fixed keywords. They are not redacted, because that could break a reference. */
const UNREDACTED_FIELDS = ["id", "family", "kind", "depends_on", "components", "probes", "runbook"];

export function compile(texts: readonly PlaybookText[], redact: Redact): Playbooks {
  const files = texts.flatMap((file) => ("text" in file ? parsePlaybook(file.path, file.text) : []));
  const problems = [
    ...texts.filter((file) => "message" in file),
    ...files.flatMap((file) => file.problems),
    ...crossCheck(files),
  ].sort((first, second) => first.path.localeCompare(second.path, "en") || first.line - second.line);
  const bad = new Set(problems.filter(({ isMinor }) => !isMinor).map(({ path }) => path));
  const kept = files.flatMap(({ path, content }) => (content && !bad.has(path) ? { path, content } : []));

  const lists = ENTRY_LISTS.map((list) => [
    list,
    kept.flatMap(({ path, content }) =>
      content[list].map((entry) => ({ ...redactDeep(entry, redact), source: path })),
    ),
  ]);
  return {
    ...NO_PLAYBOOKS,
    ...Object.fromEntries(lists),
    synonyms: kept.flatMap(({ content }) => redactDeep(content.synonyms, redact)),
    files: { all: texts.length, bad: bad.size },
    problems: problems.map((problem) => ({ ...problem, message: redact(problem.message) })),
  };
}

function redactDeep<Value>(value: Value, redact: Redact): Value {
  if (typeof value === "string") return redact(value) as Value;
  if (Array.isArray(value)) return value.map((item) => redactDeep(item, redact)) as Value;
  if (value === undefined) return value;
  const fields = Object.entries(value ?? {}).map(([key, item]) => [
    key,
    UNREDACTED_FIELDS.includes(key) ? item : redactDeep(item, redact),
  ]);
  return Object.fromEntries(fields);
}

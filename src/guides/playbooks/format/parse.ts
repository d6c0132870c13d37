// Parses one playbook file and validates it against the schema. Checks across files are in cross-checks.ts.
import { type Document, isNode, isSeq, LineCounter, parseDocument } from "yaml";
import type * as z from "zod/mini";
import { messageOf } from "../../../core/errors.ts";
import { clip, listed, oneLine } from "../../../core/text/text.ts";
import type { EntryList, PlaybookProblem } from "../playbooks.ts";
import { type PlaybookFile, playbookFile } from "../schema.ts";

/** The keys that lead to a value in the file, such as `["cards", 0, "family"]`. */
export type KeyPath = readonly PropertyKey[];

export interface ParsedPlaybook {
  path: string;
  /** Undefined if the file is not valid YAML or does not fit the schema. */
  content: PlaybookFile | undefined;
  /**
   * The ids that the file declares, as far as they can be read even from a bad file. With them, files that
   * refer to a bad file's entries are not reported as bad too.
   */
  declared(list: EntryList): string[];
  problems: PlaybookProblem[];
  problemAt(keyPath: KeyPath, message: string): PlaybookProblem;
}

const MESSAGE_CHARS_MAX = 300;

export function parsePlaybook(path: string, source: string): ParsedPlaybook {
  // The YAML parser takes neither a lone CR for a line break nor a no-break space for a space. Text that is
  // pasted from a web page often has the latter.
  const text = source.replace(/\r\n?/g, "\n").replaceAll("\u00a0", " ");
  const lineCounter = new LineCounter();
  // The failsafe schema reads every value as a string, so a code such as 0x10 or 007 stays as it is written.
  const document = parseDocument(text, { schema: "failsafe", merge: true, lineCounter, prettyErrors: false });
  const problemOn = (offset: number, message: string): PlaybookProblem => ({
    path,
    line: Math.max(1, lineCounter.linePos(offset).line),
    message: clip(oneLine(message), MESSAGE_CHARS_MAX),
  });
  const problemAt = (keyPath: KeyPath, message: string): PlaybookProblem =>
    problemOn(offsetOf(document, keyPath), message);
  const file = { path, content: undefined, declared: (list: EntryList) => idsIn(document, list), problemAt };

  const [syntaxError] = document.errors;
  if (syntaxError)
    return {
      ...file,
      problems: [problemOn(syntaxError.pos[0], `This is not valid YAML: ${syntaxError.message}.`)],
    };
  try {
    return { ...file, ...validate(document.toJS() || {}, problemAt) };
  } catch (error) {
    return { ...file, problems: [problemOn(0, `This is not valid YAML: ${messageOf(error)}.`)] };
  }
}

/** An unknown field is a minor problem: it is reported and removed, and the file is still used. */
function validate(
  data: object,
  problemAt: ParsedPlaybook["problemAt"],
): Pick<ParsedPlaybook, "content" | "problems"> {
  const issues = playbookFile.safeParse(data).error?.issues ?? [];
  const problems = issues.map((issue) => {
    if (issue.code !== "unrecognized_keys")
      return problemAt(issue.path, `${nameOf(issue)} ${describeIssue(issue, data)}.`);
    for (const key of issue.keys) Reflect.deleteProperty(valueAt(data, issue.path) as object, key);
    const unknown = `Unknown field ${listed(issue.keys)}: ${nameOf(issue).toLowerCase()} ${issue.message}.`;
    return { ...problemAt([...issue.path, ...issue.keys.slice(0, 1)], unknown), isMinor: true };
  });
  return { content: playbookFile.safeParse(data).data, problems };
}

const valueAt = (data: unknown, keyPath: KeyPath): unknown =>
  keyPath.reduce((value, key) => (value as Record<PropertyKey, unknown> | undefined)?.[key], data);

function nameOf({ path }: z.core.$ZodIssue): string {
  const field = path.findLast((key) => typeof key === "string");
  if (!field) return "The file";
  return typeof path.at(-1) === "number" ? `An entry of \`${field}\`` : `\`${field}\``;
}

function describeIssue({ path, message }: z.core.$ZodIssue, data: object): string {
  return typeof path.at(-1) === "string" && valueAt(data, path) === undefined ? "is missing" : message;
}

/** Where the value starts in the text. For a missing value, where its nearest parent starts. */
function offsetOf(document: Document, keyPath: KeyPath): number {
  const node = document.getIn(keyPath, true);
  if (isNode(node) && node.range) return node.range[0];
  return keyPath.length > 0 ? offsetOf(document, keyPath.slice(0, -1)) : 0;
}

function idsIn(document: Document, list: EntryList): string[] {
  const entries = document.getIn([list], true);
  if (!isSeq(entries)) return [];
  return entries.items.map((_, index) => entries.getIn([index, "id"])).filter((id) => typeof id === "string");
}

// Reads and validates the input of `library eval`: a YAML or JSON file of queries with their expected
// results.
import { parseDocument } from "yaml";
import * as z from "zod/mini";
import { WaysignError } from "../../../core/errors.ts";
import { readInput } from "../../../core/files/input.ts";
import { APPROXIMATE_MATCHES_MAX } from "../../../core/limits.ts";
import { decode } from "../../../core/text/decode.ts";
import { splitLines } from "../../../core/text/markdown.ts";
import { oneLine, PLAIN_NAME } from "../../../core/text/text.ts";
import { VISIBILITIES } from "../../../knowledge/library/types.ts";
import { EVAL_CASES_MAX } from "../limits.ts";

const FORMAT = "1";

const words = z.string("must be text").check(z.trim(), z.minLength(1, "must not be empty"));
const namespace = z.optional(words.check(z.regex(PLAIN_NAME.pattern, `must be ${PLAIN_NAME.form}`)));
const listOf = <Item extends z.ZodMiniType>(item: Item, max: number) =>
  z.array(item, "must be a list").check(z.maxLength(max, `must have at most ${max} entries`));
const fields = <Shape extends z.core.$ZodLooseShape>(shape: Shape) =>
  z.strictObject(shape, `must have only the fields ${Object.keys(shape).join(", ")}`);

const source = fields({
  path: words,
  namespace,
  visibility: z.optional(z.enum(VISIBILITIES, `must be ${VISIBILITIES.join(" or ")}`)),
  teammate: z.optional(z.stringbool("must be true or false")),
});

const labelled = fields({
  group: z.optional(words),
  query: words,
  namespace,
  expect: z.optional(listOf(words, APPROXIMATE_MATCHES_MAX)),
  forbid: z.optional(listOf(words, EVAL_CASES_MAX)),
}).check(z.refine(({ expect, forbid = [] }) => expect || forbid.length > 0, "needs `expect` or `forbid`"));

const suite = fields({
  format: z.optional(z.literal(FORMAT, `must be ${FORMAT}, or else needs a newer waysign`)),
  labels: z.optional(words),
  sources: z.optional(listOf(source, EVAL_CASES_MAX)),
  cases: listOf(labelled, EVAL_CASES_MAX).check(z.minLength(1, "must not be empty")),
});

export type EvalSuite = z.output<typeof suite>;
export type EvalCase = EvalSuite["cases"][number];

export function readSuite(path: string): EvalSuite {
  const text = splitLines(decode(readInput(path))).join("\n");
  // The failsafe schema reads every value as a string, so that a query such as 429 does not become a number.
  const document = parseDocument(text, { schema: "failsafe" });
  const [yamlError] = document.errors;
  if (yamlError) {
    // Only the start of the parser's message is kept, because the rest quotes the file's content.
    const [cause] = yamlError.message.split(" at line ");
    throw badSuite(path, `line ${yamlError.linePos?.[0].line} is not valid YAML (${cause})`);
  }
  if (!document.contents) throw badSuite(path, "there are no cases");
  const parsed = suite.safeParse(document.toJS());
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  const environment = issue?.path
    .map((part) => (typeof part === "number" ? `#${part + 1}` : String(part)))
    .join(" ");
  throw badSuite(path, `${environment || "the file"} ${issue?.message}`);
}

export function badSuite(path: string, why: string): WaysignError {
  return new WaysignError("bad_input", {
    message: `In ${path}, ${oneLine(why)}.`,
    next: "Correct the file. docs/library.md gives its format.",
  });
}

// The schema of a playbook file, from which the JSON Schema for editors is also derived. Each error message
// follows the field's name, as in "`title` must not be empty".
import * as z from "zod/mini";
import { PLAYBOOKS } from "../../knowledge/limits.ts";
import { SOURCE_KINDS } from "./source-kinds.ts";

const PLAYBOOK_FORMAT = "1";

const ID = /^[\p{L}\p{N}][\p{L}\p{N}._-]{0,99}$/u;

const described = <Schema extends z.ZodMiniType>(schema: Schema, description: string): Schema =>
  schema.check(z.describe(description));

const text = z
  .string("must be text. Put it in quotes if it has a colon or starts with a bracket")
  .check(
    z.trim(),
    z.minLength(1, "must not be empty"),
    z.maxLength(PLAYBOOKS.textChars, `must be at most ${PLAYBOOKS.textChars} characters`),
  );
const id = text.check(z.refine((value) => ID.test(value), "must be up to 100 letters, digits and . _ -"));
/** waysign reads every value as a string, but an editor reads 79 as a number, so the schema accepts both. */
const scalar = z.pipe(z.union([text, z.number()], "must be a number or text"), z.transform(String));

/** Treats a field that is left empty, as in `title:`, as if it were absent. */
function mayBeEmpty<Schema extends z.ZodMiniType>(schema: Schema) {
  const unlessEmpty = z.transform((given) => (given === "" ? undefined : given));
  return z.pipe(unlessEmpty, schema);
}

const optional = (schema: typeof text, description: string) =>
  z.optional(mayBeEmpty(z.optional(described(schema, description))));
const optionalText = (description: string) => optional(text, description);

/** A list that may also be left empty, or be written as a single string without brackets. */
function listOf<Item extends z.ZodMiniType>(item: Item, description: string, max: number = PLAYBOOKS.items) {
  const items = z.array(item, "must be a list").check(z.maxLength(max, `must have at most ${max} entries`));
  const asList = z.transform((given) => (typeof given === "string" ? [given].filter(Boolean) : given));
  return z.prefault(z.pipe(asList, described(items, description)), []);
}

const entry = <Shape extends z.core.$ZodLooseShape>(shape: Shape) =>
  z.strictObject(shape, `must be a map of ${Object.keys(shape).join(", ")}`);
/** A top-level list. In practice only the file's size limits its length. */
const entries = <Item extends z.ZodMiniType>(item: Item, description: string) =>
  listOf(item, description, PLAYBOOKS.fileBytes);
const ranges = () => z.record(z.string(), scalar, "must be a map such as { vite: <5.2 }");
const versions = (description: string) =>
  z.prefault(mayBeEmpty(z.prefault(described(ranges(), description), {})), {});

const family = entry({ id, title: optionalText("Its name, for people") });

const component = entry({
  id,
  names: listOf(text, "What it is called in output. * stands for any characters"),
  layer: optionalText("Such as hardware, node or cluster"),
  purpose: optionalText("What it is for"),
  failure_effect: optionalText("What goes wrong when it fails"),
  schemas: listOf(text, "The database schemas or resource kinds that it owns"),
  depends_on: listOf(id, "Components that it needs"),
  checks: listOf(text, "How to see whether it works"),
});

const card = entry({
  id,
  family: described(id, "One of the families, or a name that starts with novel_"),
  title: described(text, "What is wrong"),
  codes: listOf(
    entry({ name: text, value: scalar }),
    "The name, then the value as a whole word later on the line",
  ),
  phrases: listOf(text, "Any one of them matches, in any letter case"),
  alerts: listOf(text, "Names of alerts"),
  unless: listOf(text, "Phrases that rule it out"),
  affects_versions: versions("For a known issue: ranges of versions, by package"),
  fixed_in: versions("The versions from which it is fixed"),
  components: listOf(id, "Where to look"),
  checks: listOf(text, "What to look at. <node> and the like are filled from the caller's scope"),
  fixes: listOf(text, "What to do about it"),
  disconfirmations: listOf(text, "What would prove this guess wrong"),
  probes: listOf(id, "Probes that would settle it"),
  runbook: optional(id, "The runbook to follow"),
});

const runbook = entry({ id, title: optionalText("What it achieves"), steps: listOf(text, "In order") });

const probe = entry({
  id,
  kind: described(
    z.enum(SOURCE_KINDS, `must be one of ${SOURCE_KINDS.join(", ")}`),
    "The kind of source that it reads",
  ),
  check: described(text, "A command or a step that only reads. waysign never runs it"),
  supports_if: optionalText("The result that speaks for the card"),
  refutes_if: optionalText("The result that speaks against it"),
});

export const playbookFile = entry({
  format: z.optional(scalar.check(z.refine((value) => value === PLAYBOOK_FORMAT, "is of a newer waysign"))),
  families: entries(family, "The closed vocabulary of causes"),
  synonyms: entries(listOf(text, "Words that mean the same"), "For the approximate search"),
  components: entries(component, "The parts of the system"),
  cards: entries(card, "What a symptom means"),
  runbooks: entries(runbook, "Steps to follow"),
  probes: entries(probe, "Read-only checks"),
});

export type PlaybookFile = z.output<typeof playbookFile>;

export function playbookJsonSchema(): object {
  return { title: "waysign playbook", ...z.toJSONSchema(playbookFile, { io: "input", target: "draft-7" }) };
}

// A command's arguments and flags, derived from its operation's schema.
import { Argument, type Command, Option } from "commander";
import type { Field } from "../../core/operations/describe.ts";

/**
 * Choices up to this length are shown in the flag, as in `--kind <a|b>`. Longer ones would leave its
 * description no room.
 */
const CHOICES_CHARS_MAX = 24;

const FIELDS = new WeakMap<Argument | Option, Field>();

/**
 * The field behind an argument or a flag, for completion. Commander is not told a field's choices, or it
 * would refuse a wrong one in its own words.
 */
export const fieldOf = (parameter: Argument | Option): Field | undefined => FIELDS.get(parameter);

export function declareArgument(command: Command, field: Field): void {
  const { key, description, isOptional, isList, choices } = field;
  const name = isList ? `${key}...` : key;
  const help = choices ? `${description}: ${choices.join(", ")}` : description;
  const argument = new Argument(isOptional ? `[${name}]` : `<${name}>`, help);
  FIELDS.set(argument, field);
  command.addArgument(argument);
}

export function declareOption(command: Command, field: Field, isVariadic: boolean): void {
  const option = optionFor(field, isVariadic);
  if (field.isList) option.argParser((value: string, earlier: string[] = []) => [...earlier, value]);
  FIELDS.set(option, field);
  command.addOption(option.makeOptionMandatory(!field.isOptional));
}

function optionFor({ key, type, description, choices, isList }: Field, isVariadic = false): Option {
  const flag = `--${key.replaceAll("_", "-")}`;
  if (type === "boolean") return new Option(flag, description);
  if (choices && (isList || choices.join().length > CHOICES_CHARS_MAX))
    return new Option(`${flag} <name>`, `${description}: ${choices.join(", ")}`);
  const value = choices?.join("|") ?? (type === "number" ? "n" : "value");
  return new Option(`${flag} <${value}${isVariadic ? "..." : ""}>`, description);
}

/** The values of the flags, under the keys of their fields. */
export function optionValues(
  fields: readonly Field[],
  options: Record<string, unknown>,
): Record<string, unknown> {
  return Object.fromEntries(
    fields.map((field) => [field.key, typedValue(field, options[optionFor(field).attributeName()])]),
  );
}

/** Everything on a command line is text. What does not convert is left for the schema to refuse. */
export function typedValue({ type }: Field, value: unknown): unknown {
  return type === "number" && typeof value === "string" && /^-?\d+$/.test(value) ? Number(value) : value;
}

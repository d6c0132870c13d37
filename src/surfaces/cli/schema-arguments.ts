// A command's arguments and flags, derived from its operation's schema.
import { Argument, type Command, Option } from "commander";
import type { Field } from "../../core/operations/describe.ts";

/** A longer flag leaves its description no room to be wrapped in. */
const CHOICES_CHARS_MAX = 24;

const FIELDS = new WeakMap<Argument | Option, Field>();

/** What it was derived from. Commander is not told the choices, or it would refuse in words of its own. */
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

/** What the flags say, by the fields' keys. */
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

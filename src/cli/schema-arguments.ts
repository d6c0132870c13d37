// A command's arguments and flags, derived from its operation's schema.
import { Argument, type Command, Option } from "commander";
import * as z from "zod/mini";
import type { InputSchema } from "../operations/operation.ts";

export interface Field {
  key: string;
  type: string;
  description: string;
  isOptional: boolean;
  isList: boolean;
  choices?: string[];
}

export function fieldsOf(schema: InputSchema): Field[] {
  return Object.entries(schema.shape).map(([key, field]) =>
    describe(field, { key, type: "string", description: "", isOptional: false, isList: false }),
  );
}

/** Looks through the wrappers, down to the value that is typed. */
function describe(schema: z.core.$ZodType, outer: Field): Field {
  const { def } = (schema as z.core.$ZodTypes)._zod;
  const field = {
    ...outer,
    description: outer.description || (z.globalRegistry.get(schema)?.description ?? ""),
  };
  switch (def.type) {
    case "optional":
      return describe(def.innerType, { ...field, isOptional: true });
    case "array":
      return describe(def.element, { ...field, isList: true });
    case "pipe":
      return describe(def.in, field);
    case "enum":
      return { ...field, choices: Object.keys(def.entries) };
    default:
      return { ...field, type: def.type };
  }
}

export function declareArgument(
  command: Command,
  { key, description, isOptional, isList, choices }: Field,
): void {
  const name = isList ? `${key}...` : key;
  const help = choices ? `${description}: ${choices.join(", ")}` : description;
  command.addArgument(new Argument(isOptional ? `[${name}]` : `<${name}>`, help));
}

export function declareOption(command: Command, field: Field, isVariadic: boolean): void {
  const option = optionFor(field, isVariadic);
  if (field.isList) option.argParser((value: string, earlier: string[] = []) => [...earlier, value]);
  command.addOption(option.makeOptionMandatory(!field.isOptional));
}

function optionFor({ key, type, description, choices }: Field, isVariadic = false): Option {
  const flag = `--${key.replaceAll("_", "-")}`;
  if (type === "boolean") return new Option(flag, description);
  const value = choices?.join("|") ?? (type === "number" ? "n" : "value");
  return new Option(`${flag} <${value}${isVariadic ? "..." : ""}>`, description);
}

export function optionValue(field: Field, options: Record<string, unknown>): unknown {
  return options[optionFor(field).attributeName()];
}

/** Everything on a command line is text. What does not convert is left for the schema to refuse. */
export function typedValue({ type }: Field, value: unknown): unknown {
  return type === "number" && typeof value === "string" && /^-?\d+$/.test(value) ? Number(value) : value;
}

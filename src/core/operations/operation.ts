import type * as z from "zod/mini";
import { WaysignError } from "../errors.ts";
import type { Context } from "./context.ts";

export type InputSchema = z.ZodMiniObject<Record<string, z.ZodMiniType>>;

/** One thing that waysign does. Every surface derives its arguments from this, and only parses and renders. */
export interface Operation<
  Schema extends InputSchema = InputSchema,
  Result = unknown,
  Needs extends Context = Context,
> {
  /** Its name on the command line, such as "task add". The MCP tool and the HTTP route are named after it. */
  name: string;
  summary: string;
  input: Schema;
  run(context: Needs, input: z.output<Schema>): Result | Promise<Result>;
}

export function defineOperation<Schema extends InputSchema, Result, Needs extends Context = Context>(
  operation: Operation<Schema, Result, Needs>,
): Operation<Schema, Result, Needs> {
  return operation;
}

export type ResultOf<Op> = Op extends Operation<infer _Schema, infer Result, infer _Needs> ? Result : never;

/** Input is checked before anything is opened, so that bad input changes nothing. */
export function parseInput<Schema extends InputSchema>(
  operation: Pick<Operation<Schema>, "name" | "input">,
  input: unknown,
  help = `See \`waysign ${operation.name} --help\`.`,
): z.output<Schema> {
  const result = operation.input.safeParse(input);
  if (result.success) return result.data;
  throw new WaysignError("bad_input", {
    message: `${describeIssue(result.error)}.`,
    next: `Nothing changed. ${help}`,
  });
}

/**
 * Words the first thing that is wrong with an input, as the field's name and its schema's message. It never
 * repeats the value, which may be a secret.
 */
export function describeIssue({ issues: [issue] }: z.core.$ZodError): string {
  const field = issue?.path.filter((part) => typeof part === "string")[0];
  return `${field ? `\`${field}\`` : "The call"} ${issue?.message}`;
}

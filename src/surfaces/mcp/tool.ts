// Makes an MCP tool of an operation. Definitions are kept small, since the host sends them with every request
// to the model.

import type { Tool as Definition, ToolAnnotations } from "@modelcontextprotocol/sdk/types.js";
import { WaysignError } from "../../core/errors.ts";
import { type Field, fieldsOf } from "../../core/operations/describe.ts";
import { type InputSchema, type Operation, parseInput } from "../../core/operations/operation.ts";
import { clip } from "../../core/text/text.ts";
import type { KnowledgeContext } from "../../knowledge/context.ts";

/** The longest answer of a tool. A longer one is cut at the end of a line, and says so. */
const ANSWER_CHARS_MAX = 8000;

export interface McpTool {
  definition: Definition;
  /** Checks the arguments, and returns a function that runs the call. So bad input opens no board. */
  prepare(
    args: Record<string, unknown>,
  ): (context: KnowledgeContext) => Promise<{ text: string; result: unknown }>;
}

interface ToolOptions<Schema extends InputSchema, Result> {
  effect: keyof typeof HINTS;
  /** Fields that the tool leaves out, since only a person should set them, or they make no sense over MCP. */
  omit?: (keyof Schema["shape"] & string)[];
  /** Fields whose name and choices say enough, so that the definition need not carry their description. */
  undescribed?: (keyof Schema["shape"] & string)[];
  defaults?: Record<string, unknown>;
  /** The answer is never cut. `inbox` needs that, since it marks as read all that it returns. */
  isWhole?: boolean;
  render(result: Result): string;
}

/**
 * The protocol's annotations for each effect, where they differ from its defaults. A heartbeat does not count
 * as a write.
 */
const HINTS = {
  reads: { readOnlyHint: true },
  /** The tool changes something, but what was there before stays in a log or as an earlier version. */
  adds: { destructiveHint: false },
  overwrites: {},
} satisfies Record<string, ToolAnnotations>;

const CUT = "\nThe answer is cut here. Ask for less, or use the waysign command.";

export const toolName = (operation: string): string => operation.replace(" ", "_");

export function toolFor<Schema extends InputSchema, Result>(
  operation: Operation<Schema, Result, KnowledgeContext>,
  { effect, omit = [], undescribed = [], defaults, isWhole, render }: ToolOptions<Schema, Result>,
): McpTool {
  const fields = fieldsOf(operation.input)
    .filter(({ key }) => !omit.includes(key))
    .map((field) => (undescribed.includes(field.key) ? { ...field, description: "" } : field));
  const required = fields.filter(({ isOptional }) => !isOptional).map(({ key }) => key);
  return {
    definition: {
      name: toolName(operation.name),
      description: operation.summary,
      inputSchema: {
        type: "object",
        properties: Object.fromEntries(fields.map((field) => [field.key, propertyOf(field)])),
        ...(required.length > 0 && { required }),
      },
      annotations: { ...HINTS[effect], openWorldHint: false },
    },
    prepare(args) {
      const input = parseInput(
        operation,
        { ...defaults, ...givenArguments(args, fields) },
        "See the tool's definition.",
      );
      return async (context) => {
        const result = await operation.run(context, input);
        return { text: isWhole ? render(result) : shortened(render(result)), result };
      };
    },
  };
}

function propertyOf({ type, choices, isList, description }: Field): object {
  const value = choices ? { type: "string", enum: choices } : { type: type === "number" ? "integer" : type };
  const words = description.replace(". May be repeated", "");
  return { ...(isList ? { type: "array", items: value } : value), ...(words && { description: words }) };
}

/** Some models give null for every field that they do not use. */
function givenArguments(args: Record<string, unknown>, fields: readonly Field[]): Record<string, unknown> {
  const given = Object.entries(args).filter(([, value]) => value !== null);
  const known = fields.map(({ key }) => key);
  if (given.every(([key]) => known.includes(key))) return Object.fromEntries(given);
  throw new WaysignError("bad_input", {
    message: `This tool takes ${known.length > 0 ? `only ${known.join(", ")}` : "no arguments"}.`,
    next: "Nothing changed.",
  });
}

function shortened(answer: string): string {
  if (answer.length <= ANSWER_CHARS_MAX) return answer;
  return clip(answer, ANSWER_CHARS_MAX - CUT.length).replace(/\n.*$/, "") + CUT;
}

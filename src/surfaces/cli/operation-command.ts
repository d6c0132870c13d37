import type { Command } from "commander";
import type * as z from "zod/mini";
import { EXIT } from "../../core/errors.ts";
import { fieldsOf } from "../../core/operations/describe.ts";
import { type InputSchema, type Operation, parseInput } from "../../core/operations/operation.ts";
import { statedName } from "../../core/workspace/caller/agent-name.ts";
import { type Caller, Workspace } from "../../core/workspace/workspace.ts";
import type { KnowledgeContext } from "../../knowledge/context.ts";
import { LocalContext } from "../local-context.ts";
import { type CliCommand, type Invocation, print, printJson } from "./command.ts";
import { declareArgument, declareOption, optionValues, typedValue } from "./schema-arguments.ts";

type Key<Schema extends InputSchema> = keyof Schema["shape"] & string;

interface Closing {
  /**
   * For a command that need not wait for the disk at its end. What it stores either ends with a power cut anyway, as
   * heartbeats, claims and an agent's need do, or is read again from the task files.
   */
  skipsCheckpoint?: boolean;
}

/** How an operation appears on the command line. */
export interface Presentation<Schema extends InputSchema, Result> extends Closing {
  example: string;
  /** The fields that are arguments, in order. The others are flags. */
  positional?: Key<Schema>[];
  /** Flags that take all the words after them, as a shell glob gives them. */
  variadic?: Key<Schema>[];
  /** For a command that must work even when the repository or the settings are broken. */
  workspaceOptions?: Pick<Caller, "ignoresRepository" | "ignoresSettings">;
  /**
   * A field whose value is read from a file or from standard input. Only the CLI may do that: MCP and HTTP
   * callers send the text.
   */
  supplied?: { key: Key<Schema>; declare?(command: Command): void; read(invocation: Invocation): unknown };
  render(result: Result): string;
  exitCode?(result: Result): number;
}

/** Makes a CLI command of an operation. All that is added here is parsing and rendering. */
export function operationCommand<Schema extends InputSchema, Result>(
  operation: Operation<Schema, Result, KnowledgeContext>,
  presentation: Presentation<Schema, Result>,
): CliCommand {
  const { example, positional = [], variadic = [], supplied, workspaceOptions } = presentation;
  const fields = fieldsOf(operation.input).filter(({ key }) => key !== supplied?.key);
  const argumentFields = positional.flatMap((key) => fields.filter((field) => field.key === key));
  const optionFields = fields.filter((field) => !argumentFields.includes(field));

  function inputOf(invocation: Invocation): unknown {
    return Object.fromEntries([
      ...argumentFields.map((field, index) => [field.key, typedValue(field, invocation.arguments[index])]),
      ...Object.entries(optionValues(optionFields, invocation.options)),
      ...(supplied ? [[supplied.key, supplied.read(invocation)]] : []),
    ]);
  }

  async function runAndPrint(
    context: KnowledgeContext,
    input: z.output<Schema>,
    { reporter, json }: Invocation,
  ): Promise<number> {
    const result = await operation.run(context, input);
    await context.finish();
    reporter.clear();
    await (json ? printJson(context.withWarnings(result)) : print(presentation.render(result)));
    context.delivered();
    return presentation.exitCode?.(result) ?? EXIT.ok;
  }

  return {
    name: operation.name,
    summary: operation.summary,
    example,
    declare(command) {
      for (const field of argumentFields) declareArgument(command, field);
      supplied?.declare?.(command);
      for (const field of optionFields) declareOption(command, field, variadic.includes(field.key));
    },
    async execute(invocation) {
      const input = parseInput(operation, inputOf(invocation));
      const caller = { ...invocation.caller, ...workspaceOptions };
      return withContext(
        { ...invocation, caller },
        (context) => runAndPrint(context, input, invocation),
        presentation,
      );
    },
  };
}

/** Runs `work` with a context for the caller, and closes the board and any connection afterwards. */
export async function withContext<T>(
  invocation: Invocation,
  work: (context: KnowledgeContext) => Promise<T>,
  { skipsCheckpoint }: Closing = {},
): Promise<T> {
  const context = new LocalContext(await Workspace.open(invocation.caller), invocation.reporter);
  try {
    // Throws for a bad `--as`, before anything has created a board.
    statedName(context.workspace);
    return await work(context);
  } finally {
    if (skipsCheckpoint) context.workspace.closeForExit();
    await context.close();
  }
}

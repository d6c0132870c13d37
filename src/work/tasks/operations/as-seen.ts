// A person on the page decides on a task as it was when they opened a dialog, and agents go on meanwhile. So
// the page sends the fields that its decision rests on, and the change is refused if one of them differs.
import * as z from "zod/mini";
import type { Board } from "../../../../coord/board.ts";
import { logOf } from "../../../../coord/tasks/log.ts";
import { descriptionOf } from "../../../../coord/tasks/task.ts";
import { WaysignError } from "../../../core/errors.ts";
import type { taskId } from "../../../core/operations/fields.ts";
import { defineOperation, type Operation } from "../../../core/operations/operation.ts";
import { listed } from "../../../core/text/text.ts";
import type { KnowledgeContext } from "../../../knowledge/context.ts";
import { taskView } from "../views.ts";
import { findTask } from "./refusals.ts";

const [words, wordsOrNone] = [z.string(), z.nullable(z.string())];
const seenFields = z.partial(
  z.object(
    {
      title: words,
      description: words,
      priority: words,
      issue: wordsOrNone,
      status: words,
      holder: wordsOrNone,
    },
    "must have fields of the task",
  ),
);

export type SeenFields = z.output<typeof seenFields>;

type TaskInput = z.ZodMiniObject<{ task: typeof taskId }>;

/** Gives an operation on one task the further input `seen`. */
export function asSeen<Schema extends TaskInput, Result>(
  operation: Operation<Schema, Result, KnowledgeContext>,
) {
  type Input = z.output<Schema> & { seen?: SeenFields };
  return defineOperation({
    ...operation,
    input: z.safeExtend(operation.input as TaskInput, { seen: z.optional(seenFields) }) as z.ZodMiniObject<
      Schema["shape"] & { seen: z.ZodMiniOptional<typeof seenFields> }
    >,
    run(context: KnowledgeContext, given) {
      const { seen = {}, ...input } = given as Input;
      context.precondition = () => requireAsSeen(context.board, input.task, seen);
      return operation.run(context, input as z.output<Schema>);
    },
  });
}

function requireAsSeen(board: Board, number: number, seen: SeenFields): void {
  const task = findTask(board, number);
  const now = { ...taskView(task), description: descriptionOf(board, task) };
  const changed = (Object.keys(seen) as (keyof SeenFields)[]).filter((name) => now[name] !== seen[name]);
  if (changed.length === 0) return;
  const last = logOf(board, task).at(-1);
  throw new WaysignError("changed", {
    message: `The ${listed(changed)} of ${now.id} changed after you saw it${last ? `, and ${last.agent} was the last to work on it` : ""}.`,
    next: "Nothing was done. See what it is now, before you decide again.",
    details: { now: Object.fromEntries(changed.map((name) => [name, now[name]])) },
  });
}

import { EXIT } from "../../../../core/errors.ts";
import type { Context } from "../../../../core/operations/context.ts";
import { isOutputTerminal } from "../../../../core/terminal/width.ts";
import type { BoardStatus } from "../../../../work/status/attention.ts";
import { heartbeatUnlessPerson, readScreen, readStatus, status } from "../../../../work/status/operations.ts";
import { renderStatus } from "../../../../work/status/render.ts";
import { WATCH } from "../../../limits.ts";
import { type CliCommand, type Invocation, print, printJson } from "../../command.ts";
import { withContext } from "../../operation-command.ts";

const SCREEN_LINES_DEFAULT = 24;
const CURSOR_HOME = "\x1b[H";
const ERASE_TO_LINE_END = "\x1b[K";
const ERASE_BELOW = "\x1b[J";

/** How many lines the status may take. One line of the screen is left for the prompt. */
function linesFor({ options, json }: Invocation): number {
  if (options.all || json) return Number.POSITIVE_INFINITY;
  return ((isOutputTerminal() && process.stdout.rows) || SCREEN_LINES_DEFAULT) - 1;
}

function render(board: BoardStatus, invocation: Invocation, unlisted?: number): string {
  return renderStatus(board, linesFor(invocation), unlisted);
}

function show(
  board: BoardStatus,
  invocation: Invocation,
  context: Context,
  unlisted?: number,
): Promise<void> {
  return invocation.json
    ? printJson(context.withWarnings(board))
    : print(render(board, invocation, unlisted));
}

function showOnce(invocation: Invocation): Promise<void> {
  return withContext(invocation, async (context) => {
    heartbeatUnlessPerson(context);
    const screen = await readScreen(context, linesFor(invocation));
    await show(screen.status, invocation, context, screen.unlisted);
  });
}

async function watch(invocation: Invocation): Promise<void> {
  const { boardChanges } = await import("../../../../core/workspace/watch.ts");
  const { setTimeout: sleep } = await import("node:timers/promises");
  const canRedraw = process.stdout.isTTY && !invocation.json && process.env.TERM !== "dumb";
  let last = "";
  await withContext(invocation, async (context) => {
    for await (const _ of boardChanges(context.board, () => WATCH.tickMs)) {
      const board = await readStatus(context);
      // Without a terminal the status is printed again only when something has changed, and not for every
      // heartbeat or second.
      const screenText = canRedraw
        ? render(board, invocation)
        : JSON.stringify(board, (key, value) => (key === "last_seen" ? undefined : value));
      if (screenText === last) continue;
      if (canRedraw)
        await print(`${CURSOR_HOME}${screenText.replaceAll("\n", `${ERASE_TO_LINE_END}\n`)}${ERASE_BELOW}`);
      else await show(board, invocation, context);
      last = screenText;
      await sleep(WATCH.pauseMs);
    }
  });
}

export const commands: CliCommand[] = [
  {
    name: status.name,
    summary: status.summary,
    example: "status --watch",
    declare: (command) =>
      command
        .option("--watch", "Redraw on every change. With --json, a document per line")
        .option("--all", "Show every row, and not only one screen"),
    async execute(invocation) {
      await (invocation.options.watch ? watch(invocation) : showOnce(invocation));
      return EXIT.ok;
    },
  },
];

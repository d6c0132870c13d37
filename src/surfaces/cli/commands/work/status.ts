import { existsSync } from "node:fs";
import { Option } from "commander";
import { boardFile } from "../../../../../coord/open.ts";
import { EXIT } from "../../../../core/errors.ts";
import type { Context } from "../../../../core/operations/context.ts";
import { isOutputTerminal } from "../../../../core/terminal/width.ts";
import { identify } from "../../../../core/workspace/caller/identity.ts";
import { switchState } from "../../../../core/workspace/switch.ts";
import type { KnowledgeContext } from "../../../../knowledge/context.ts";
import { refreshTasks } from "../../../../work/sharing/open-list.ts";
import type { BoardStatus } from "../../../../work/status/attention.ts";
import type { BoardSummary } from "../../../../work/status/line.ts";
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

function render(board: BoardStatus, invocation: Invocation, context: Context, unlisted?: number): string {
  const reader = identify(context.workspace).by === "session" ? "agent" : "person";
  return renderStatus(board, { lines: linesFor(invocation), reader, unlisted });
}

function show(
  board: BoardStatus,
  invocation: Invocation,
  context: Context,
  unlisted?: number,
): Promise<void> {
  return invocation.json
    ? printJson(context.withWarnings(board))
    : print(render(board, invocation, context, unlisted));
}

const withStatusContext = (
  invocation: Invocation,
  work: (context: KnowledgeContext) => Promise<void>,
): Promise<void> => withContext(invocation, work, { skipsCheckpoint: true });

function showOnce(invocation: Invocation): Promise<void> {
  return withStatusContext(invocation, async (context) => {
    heartbeatUnlessPerson(context);
    await refreshTasks(context);
    await context.finish();
    const screen = await readScreen(context, linesFor(invocation));
    await show(screen.status, invocation, context, screen.unlisted);
    context.delivered();
  });
}

async function showEverywhere(invocation: Invocation): Promise<void> {
  const { readEveryBoard, renderEverywhere } = await import("../../../../work/status/everywhere.ts");
  await withContext(invocation, async (context) => {
    const boards = await readEveryBoard(context, async (each, { worktree }) => ({
      repository: worktree,
      ...(await readStatus(each)),
    }));
    await (invocation.json
      ? printJson(context.withWarnings({ boards }))
      : print(renderEverywhere(boards, linesFor(invocation))));
  });
}

/** A status line runs in every folder, so this creates no board, and prints nothing where there is none. */
async function showLine(invocation: Invocation): Promise<void> {
  const { readSummary, statusLine } = await import("../../../../work/status/line.ts");
  await withStatusContext(invocation, async (context) => {
    const { repository, boardFolder } = context.workspace;
    const isInUse = repository && switchState(repository) !== "off" && existsSync(boardFile(boardFolder));
    const here = (): BoardSummary[] => (isInUse ? [readSummary(context.workspace)] : []);
    const everywhere = async (): Promise<BoardSummary[]> => {
      const { readEveryBoard } = await import("../../../../work/status/everywhere.ts");
      return readEveryBoard(context, ({ workspace }) => readSummary(workspace));
    };
    const summary = statusLine(invocation.options.everywhere ? await everywhere() : here());
    if (invocation.json) await printJson(context.withWarnings(summary));
    else if (summary.line) await print(summary.line);
  });
}

async function watch(invocation: Invocation): Promise<void> {
  const { boardChanges } = await import("../../../../core/workspace/watch.ts");
  const { setTimeout: sleep } = await import("node:timers/promises");
  const { StandIn } = await import("../../../../work/sharing/stand-in.ts");
  const canRedraw = process.stdout.isTTY && !invocation.json && process.env.TERM !== "dumb";
  let last = "";
  await withContext(invocation, async (context) => {
    new StandIn({ isViewer: true }).watch(invocation.caller);
    for await (const _ of boardChanges(context.board, () => WATCH.tickMs)) {
      const board = await readStatus(context);
      // Without a terminal the status is printed again only when something has changed, and not for every
      // heartbeat or second.
      const screenText = canRedraw
        ? render(board, invocation, context)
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
        .addOption(
          new Option("--watch", "Redraw on every change. With --json, a document per line").conflicts([
            "line",
            "everywhere",
          ]),
        )
        .option("--everywhere", "Cover all of your repositories in which waysign is on")
        .option("--line", "Print one short line, for a host's status line or tmux")
        .option("--all", "Show every row, and not only one screen"),
    async execute(invocation) {
      const { line, everywhere, watch: isWatching } = invocation.options;
      if (line) await showLine(invocation);
      else if (everywhere) await showEverywhere(invocation);
      else await (isWatching ? watch(invocation) : showOnce(invocation));
      return EXIT.ok;
    },
  },
];

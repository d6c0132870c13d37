import { homeFolder, pathWithin } from "../base/paths.ts";
import { oneLine, printable } from "../base/text.ts";
import { formatAge } from "../base/time/duration.ts";
import type { notices } from "../operations/hosts/control.ts";
import type { init } from "../operations/hosts/init.ts";
import type { ResultOf } from "../operations/operation.ts";
import { paint } from "./text/colour.ts";
import { lines, quotation, sections, wrap } from "./text/layout.ts";

type Init = ResultOf<typeof init>;

const ACTION_COLUMNS = 8;
const STEP_INDENT = "   ";

export function renderInit(result: Init): string {
  const { changes, steps, hosts } = result;
  const titleOf = (name: string | null): string | undefined =>
    hosts.find((host) => host.name === name)?.title;
  return sections(
    wrap(headline(result)),
    lines(...changes.map(({ action, path, purpose }) => renderChange(action, path, purpose))),
    steps.length > 0 && paint("bold", "Left for you:"),
    ...steps.map(({ host, text, lines: copied }, index) =>
      lines(
        wrap([titleOf(host), text].filter(Boolean).join(": "), STEP_INDENT).replace(
          STEP_INDENT,
          `${index + 1}. `,
        ),
        ...copied.map((line) => `${STEP_INDENT}  ${printable(line)}`),
      ),
    ),
    wrap(closing(result)),
  );
}

function headline({ hosts, changes, undo, dry_run, scope }: Init): string {
  const titles = hosts.map(({ title }) => title).join(", ");
  if (changes.length === 0)
    return undo ? "There is nothing to undo." : `Nothing to change${titles && ` for ${titles}`}.`;
  const where = scope === "user" ? "in your settings" : "in this project's files";
  const subject = titles ? `${titles}, ${where}` : "waysign";
  if (undo) return `${dry_run ? "Would disconnect" : "Disconnected"} ${subject}:`;
  return `${dry_run ? "Would set up" : "Set up"} ${subject}:`;
}

function renderChange(action: string, path: string, purpose: string): string {
  const inHome = pathWithin(homeFolder(process.env), path);
  const shown = pathWithin(process.cwd(), path) ?? (inHome === undefined ? path : `~/${inHome}`);
  return `  ${action.padEnd(ACTION_COLUMNS)}${oneLine(shown)} ${paint("dim", `(${oneLine(purpose)})`)}`;
}

function closing({ changes, undo, dry_run, scope }: Init): string {
  if (dry_run) return "This was a dry run, and nothing was changed.";
  if (changes.length === 0) return "";
  if (undo) return "The board and the knowledge base are as they were.";
  const reach =
    scope === "user"
      ? "It acts in each repository where you have run `waysign init` or `waysign on`."
      : "Commit the project's files, so that every worktree and clone has them.";
  return `${reach} Restart agents that are running, and check with \`waysign doctor\`.`;
}

export function renderNotices(result: ResultOf<typeof notices>): string {
  const shown = result.notices.map(({ agent, at, occasion, text }) =>
    lines(
      paint("bold", wrap(`To ${agent}, ${formatAge(at)}, at ${occasion.replace("_", " ")}:`)),
      quotation(text),
    ),
  );
  return sections(...shown) || "No agent has been told anything.";
}

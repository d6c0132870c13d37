import type { ManualStep } from "../../../hooks/setup.ts";
import { homeFolder, pathWithin } from "../../core/files/paths.ts";
import type { ResultOf } from "../../core/operations/operation.ts";
import { paint } from "../../core/terminal/colour.ts";
import { lines, sections, wrap } from "../../core/terminal/layout.ts";
import { oneLine, printable } from "../../core/text/text.ts";
import type { init } from "./operations.ts";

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
    renderSteps(
      steps.map((step) => ({ ...step, text: [titleOf(step.host), step.text].filter(Boolean).join(": ") })),
    ),
    wrap(closing(result)),
  );
}

export function renderSteps(steps: readonly ManualStep[]): string {
  return sections(
    steps.length > 0 && paint("bold", "Left for you:"),
    ...steps.map(({ text, lines: copied = [] }, index) =>
      lines(
        wrap(text, STEP_INDENT).replace(STEP_INDENT, `${index + 1}. `),
        ...copied.map((line) => `${STEP_INDENT}  ${printable(line)}`),
      ),
    ),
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

export function renderChange(action: string, path: string, purpose: string): string {
  const inHome = pathWithin(homeFolder(process.env), path);
  const shown = pathWithin(process.cwd(), path) || (inHome === undefined ? path : `~/${inHome}`);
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

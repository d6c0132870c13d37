import { homeFolder, pathWithin } from "../../core/files/paths.ts";
import type { ResultOf } from "../../core/operations/operation.ts";
import { paint } from "../../core/terminal/colour.ts";
import { lines, sections, wrap } from "../../core/terminal/layout.ts";
import { oneLine, plural, printable } from "../../core/text/text.ts";
import type { init } from "../init/operations.ts";
import type { uninstall } from "./operations.ts";

type Init = ResultOf<typeof init>;
type Uninstall = ResultOf<typeof uninstall>;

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

function renderSteps(steps: Uninstall["steps"]): string {
  return sections(
    steps.length > 0 && paint("bold", "Left for you:"),
    ...steps.map(({ text, lines: copied }, index) =>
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

function renderChange(action: string, path: string, purpose: string): string {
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

export function renderUninstall(result: Uninstall): string {
  const { uninstalled, delete_data: deletes, repositories, changes, data, untouched, steps } = result;
  const part = (title: string, rows: string[]): string | false => rows.length > 0 && lines(title, ...rows);
  const [future, past] = deletes ? ["Would delete for good:", "Deleted:"] : ["Would keep:", "Kept:"];
  return sections(
    part(
      uninstalled ? "Disconnected:" : "Would disconnect:",
      changes.map(({ action, path, purpose }) => renderChange(action, path, purpose)),
    ) || "No host or repository is connected.",
    part(
      uninstalled ? past : future,
      data.map(({ path, what }) => renderChange(deletes ? "delete" : "keep", path, what)),
    ),
    part(
      "Left alone:",
      untouched.map((path) => renderChange("keep", path, "may hold files of yours")),
    ),
    wrap(
      `Looked in ${plural(repositories.length, "repository", "repositories")}. Name any other where you used waysign without \`init\` or \`on\`.`,
    ),
    uninstalled ? renderSteps(steps) : wrap(previewClosing(deletes)),
  );
}

function previewClosing(deletes: boolean): string {
  const more = deletes
    ? "`waysign db backup FILE` saves the knowledge base first. A team's server and your repositories' files stay."
    : "With --delete-data, the data goes too.";
  return `Nothing was changed. Add --yes to do this. ${more}`;
}

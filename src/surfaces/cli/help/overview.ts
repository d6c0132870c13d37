// What `waysign --help` prints.
import { paint } from "../../../core/terminal/colour.ts";
import { lines, sections, wrap } from "../../../core/terminal/layout.ts";
import { DAILY, JOB_EXAMPLES, JOBS, type Job } from "../topics.ts";
import { firstWords, type Listed, listedCommands } from "./listing.ts";

const NAME_COLUMNS = 13;
const EXAMPLE_COLUMNS = 30;

export async function overview(): Promise<string> {
  const commands = await listedCommands();
  return sections(
    "Usage: waysign COMMAND [--json] [--as NAME] [--debug]",
    lines(
      "Shared memory for coding agents that work side by side in git worktrees.",
      "New here? `waysign demo` shows it at work, and `waysign init` sets it up.",
    ),
    lines(
      paint("bold", "Every day:"),
      ...DAILY.map(([example, purpose]) => `  waysign ${example.padEnd(EXAMPLE_COLUMNS)}${purpose}`),
    ),
    ...JOBS.map((job) => jobSection(job, commands)),
    "`waysign COMMAND --help` gives a command's arguments and an example.",
  );
}

function jobSection(job: Job, commands: readonly Listed[]): string {
  const indent = " ".repeat(2 + NAME_COLUMNS);
  const rows = firstWords(commands.filter((command) => command.job === job)).map(
    ({ word, summary }) => `  ${word.padEnd(NAME_COLUMNS)}${wrap(summary, indent).trimStart()}`,
  );
  return lines(paint("bold", job), ...rows, paint("dim", `  $ waysign ${JOB_EXAMPLES[job]}`));
}

import { EXIT } from "../../../core/errors.ts";
import type { CliCommand } from "../command.ts";
import { withContext } from "../operation-command.ts";
import { declarePageOptions, pageOptions, showPage } from "../show-page.ts";

const ui: CliCommand = {
  name: "ui",
  summary: "Open a page that shows the agents at work, and what they have learned.",
  example: "ui",
  declare: declarePageOptions,
  async execute(invocation) {
    const options = pageOptions("ui", invocation);
    // Opens the workspace once, so that bad settings or a bad name are reported in the terminal.
    await withContext(invocation, async () => {});
    await showPage(invocation, invocation.caller, options);
    // A query that still hangs must not keep it alive.
    return process.exit(EXIT.ok);
  },
};

export const commands: CliCommand[] = [ui];
